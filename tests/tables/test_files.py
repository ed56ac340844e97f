import openpyxl
import pytest

from pointsay.errors import BadInput
from pointsay.tables.files import write_table
from pointsay.tables.table import Cell, Doubt, Table
from tests.tables.samples import read_csv

TABLE = Table(
    (Cell("=Name"), Cell("Code"), Cell("Price")),
    (
        (Cell("=1+1"), Cell("007"), Cell("-3.50")),
        (Cell("@Zoë…", Doubt.CUT_SHORT), Cell("12"), Cell("")),
    ),
)


def test_a_csv_file_holds_no_formula_and_names_the_cells_to_check(tmp_path):
    write_table(TABLE, tmp_path / "t.csv")
    assert read_csv(tmp_path / "t.csv") == [
        ["'=Name", "Code", "Price", "Check"],
        ["'=1+1", "007", "-3.50", ""],
        ["'@Zoë…", "12", "", "'=Name: cut short"],
    ]
    assert TABLE.warnings() == ["Check 1 cell: row 3, =Name: cut short."]


def test_a_workbook_holds_no_formula_and_keeps_codes_as_text(tmp_path):
    write_table(TABLE, tmp_path / "t.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "t.xlsx").active
    assert [cell.value for cell in sheet[2]] == ["=1+1", "007", -3.5, None]
    assert (sheet["B3"].value, sheet["C2"].number_format, sheet["A3"].fill.fill_type) == (
        "12",
        "0.00",
        "solid",
    )
    assert not [cell for row in sheet.iter_rows() for cell in row if cell.data_type == "f"]


@pytest.mark.parametrize(
    ("name", "words"), [("mine.csv", "exists"), ("t.ods", "cannot write .ods"), ("", "is a folder")]
)
def test_a_name_that_will_not_do(tmp_path, name, words):
    (tmp_path / "mine.csv").write_text("mine")
    with pytest.raises(BadInput, match=words):
        write_table(TABLE, tmp_path / name)
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("mine.csv", "mine")]
