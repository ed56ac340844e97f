"""`pointsay run` enters rows into real forms, which say what they saved. The slow tier does 50 of them."""

import csv
import re
import subprocess
from pathlib import Path

import pytest

from tests.flows.ledger import command, customers, open_ledger, pointsay_run, saved, write_job
from tests.support.waiting import wait_until

FIFTY = [pytest.mark.slow, pytest.mark.timeout(2400)]


def sizes(*short):
    return [*short, *(pytest.param(kind, 50, marks=FIFTY) for kind in ("qt", "chromium"))]


def results(done):
    path = Path(re.search("Results: (.*)", done.stdout)[1])
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize(("kind", "count"), sizes(("chromium", 3)))
def test_the_form_confirms_every_value_and_again_moved_and_dark(desk, tmp_path, kind, count):
    job = write_job(tmp_path, count)
    before = job[-1].read_bytes()
    rounds = [{}, {"dark": True, "at": (870, 430)}]
    for placing in rounds if count == 50 else rounds[1:]:
        desk.close_programs()
        form = open_ledger(desk, kind, **placing)
        done = pointsay_run(*job, "--yes")
        assert done.returncode == 0, done.stderr
        assert saved(form) == customers(count)
        assert [(row["Row"], row["Outcome"], row["number"]) for row in results(done)] == [
            (str(index + 2), "done", str(1001 + index)) for index in range(count)
        ]
    assert job[-1].read_bytes() == before


@pytest.mark.parametrize(("kind", "count"), sizes(("qt", 3)))
def test_killed_halfway_and_resumed_no_row_is_lost_or_doubled(desk, tmp_path, kind, count):
    job, form, half = write_job(tmp_path, count), open_ledger(desk, kind), count // 2
    with subprocess.Popen(
        command(*job, "--yes"), stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL
    ) as process:
        try:
            wait_until(
                lambda: form.value("email") == f"c{half}@example.org" or process.poll(), 120 + 20 * half
            )
        finally:
            process.kill()
    entered = len(saved(form))
    assert half <= entered < count

    asked = pointsay_run(*job, "--yes", "--resume")
    assert asked.returncode == 2
    assert f"Row {half + 2} was left half done" in asked.stderr
    assert len(saved(form)) == entered

    form.move(500, 300)
    done = pointsay_run(*job, "--yes", "--resume", "--half-done", "done" if entered > half else "again")
    assert done.returncode == 0, done.stderr
    assert saved(form) == customers(count)
    assert [row["Outcome"] for row in results(done)] == ["done"] * count


LOOPING = """version: 2
on_error: skip
timeout: 60
steps:
  - do: expect {sign}
    timeout: 1
  - type "{name}" into the Name field
  - repeat {times} times:
      - click Save
"""


@pytest.mark.slow
@pytest.mark.timeout(1200)
def test_killed_inside_a_repeat_and_with_a_failed_row(desk, tmp_path):
    form, wanted = open_ledger(desk, "qt"), ["Ann"] * 4 + ["Bo"] * 3
    (tmp_path / "flow.yaml").write_text(LOOPING)
    (tmp_path / "rows.csv").write_text("Name,Times,Sign\nAnn,4,Notes\nCy,1,Nowhere\nBo,3,Notes\n")
    job, going_on = [tmp_path / "flow.yaml", "--data", tmp_path / "rows.csv", "--yes"], []
    for count, entered_before in ((2, 0), (5, 4)):
        with subprocess.Popen(command(*job, *going_on), stdin=subprocess.DEVNULL) as process:
            try:
                wait_until(lambda count=count: len(saved(form)) >= count or process.poll(), 400)
            finally:
                process.kill()
        # As a person would: read which time of the repeat it asks about, and count in the program.
        asked = pointsay_run(*job, "--resume").stderr
        has_arrived = len(saved(form)) - entered_before == int(
            re.search(r"time (\d) of its repeat", asked)[1]
        )
        answer = "continue" if "continue" in asked else "next" if has_arrived else "retry"
        going_on = ["--resume", "--half-done", answer]
    done = pointsay_run(*job, *going_on)
    assert (done.returncode, [each["name"] for each in saved(form)]) == (4, wanted), done.stderr
    assert "Failed. Row 3, step 1:" in done.stderr
    (tmp_path / "rows.csv").write_text("Name,Times,Sign\nAnn,4,Notes\nCy,1,Notes\nBo,3,Notes\n")
    assert pointsay_run(*job, "--failed").returncode == 0
    assert [each["name"] for each in saved(form)] == [*wanted, "Cy"]
