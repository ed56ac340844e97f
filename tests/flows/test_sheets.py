import datetime
import zipfile
from dataclasses import replace
from pathlib import Path

import openpyxl
import pytest
from openpyxl.styles.numbers import BUILTIN_FORMATS

from pointsay.errors import BadInput
from pointsay.flows.flow import Flow, FlowStep
from pointsay.flows.plan import make_plan, sheet_for
from pointsay.flows.values.formats import shown
from pointsay.flows.values.region import Region

STEPS = ('type "{first name}" into Name', 'type "{code}" into Code', 'type "{price}"')
FLOW = Flow("f", tuple(map(FlowStep, STEPS)), decimal=",", dates="dd.mm.yyyy")
CLEAN = 'First name,Code,Price\nZoë,007,"1,5"\n"Müller; Jo",25.12.2026,\n'
SEMICOLONS = 'First name;Code;Price\r\nZoë;007;1,5\r\n"Müller; Jo";25.12.2026;\r\n'
TABS = "First name\tCode\tPrice\nZoë\t007\t1,5\nMüller; Jo\t25.12.2026\n"
VALUES = [("Zoë", "007", "1,5"), ("Müller; Jo", "25.12.2026", "")]
SAVED = Path(__file__).parent / "sheets" / "customers.ods"
NOON = datetime.datetime(2026, 3, 4, 13, 5, 9)


def plan_of(path, flow=FLOW):
    return make_plan(flow, sheet_for(flow, path), {})


def values(path, flow=FLOW):
    return [tuple(record.values.values()) for record in plan_of(path, flow).records]


def written(folder, data):
    (folder / "rows.csv").write_bytes(data.encode() if isinstance(data, str) else data)
    return folder / "rows.csv"


@pytest.mark.parametrize(
    "data",
    [
        CLEAN,
        SEMICOLONS,
        TABS,
        CLEAN.encode("utf-8-sig"),
        TABS.encode("utf-16"),
        TABS.encode("utf-16-be"),
        SEMICOLONS.encode("cp1252"),
        CLEAN.replace("\n", "\r"),
        f"sep=;\n{SEMICOLONS}",
        CLEAN.replace("First name,Code", " FIRST_NAME , code "),
        f"Customers, new, in 2026, all of them\n\n{SEMICOLONS}",
        f"Price,,\n,,\n{CLEAN}",
        CLEAN.replace("\n", "\n,,\n\n"),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("007", '="007"'),
        CLEAN.replace(" ", "\xa0"),
        SEMICOLONS.encode("cp1252") + b"\x1a",
        CLEAN.replace('5"\n', '5"\nFirst name,Code,Price\n'),
    ],
    ids=range(18),
)
def test_csv_as_people_save_it(tmp_path, data):
    assert values(written(tmp_path, data)) == VALUES


def test_units_and_a_total_are_no_rows_but_a_customer_called_total_is(tmp_path):
    rows = "First name,Code,Price\n,,EUR\nAnn,a,1\nBo,b,2\n"
    plan = plan_of(written(tmp_path, f"{rows}Total,,3"))
    assert [record.number for record in plan.records] == [3, 4]
    assert plan.notes == ("Row 5 is a total, and is left out.", "Row 2 holds only units, and is left out.")
    assert values(written(tmp_path, f"{rows}Total,c,3"))[-1] == ("Total", "c", "3")
    assert (
        "If it is a footer"
        in plan_of(written(tmp_path, f"{rows}Cy,c,3\nPage 1 of 1".replace(",,EUR", "Di,d,4"))).notes[-1]
    )


@pytest.mark.parametrize(
    ("rows", "names", "note"),
    [
        ("Ann;5\nBo;7\nTotal;12", "Ann Bo", "Row 4 is a total"),
        ("Ann;1.000,50 €\nBo;-0,25 €\nSumme:;1.000,25 €", "Ann Bo", "Row 4 is a total"),
        (
            "Ann;5\nSubtotal;5\nBo;7\nCy;1\nSubtotal;8\nTotal;13",
            "Ann Bo Cy",
            "3 rows from row 3 on are totals",
        ),
        ("Shell;5\nBP;7\nTotal;40", "Shell BP Total", "Row 4 is not the sum"),
    ],
)
def test_a_total_as_wide_as_the_rows_is_known_by_its_sum(tmp_path, rows, names, note):
    plan = plan_of(written(tmp_path, f"First name;Price\n{rows}"), Flow("f", FLOW.steps[::2]))
    assert [record.cells[0] for record in plan.records] == names.split()
    assert plan.notes[0].startswith(note)


def test_quotes_that_are_part_of_a_value_are_kept(tmp_path):
    rows = 'First name,Code,Price\n"Big" Al,5" nail,"a ""b""" \n"Lee, Jr" Bo, "x",\n'
    assert values(written(tmp_path, rows)) == [('"Big" Al', '5" nail', 'a "b"'), ('"Lee, Jr" Bo', "x", "")]


@pytest.mark.parametrize("plain_rows", [0, 500])
@pytest.mark.parametrize(
    ("encoding", "name", "town"),
    [
        ("windows-1250", "Jiří Dvořák", "Plzeň"),
        ("windows-1250", "Łukasz Wałęsa", "Łódź"),
        ("windows-1251", "Иван Петров", "Москва"),
        ("windows-1253", "Γιώργος", "Αθήνα"),
        ("cp932", "佐藤花子", "東京"),
        ("gb18030", "张伟", "北京"),
        ("windows-1252", "Ann", "£5"),
        ("windows-1252", "Muñoz", "A Coruña"),
        ("windows-1252", "Hélène", "Sète"),
        ("windows-1252", "Åsa", "5 €"),
    ],
)
def test_an_encoding_is_guessed_and_the_guess_is_named(tmp_path, encoding, name, town, plain_rows):
    rows = "First name;Code;Price\r\n" + "Ann Lee;York;1\r\n" * plain_rows + f"{name};{town};1\r\n"
    plan = plan_of(written(tmp_path, rows.encode(encoding)))
    assert plan.records[-1].cells == (name, town, "1")
    assert f"The guess is {encoding} " in plan.notes[0]
    assert town[-1] in plan.notes[0]
    assert "--encoding" in plan.notes[0]


def test_a_named_encoding_is_used_but_does_not_garble_unicode(tmp_path):
    rows, flow = "First name;Code;Price\nЯн;Уфа;1\n", replace(FLOW, encoding="cp866")
    plan = plan_of(written(tmp_path, rows.encode("cp866")), flow)
    assert (plan.records[0].cells, plan.notes) == (("Ян", "Уфа", "1"), ())
    plan = plan_of(written(tmp_path, rows), flow)
    assert plan.records[0].cells == ("Ян", "Уфа", "1")
    assert plan.notes == ("rows.csv is Unicode, so it is not read as cp866.",)
    with pytest.raises(BadInput, match="line 2: The text is not in the encoding utf-8"):
        values(written(tmp_path, rows.encode("cp866")), replace(FLOW, encoding="utf-8"))


def test_a_line_of_utf_8_in_a_western_file_is_named(tmp_path):
    plan = plan_of(written(tmp_path, SEMICOLONS.encode("cp1252") + "René;1;2\r\n".encode()))
    assert "line 4 may be UTF-8" in plan.notes[1]


def test_one_column_is_not_split_at_its_commas(tmp_path):
    assert values(written(tmp_path, "Price\n1,5\n2,25\n"), Flow("f", FLOW.steps[2:])) == [("1,5",), ("2,25",)]


@pytest.mark.parametrize(
    ("data", "words"),
    [
        ("", "is empty"),
        ("First name,Code,Price\n", "no rows under its header"),
        (
            "Name,Code,Price\na,b,c",
            r"Step 1: {first name} is not a column of rows.csv. Its columns are: Name, Code, Price",
        ),
        ("First name,Code,Price\na,b,1,5", "row 2: There are 4 cells, and the header has 3"),
        ('First name,Code,Price\na,b,c\n"d,e,f\ng,h,i\n', "row 3: A quote is opened"),
        ("First name,Code,code,Price\na,b,c,d", r'both "Code" \(column 2\) and "code"'),
        ('First name,Code,Price\na,"b\tc",d', "row 2: {code} holds a tab"),
        ('First name,Code,Price\na,b,"c\nd"', "row 2: Step 3 would press Enter"),
        (CLEAN.encode() + "Zoë,1,2".encode("cp1252"), "line 4: .*mixes encodings"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + b"x" * 50, "not a text file"),
        (b"\xd0\xcf\x11\xe0 cut off", "is damaged"),
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "has a password"),
        ("<html><table><tr><td>First name", "is a web page"),
        ('First name,Code,Price\n"Al "Big" Lee",b,c', "row 2: A quote"),
        ('First name,Code,Price\na,b,"c', "row 2: A quote"),
        (b"PK\x03\x04 cut off", "is damaged"),
        ("First name,Code,Price\n" + "a,b,c\n" * 101_000, "more than 100,000 rows"),
    ],
    ids=range(17),
)
def test_what_is_unclear_is_named(tmp_path, data, words):
    with pytest.raises(BadInput, match=words):
        values(written(tmp_path, data))


def test_an_empty_cell_cannot_be_looked_for_unless_its_step_is_guarded(tmp_path):
    path = written(tmp_path, "Name,Size\nAda,\n")
    steps = (FlowStep('type "{name}"'), FlowStep("click {size}"))
    with pytest.raises(BadInput, match=r"row 2: {size} is empty"):
        values(path, Flow("f", steps))
    assert values(path, Flow("f", (steps[0], FlowStep("if {size} is not empty, click {size}")))) == [
        ("Ada", "")
    ]


def workbook(folder, change):
    book = openpyxl.Workbook()
    page = book.active
    for row in (
        ["New customers"],
        [],
        ["First name", "Code", "Price"],
        ["Zoë", 7, 1.5],
        [],
        ["Müller; Jo", datetime.date(2026, 12, 25)],
    ):
        page.append(row)
    page.merge_cells("A1:C1")
    page["B4"].number_format, page["B6"].number_format = "000", "mm-dd-yy"
    page["XFD1048576"].number_format = "0.0"
    change(book, page)
    book.save(folder / "rows.xlsx")
    return folder / "rows.xlsx"


def test_a_workbook_is_read_as_it_shows(tmp_path):
    def change(book, page):
        page["A7"] = "Filtered out"
        page.row_dimensions[7].hidden = True
        page["D3"], page["D4"] = "Unused", "=1+1"
        book.create_sheet("Read me", 0).append(["Notes"])

    path = workbook(tmp_path, change)
    assert values(path) == VALUES
    assert [record.number for record in plan_of(path).records] == [4, 6]
    assert "1 hidden or filtered row is left out." in plan_of(path).notes


@pytest.mark.parametrize(
    ("value", "words"), [("=1+1", "is a formula with no stored value"), ("#N/A", "shows the error #N/A")]
)
def test_a_cell_that_shows_no_value_is_not_typed(tmp_path, value, words):
    with pytest.raises(BadInput, match=f"row 4: {{price}} {words}"):
        values(workbook(tmp_path, lambda book, page: page.cell(4, 3, value)))


@pytest.mark.parametrize(("suffix", "date"), [(".ods", "25.12.2026"), (".xls", "12/25/2026")])
def test_what_libreoffice_saved_is_read_as_it_shows(suffix, date):
    """Into an .xls file it writes the short date of its own region as a fixed format."""
    sheet = sheet_for(FLOW, SAVED.with_suffix(suffix))
    assert [(row.number, *row.cells) for row in sheet.rows] == [
        (4, "Zoë", "007", "1,5", "North", "shows the error #DIV/0!. Mend it in the sheet.", "12,5%"),
        (6, "Müller; Jo", date, "", "South", "a  b\nc", "1.234,50"),
        (8, "Al", "x", "x", "South", "TRUE", "13:05"),
    ]
    assert sheet.notes[:2] == (
        'The rows are those of the sheet "Rows".',
        "1 hidden or filtered row is left out.",
    )


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (
            b'table:visibility="collapse"',
            b'table:number-rows-repeated="999999999"',
            "more than 100,000",
        ),
        (b"<manifest:file-entry ", b"<manifest:encryption-data/><manifest:file-entry ", "has a password"),
        (b"</office:body>", b"", "is damaged"),
    ],
)
def test_an_ods_file_that_cannot_be_read_says_why(tmp_path, old, new, words):
    with zipfile.ZipFile(SAVED) as saved, zipfile.ZipFile(tmp_path / "rows.ods", "w") as changed:
        for name in saved.namelist():
            changed.writestr(name, saved.read(name).replace(old, new, 1))
    with pytest.raises(BadInput, match=words):
        values(tmp_path / "rows.ods")


def test_a_workbook_that_would_fill_the_memory_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "rows.xlsx", "w") as archive:
        archive.writestr("xl/worksheets/sheet1.xml", '<mergeCell ref="A1:XFD1048576"/>')
    with pytest.raises(BadInput, match="merges more than"):
        values(tmp_path / "rows.xlsx")


@pytest.mark.parametrize(
    ("value", "code", "text"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (4006381333931, "General", "4006381333931"),
        (100.0, "General", "100"),
        (True, "General", "TRUE"),
        (2.675, "0.00", "2.68"),
        (-0.001, "0.00", "0.00"),
        (0.5, "#.0#", ".5"),
        (1234567.891, "#,##0.00", "1,234,567.89"),
        (-1234.5, '#,##0.00\\ "€";[Red]\\-#,##0.00\\ "€"', "-1,234.50 €"),
        (-5, "#,##0_);(#,##0)", "(5)"),
        (12, "[$£-809]#,##0.00", "£12.00"),
        (0, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)', "$-"),
        (1234.5, BUILTIN_FORMATS[44], "$1,234.50"),
        (0.125, "0.0%", "12.5%"),
        (2134, "00000", "02134"),
        (5551234567, "[<=9999999]###-####;(###) ###-####", "(555) 123-4567"),
        (1500000, '0.0,,"M"', "1.5M"),
        (99999, "0.00E+00", "1.00E+05"),
        (1.5, "# ?/?", "1 1/2"),
        (NOON, "dd/mm/yyyy hh:mm", "04/03/2026 13:05"),
        (NOON, "m/d/yy h:mm:ss AM/PM", "3/4/26 1:05:09 PM"),
        (NOON, "[$-409]ddd d-mmm-yy;@", "Wed 4-Mar-26"),
        (NOON.time(), "mm:ss.0", "05:09.0"),
        (datetime.timedelta(hours=26, minutes=5), "[h]:mm", "26:05"),
    ],
)
def test_number_formats(value, code, text):
    assert shown(value, code, Region()) == text


def test_the_region_decides_marks_and_short_dates():
    german = Region(",", ".", "dd.mm.yyyy")
    assert (shown(1234.5, "#,##0.00", german), shown(NOON, "mm-dd-yy", german)) == ("1.234,50", "04.03.2026")
    assert "depend on the language" in shown(NOON, "d mmmm", german)
