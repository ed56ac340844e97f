"""Conditions, repeats, blocks and formats, and going on after a kill or a failed row."""

import datetime
import random
import shutil
from pathlib import Path

import openpyxl
import pytest

from pointsay.errors import BadInput
from pointsay.flows.editor import Editor
from pointsay.flows.flow import Flow, FlowStep
from pointsay.flows.flow_file import load_flow, save_flow
from pointsay.flows.journal import Journal
from pointsay.flows.plan import make_plan, sheet_for
from pointsay.flows.run_report import failures
from pointsay.flows.values.quantities import formatted
from pointsay.flows.variables import filled
from tests.flows.pretend import Program, plan_of, pretend

BLOCKS = Path(__file__).parent / "formats" / "flow-2-blocks.yaml"
SCREEN = {
    "Approve": "",
    "Active": "yes",
    "Newsletter": "no",
    "the Total": "€ 1.250,50",
    "the Status": "Paid in full",
}
VALUES = {
    "v": "1500.00",
    "small": "450",
    "due": "25/12/2026",
    "town": "Trinidad and Tobago",
    "code": "007",
    "none": "",
}


@pytest.mark.parametrize(
    ("sentence", "done"),
    [
        ("if Approve shows, click Approve, otherwise click Reject", "Approve"),
        ("if Approve does not show, click A, otherwise click B, then click C", "B C"),
        ("if Approve shows, click it", "Approve"),
        ("unless Approve shows, click A", ""),
        ("if {v} is more than 1000, click A", "A"),
        ("if {small} is more than 1,000, click A, else click B", "B"),
        ("if {v} >= {small} then click A", "A"),
        ("if {v} is not over 1500, click A", "A"),
        ("if {v} is no more than 1499.99, click A", ""),
        ("if {v} is 1500, click A", "A"),
        ('if {v} is "1500", click A', ""),
        ("if {code} is 7, click A", ""),
        (
            "if {small} is less than 5, click A, otherwise if {small} is under 500, click B, otherwise click C",
            "B",
        ),
        ("if {due} is after 2026-12-24, click A", "A"),
        ("if {due} is before 1 March 2026, click A", ""),
        ("if {today} is on or after today, click A", "A"),
        ("if {town} is Trinidad and Tobago, click A", "A"),
        ('if {town} contains "tobago" and {v} is at most 1500, click A', "A"),
        ('if {town} does not start with "Tri" or Reject shows, click A', ""),
        ('if {code} is "006" or "007", click A', "A"),
        ("if {none} is not empty and {none} is more than 5, click A", ""),
        ("if the Total is more than 1250, click A", "A"),
        ('if the Status contains "paid", click A', "A"),
        ("if Active is ticked, click A", "A"),
        ("if Active is not checked, click A", ""),
        ("click A unless Newsletter is ticked", "A"),
        ("click A, then click B if {code} is yes, then click C", "A C"),
        ("click A if Reject shows, otherwise click B", "B"),
        ("click A, then if Reject shows, click B", "A"),
        ('type "a, if b shows, otherwise" into Notes', "a, if b shows, otherwise"),
        ("repeat 3 times: press down", "down down down"),
        ("repeat twice: click A, then click B", "A B A B"),
        ("repeat until Approve shows: click A", ""),
        ("if Approve shows, click A, then skip this row", "A"),
        ("if {code} is not <none>, click Otherwise continue", "Otherwise continue"),
        ("Repeat password", "Repeat password"),
    ],
)
async def test_a_sentence_does_what_it_says(sentence, done):
    program, flow = Program(**SCREEN), Flow("f", (FlowStep(sentence),))
    assert (await pretend(make_plan(flow, None, VALUES), program)).ending is None
    assert " ".join(program.done) == done
    again = FlowStep(flow.steps[0].instruction.understood)
    assert again.instruction.understood == again.sentence or "(" in again.sentence


@pytest.mark.parametrize(
    ("steps", "words"),
    [
        ("- if {v} is more than lots, click A", "comparison is not understood"),
        ("- if {v} is between 1 and 5, click A", "comparison is not understood"),
        ("- if {v} is 1 and {v} is 2 or {v} is 3, click A", "two ways"),
        ("- if Save is enabled, click A", "Could not tell"),
        ("- if {town} is more than 5, click A", '"Trinidad and Tobago" is not a number'),
        ("- if {none} is more than 5, click A", "An empty value"),
        ("- if {due} is after 05/03/2027, click A", "5 March 2027 or 3 May 2027"),
        ('- type "{town:yyyy}"', "is not a date"),
        ('- type "{today:long}"', "no format of a date"),
        ("- 'repeat forever: click A'", "Say how often"),
        ("- 'repeat 99999 times: click A'", "up to 10,000"),
        ("- 'repeat {town} times: click A'", "no number of times"),
        ("- click A\n- otherwise click B", 'line 5: This "otherwise" has no "if"'),
        ("- repeat 3 times:\n- click A", "line 4: This block has no steps"),
        ("- click A:\n  - click B", "under a heading"),
        ("- before the rows:\n  - skip this row", "no row to skip"),
        ("- repeat 2 times:\n  - after the rows:\n    - click A", "cannot be inside a block"),
        ("- " + "if A shows, " * 30 + "click A", "too many conditions"),
    ],
)
def test_what_cannot_be_done_is_refused_before_the_run(tmp_path, steps, words):
    with pytest.raises(BadInput, match=words):
        plan_of(tmp_path, steps, **VALUES)


async def test_a_repeat_until_has_a_limit(tmp_path):
    program = Program()
    run = await pretend(plan_of(tmp_path, "- repeat until Done shows, at most 4 times: click Next"), program)
    assert (program.done, "After 4 times" in str(run.ending.error)) == (["Next"] * 4, True)
    assert (
        len(
            (
                await pretend(plan_of(tmp_path, "- click Next until Done shows"), program)
            ).row_runner.runner.done
        )
        == 104
    )


@pytest.mark.parametrize(
    ("text", "form", "written"),
    [
        ("1234.5", "0.00", "1234.50"),
        ("$1,234.565", "#,##0.00", "1,234.57"),
        ("1234,5", "#.##0,00", "1.234,50"),
        ("(1 234,5)", "0,00", "-1234,50"),
        ("1234567", "#.##0", "1.234.567"),
        ("7", "000", "007"),
        ("7", "0.##", "7"),
        ("2027-03-05", "mm/dd/yyyy", "03/05/2027"),
        ("25.12.26", "YYYY-MM-DD", "2026-12-25"),
        ("March 5th, 2027 2:07 pm", "d mmm yy hh:mm", "5 Mar 27 14:07"),
        ("", "0.00", ""),
    ],
)
def test_formats(text, form, written):
    assert formatted(text, form) == written


def test_a_date_is_known_by_its_cell_or_its_column_and_never_guessed(tmp_path):
    steps = '- type "{due:mm/dd/yyyy} {today+1:yyyy-mm-dd}"'

    def typed(plan):
        return filled(plan.flow.steps[0].parts[0].text, plan.records[0].values)

    plan = plan_of(tmp_path, steps, "Due\n05/03/2027\n25/03/2027\n")
    wanted = f"03/05/2027 {plan.records[0].values['today'].exact.date() + datetime.timedelta(1)}"
    assert typed(plan) == wanted
    assert typed(plan_of(tmp_path, steps, "Due\n05/03/2027\n", "dates: dd/mm/yyyy"))[:10] == wanted[:10]
    assert typed(plan_of(tmp_path, steps, "Due,Today\n2027-03-05,2020-01-31\n")) == "03/05/2027 2020-02-01"
    with pytest.raises(BadInput, match=r"row 2: .*5 March 2027 or 3 May 2027"):
        plan_of(tmp_path, steps, "Due\n05/03/2027\n")
    book = openpyxl.Workbook()
    book.active.append(["Due"])
    book.active.append([datetime.date(2027, 3, 5)])
    book.active["A2"].number_format = "dd/mm/yyyy"
    book.save(tmp_path / "rows.xlsx")
    assert typed(make_plan(plan.flow, sheet_for(plan.flow, tmp_path / "rows.xlsx"), {}))[:10] == wanted[:10]


ORDERS = "Name,Total,Lines\nAnn,5000,2\nBo,500,1\nOld,1,1\nCy,5,3\n"
ENTERED = "Sign in/Ann/Approve/Add/B-7/Add/B-7/Save/Bo/Check/Add/B-7/Save/Cy/File/Add/B-7/Add/B-7/Add/B-7/Save/Sign out"


def orders(folder):
    (folder / "rows.csv").write_text(ORDERS)
    flow = load_flow(shutil.copy(BLOCKS, folder / "flow.yaml"))
    return make_plan(flow, sheet_for(flow, folder / "rows.csv"), {})


async def test_blocks_run_and_are_written_back_whole(tmp_path):
    plan, program = orders(tmp_path), Program(Batch="B-7")
    run = await pretend(plan, program)
    assert "/".join(program.done) == ENTERED
    assert [each.state for each in run.journal.progress] == ["done", "done", "unneeded", "done"]
    save_flow(plan.flow, tmp_path / "again.yaml")
    assert (tmp_path / "again.yaml").read_text() == BLOCKS.read_text()
    (tmp_path / "again.yaml").write_text(
        BLOCKS.read_text().replace("on_error: skip\n", "").replace("n: 2", "n: 1")
    )
    with pytest.raises(BadInput, match='A block needs "version: 2"'):
        load_flow(tmp_path / "again.yaml")


@pytest.mark.parametrize(
    "steps",
    [
        "- if: X shows\n  then:\n  - click A\n  otherwise:\n  - repeat: 2\n    steps: [click B]",
        "- if X shows:\n  - click A\n  else:\n  - repeat 2 times: click B",
        "- if X shows: click A\n- otherwise:\n    - click B\n    - click B",
        "- if X shows, click A\n- otherwise: click B, then click B",
    ],
)
async def test_other_ways_to_write_a_block(tmp_path, steps):
    for program, done in ((Program(X=""), ["A"]), (Program(), ["B", "B"])):
        await pretend(plan_of(tmp_path, steps), program)
        assert program.done == done


class Killed(BaseException):
    pass


@pytest.mark.parametrize("seed", range(6))
async def test_killed_at_random_and_resumed_nothing_is_lost_or_doubled(tmp_path, monkeypatch, seed):
    """A killed process writes nothing more. The person, asked about one input, looks whether it arrived."""
    plan, chance, put = orders(tmp_path), random.Random(seed), Journal.put
    now = {"dead": False, "arrived": False}

    def maybe_die():
        now["dead"] = now["dead"] or chance.random() < 0.12
        if now["dead"]:
            raise Killed

    def mortal_put(journal, index, progress, picture=None):
        maybe_die()
        put(journal, index, progress, picture)
        now["arrived"] = False

    class Mortal(Program):
        def receive(self, what):
            maybe_die()
            super().receive(what)
            now["arrived"] = True

    def answer(progress):
        assert progress.resumable or progress.in_doubt
        return "continue" if progress.resumable else "next" if now["arrived"] else "retry"

    monkeypatch.setattr(Journal, "put", mortal_put)
    program, kills = Mortal(Batch="B-7"), 0
    while True:
        try:
            now["dead"] = False
            assert (await pretend(plan, program, answer, resume=True)).ending is None
            break
        except Killed:
            kills += 1
    assert kills
    assert "/".join(program.done) == ENTERED


async def test_a_step_that_sent_nothing_is_reworded_and_continued(tmp_path):
    steps, program = (
        "- click New\n- repeat 2 times:\n  - click Add\n  - if A is gone, click {}",
        Program(["Sve"]),
    )
    await pretend(plan_of(tmp_path, steps.format("Sve")), program)
    assert (
        not Journal.latest(plan_of(tmp_path, steps.format("Save").replace("New", "Old")))
        .progress[0]
        .resumable
    )
    await pretend(plan_of(tmp_path, steps.format("Save")), program, lambda _: "continue", resume=True)
    assert program.done == ["New", "Add", "Save", "Add", "Save"]


RECOVERING = """
- before the rows: click In
- click New
- click {name}
- after a failed row: press esc
- after the rows: click Out
"""


async def test_failed_rows_are_passed_over_and_done_again_alone(tmp_path):
    rows, program = "Name,Town\nAnn,a\nBad,b\nCy,c\nTab\x01,d\nEd,e\n", Program(["Bad"])
    run = await pretend(plan_of(tmp_path, RECOVERING, rows, "on_error: skip"), program)
    assert (run.ending, " ".join(program.done)) == (None, "In New Ann New esc New Cy New Ed Out")
    assert [line[:18] for line in failures(run.plan, run.journal)] == [
        "Row 3, step 3: Bad",
        "rows.csv, row 5: {",
    ]

    mended, program = rows.replace("Bad", "Bo").replace("Tab\x01", "Di"), Program()
    run = await pretend(
        plan_of(tmp_path, RECOVERING, mended, "on_error: skip"), program, resume=True, only_failed=True
    )
    assert (run.journal.done, " ".join(program.done)) == (5, "In New Bo New Di Out")
    assert Journal.latest(plan_of(tmp_path, RECOVERING, f"{mended}Flo,f\n")).progress[-1].state == "waiting"


@pytest.mark.parametrize(
    ("missing", "states", "words"),
    [
        ("ABCD", "failed failed halted waiting", "3 rows have failed one after another"),
        (["A", "Cancel"], "halted waiting waiting waiting", "Could not recover"),
        (["In"], "waiting waiting waiting waiting", "In is not on the screen"),
    ],
)
async def test_a_run_that_goes_on_still_halts(tmp_path, missing, states, words):
    plan = plan_of(
        tmp_path, RECOVERING.replace("press esc", "click Cancel"), "Name\nA\nB\nC\nD\n", "on_error: skip"
    )
    run = await pretend(plan, Program(missing))
    assert " ".join(each.state for each in run.journal.progress) == states
    assert words in str(run.ending.error)


def test_a_step_that_is_done_once_cannot_use_what_differs_by_row(tmp_path):
    with pytest.raises(BadInput, match="differs from row to row"):
        plan_of(tmp_path, '- before the rows: type "{name}"\n- click A', "Name\nA\nB\n")


def test_the_editor_builds_and_moves_blocks():
    editor, at = Editor(Flow("f"), lambda: None), -1

    def shape():
        return " ".join("." * step.depth + step.sentence.split()[-1] for step in editor.flow.steps)

    for sentence in (
        "click A",
        "if X shows:",
        "click B",
        "otherwise:",
        "click C",
        "click D",
        "after the rows:",
        "click E",
    ):
        at = editor.add(at, FlowStep(sentence))
    assert (shape(), editor.flow.problems) == ("A shows: .B otherwise: .C .D rows: .E", {})
    assert editor.indent(4, -1) == 5
    assert shape() == "A shows: .B otherwise: .D C rows: .E"
    editor.move(6, 0)
    assert shape() == "rows: .E A shows: .B otherwise: .D C"
    editor.indent(2, 1)
    editor.delete(3)
    assert (shape(), list(editor.flow.problems)) == ("rows: .E .A otherwise: .D C", [4])
