"""One screen's table, from pictures of real programs and of pages drawn by Chromium."""

import pytest
from PIL import Image

from pointsay.cli import main
from pointsay.errors import TargetAmbiguous, TargetNotFound
from pointsay.perception.reader import Reader
from pointsay.screen.frame import Frame
from pointsay.screen.scene import Scene
from pointsay.tables.reader import TableReader
from pointsay.tables.table import Cell, Doubt
from tests.perception.screens import RESOURCES, captured, drawn
from tests.support import browser
from tests.tables.samples import HEADINGS, STYLES, orders, page_html, read_csv, table_html


@pytest.fixture(scope="module")
def reader():
    return TableReader(Reader().read)


def table_in(reader, scene, description=""):
    return reader.collector(scene, reader.find(description, scene)).finish()


def rendered(folder, body, style="ruled", size=(900, 640)):
    (folder / "page.html").write_text(page_html(body, style), encoding="utf-8")
    browser.screenshot(folder / "page.html", folder / "page.png", size)
    with Image.open(folder / "page.png") as image:
        return Scene(Frame(image.convert("RGB")))


@pytest.mark.parametrize(
    "style", [each if each == "plain" else pytest.param(each, marks=pytest.mark.slow) for each in STYLES]
)
def test_headings_empty_cells_ticks_and_twin_rows(reader, tmp_path, style):
    rows = orders(10, seed=2)
    scene = rendered(tmp_path, f"<h1>Orders</h1><p>Newest first.</p>{table_html(rows)}<p>Page 1 of 1", style)
    table = table_in(reader, scene)
    assert (table.texts(), table.warnings()) == ([HEADINGS, *rows], [])


def test_wrapped_cut_short_and_blurred_cells(reader, tmp_path):
    cut = "<div style='width:110px;overflow:hidden;white-space:nowrap;text-overflow:ellipsis'>"
    body = (
        "<table><tr><th>Item<th>Remark<th>Spare<th>Price"
        "<tr><td>Desk<td style='width:110px'>Comes in three boxes and needs two people<td><td>120.00"
        f"<tr><td>Lamp<td>{cut}Bulb sold separately on request</div><td><td>-"
        "<tr><td>Chair<td style='filter:blur(1.7px)'>Kx83 qzw5 Bg<td><td>45.50"
        "<tr><td>Shelf<td>=SUM(A1:A3)<td><td>9.99</table>"
    )
    table = table_in(reader, rendered(tmp_path, body))
    assert table.texts()[:2] == [
        ["Item", "Remark", "Spare", "Price"],
        ["Desk", "Comes in three boxes and needs two people", "", "120.00"],
    ]
    assert (table.rows[1][1].doubt, table.rows[1][1].text[-1], table.rows[1][3]) == (
        Doubt.CUT_SHORT,
        "…",
        Cell("-"),
    )
    assert table.rows[2][1].doubt
    assert table.rows[3][1] == Cell("=SUM(A1:A3)")


def test_of_two_tables_one_must_be_named(reader, tmp_path):
    fruit = [["Apple", "Spain", "1.20"], ["Pear", "Italy", "0.95"], ["Plum", "France", "2.10"]]
    staff = [["Ann Lee", "Sales", "204"], ["Bob Hill", "Stores", "311"], ["Eve Young", "Sales", "207"]]
    body = f"<h2>Stock</h2>{table_html(fruit, ['Fruit', 'From', 'Price'])}"
    body += f"<h2>People</h2>{table_html(staff, ['Name', 'Team', 'Phone'])}"
    scene = rendered(tmp_path, body)
    with pytest.raises(TargetAmbiguous, match=r"2 tables fit.*Stock"):
        table_in(reader, scene, "the table")
    with pytest.raises(TargetNotFound, match="No table fits"):
        table_in(reader, scene, "the Invoices table")
    for words in ("the People table", "the second table", "the table with Phone", "the lower one"):
        assert table_in(reader, scene, words).texts()[1:] == staff
    assert table_in(reader, scene, "stock").texts()[1:] == fruit


def test_a_page_of_prose_has_no_table(reader):
    line = "Nothing in these lines of words is set out in rows and columns at all"
    with pytest.raises(TargetNotFound, match="No table"):
        table_in(reader, Scene(Frame(drawn({f"{line} {at}": (10, 20 * at) for at in range(6)}, (600, 200)))))


def test_a_spreadsheet_comes_without_its_letters_and_numbers(reader):
    table = table_in(reader, captured("devset/gnumeric", area=(0, 0, 700, 500)))
    texts = table.texts()
    assert table.warnings() == []
    assert texts[:2] == [
        ["Product", "Region", "Units", "Price", "Revenue"],
        ["Apples", "North", "120", "1.5", "180"],
    ]
    assert (len(texts), texts[-1][0]) == (7, "Apricots")


def test_columns_that_may_be_out_of_view_are_named(reader):
    assert (
        "further columns" in table_in(reader, captured("devset/gnumeric", area=(0, 160, 330, 500))).notes[0]
    )


def test_the_tree_knows_what_is_cut_short(reader):
    area = (0, 0, 700, 450)
    seen, told = (
        table_in(reader, captured("devset/sqlitebrowser", tree=tree, area=area)) for tree in (False, True)
    )
    assert seen.rows[3][1] == Cell("Glass…", Doubt.CUT_SHORT)
    assert told.texts()[0] == ["id", "title", "author", "year", "shelf"]
    assert (told.rows[3][1], told.rows[2][2]) == (Cell("Glass Harbour"), Cell("S. Iyer"))


def test_the_command_writes_a_file_and_never_replaces_one_unasked(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("signal.signal", lambda *_: None)
    out = tmp_path / "out.csv"
    out.write_text("mine")
    command = ["table", "--image", str(RESOURCES / "corpus/screens/chromium-admin.png"), "--csv", str(out)]
    assert (main(command), out.read_text()) == (2, "mine")
    assert "--overwrite" in capsys.readouterr().err
    assert main([*command, "--overwrite"]) == 0
    lines = read_csv(out)
    assert (lines[0][:5], len(lines)) == (["Number", "Customer", "Date", "Amount", "Status"], 9)
    assert lines[3][:5] == ["1043", "Oak & Iron Furniture", "9 Mar", "$2,650.00", "Overdue"]
