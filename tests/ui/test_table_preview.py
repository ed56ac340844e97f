import pytest

from tests.tables.samples import HEADINGS, orders, read_csv, show_in_qt


@pytest.mark.slow
async def test_a_table_is_previewed_and_then_saved(app, desk, tmp_path):
    rows, path = [row[:3] for row in orders(20)], tmp_path / "orders.csv"
    rows[1][2] = "Newcastle upon Tyne and Gateshead"
    show_in_qt(desk, tmp_path, rows, tree=True)

    await app.describe(f'save the table as "{path}"')

    grid = app.tab.table.grid
    assert grid.isVisible()
    assert (grid.horizontalHeaderItem(1).text(), grid.item(0, 1).text()) == ("Customer", rows[0][1])
    assert not path.exists()

    await app.confirm()

    assert (app.session.tone, grid.isVisible()) == ("good", False), app.words
    assert read_csv(path) == [HEADINGS[:3], *rows]
