import csv
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from pointsay.control.log import ActionLog, Entry
from pointsay.errors import BadInput, DamagedFile, NewerFile, StorageError
from pointsay.flows.flow import Flow, FlowStep
from pointsay.flows.flow_store import runs_folder
from pointsay.flows.journal import Journal, Progress
from pointsay.flows.learned_targets import LearnedTargets
from pointsay.flows.plan import make_plan, sheet_for
from pointsay.flows.run_report import REPORT, RESULTS, write_results

FORMATS = Path(__file__).parent / "formats"
STEPS = ('type "{name}"', 'type secret "{key}"', "read Number into {number}")


@pytest.fixture
def plan_for(tmp_path):
    def plan(*names, file="rows.csv", steps=STEPS, header="Name"):
        flow = Flow("Names", tuple(map(FlowStep, steps)), path=tmp_path / "flow.yaml")
        (tmp_path / file).write_text("\n".join([f"{header},Key", *(f"{name},hunter2" for name in names)]))
        return make_plan(flow, sheet_for(flow, tmp_path / file), {})

    return plan


def begun(plan, *states):
    with closing(Journal.begin(plan)) as journal:
        for index, state in enumerate(states):
            journal.put(index, Progress(state, step=2, touched=True, resumable=True))
    return journal


def states(plan):
    return [each.state for each in Journal.latest(plan).progress]


def test_rows_are_known_by_their_values_wherever_they_have_gone(plan_for):
    begun(plan_for("Ann", "Bo", "Ann", "Cy"), "done", "halted")
    assert states(plan_for("New", "Cy", "Bo", "Ann", "Ann")) == [
        "waiting",
        "waiting",
        "halted",
        "done",
        "waiting",
    ]
    assert states(plan_for("Ann", "Bo", "Ann", "Cy", file="copy.csv")) == [
        "done",
        "halted",
        "waiting",
        "waiting",
    ]
    assert Journal.latest(plan_for("Di", "Ed")) is None
    assert Journal.latest(plan_for("Ann", "Di", file="other.csv")) is None


def test_a_finished_row_that_was_edited_is_asked_about_and_not_repeated(plan_for):
    begun(plan_for("Ann", "Bo"), "done")
    edited, untouched = Journal.latest(plan_for("Anne", "Bo")).progress
    assert (edited.state, edited.is_half_done, untouched.is_half_done) == ("changed", True, False)


def test_an_edited_row_is_still_asked_about_after_a_second_crash(plan_for):
    begun(plan_for("Ann", "Bo"), "done")
    with closing(Journal.latest(plan_for("Anne", "Bo"))) as journal:
        journal.put(1, Progress("done", touched=True))
    assert states(plan_for("Anne", "Bo")) == ["changed", "done"]


def test_a_changed_flow_resumes_but_not_in_the_middle_of_a_row(plan_for):
    begun(plan_for("Ann", "Bo"), "done", "halted")
    assert Journal.latest(plan_for("Ann", "Bo")).progress[1].resumable
    first, second = Journal.latest(plan_for("Ann", "Bo", steps=("click New", *STEPS))).progress
    assert (first.state, second.resumable) == ("done", False)
    with pytest.raises(BadInput, match='by the column "name"'):
        Journal.latest(plan_for("Ann", "Bo", header="Who", steps=('type "{who}"',)))


def test_the_newest_run_counts(plan_for):
    for _ in range(10):
        begun(plan_for("Ann"), "done")
    begun(plan_for("Ann"), "halted")
    assert states(plan_for("Ann")) == ["halted"]


def test_version_1_opens(plan_for):
    plan = plan_for("Ann", "Bo", "Cy")
    folder = runs_folder(plan.flow)
    (folder / "1_old").mkdir(parents=True)
    path = shutil.copy(FORMATS / "journal-1.sqlite", folder / "1_old" / "journal.sqlite")
    assert states(plan) == ["done", "started", "waiting"]
    assert Journal.latest(plan).progress[0].read == {"number": "1001"}
    shutil.copy(FORMATS / "labels-1.json", folder / "labels.json")
    learned = LearnedTargets(folder)
    learned.load()
    assert learned.exact == {"Save"}
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA user_version = 3")
    with pytest.raises(NewerFile):
        Journal.latest(plan)
    path.write_text("not a database" * 100)
    with pytest.raises(DamagedFile):
        Journal.latest(plan)


def test_results_hold_every_row_as_text_and_no_secret(plan_for):
    plan = plan_for("=1+1", "<script>", "Cy")
    with closing(Journal.begin(plan)) as journal:
        journal.put(0, Progress("done", read={"number": "1001"}))
        journal.put(1, Progress("halted", step=3, message='"<b>" is not on the screen.'))
        write_results(plan, journal)
    with (journal.folder / RESULTS).open(encoding="utf-8-sig", newline="") as file:
        assert [row[:-1] for row in csv.reader(file)] == [
            ["Row", "Outcome", "Name", "Key", "number", "Step", "Message"],
            ["2", "done", "'=1+1", "••••••", "1001", "", ""],
            ["3", "halted", "<script>", "••••••", "", "3", '"<b>" is not on the screen.'],
            ["4", "not started", "Cy", "••••••", "", "", ""],
        ]
    report = (journal.folder / REPORT).read_text(encoding="utf-8")
    assert "Row 3: halted at step 3" in report
    assert "<script>" not in report
    assert not any(b"hunter2" in path.read_bytes() for path in journal.folder.iterdir())


def test_a_run_that_sent_nothing_does_not_hide_the_one_before_it(plan_for):
    plan = plan_for("Ann", "Bo", "Cy", "Di")
    begun(plan, "done", "done", "done")
    with closing(Journal.begin(plan)) as journal:
        journal.put(0, Progress("stopped", step=1))
    assert states(plan) == ["done", "done", "done", "waiting"]


def test_version_2_opens(plan_for):
    plan = plan_for("Ann", "Bo", "Cy", steps=(STEPS[0], "repeat 3 times: press tab, then press down"))
    (folder := runs_folder(plan.flow) / "1_old").mkdir(parents=True)
    shutil.copy(FORMATS / "journal-2.sqlite", folder / "journal.sqlite")
    journal = Journal.latest(plan)
    assert (states(plan), journal.once["before"].state) == (["failed", "unneeded", "started"], "done")
    last = journal.progress[2]
    assert (last.step, last.part, last.passes, last.in_doubt) == (2, 2, {"2.0": 2}, True)


def test_learned_delays_of_version_1_open_and_a_damaged_file_is_kept(tmp_path):
    shutil.copy(FORMATS / "delays-1.json", tmp_path / "delays.json")
    (tmp_path / "labels.json").write_text('{"version": 1, "exact": ["Sa')
    learned = LearnedTargets(tmp_path)
    learned.load()
    learned.note_exact("Open")
    assert (learned.is_silent("2.1 click Copy"), learned.is_silent("3.1 click Save")) == (True, False)
    assert (tmp_path / "labels.json.damaged").read_text() == '{"version": 1, "exact": ["Sa'


def test_a_read_only_folder_is_named_as_the_cause(plan_for, monkeypatch):
    """Permissions do not bind root, so SQLite is told to open its files read-only."""
    journal, log, connect = begun(plan_for("Ann")), ActionLog(), sqlite3.connect
    log.entries()
    monkeypatch.setattr(
        sqlite3, "connect", lambda path, **more: connect(f"{path.as_uri()}?mode=ro", uri=True, **more)
    )
    for write in (lambda: journal.put(0, Progress("done")), lambda: log.put(Entry(0, "", "done"))):
        with pytest.raises(StorageError, match=r"read-only\. Check their permissions"):
            write()
    journal.close()


def test_columns_that_hold_secrets_are_masked_whether_or_not_they_are_used(tmp_path):
    (tmp_path / "rows.csv").write_text("Name,x,user_password,NewPassword,api_key,Pwd\nAnn,s1,s2,s3,s4,s5\n")
    steps = ("click the Password field", 'type "{x}"', "press tab", 'type "{name}"')
    flow = Flow("f", tuple(map(FlowStep, steps)), path=tmp_path / "flow.yaml")
    plan = make_plan(flow, sheet_for(flow, tmp_path / "rows.csv"), {})
    with closing(Journal.begin(plan)) as journal:
        write_results(plan, journal)
    assert f"Ann{',••••••' * 5}," in (journal.folder / RESULTS).read_text(encoding="utf-8")
