"""`data/` is the data folder that commit 261bc2d left: it was stopped in the second of three rows of a flow.

Begin was pointed at in that flow, and "the letters box" is a remembered target. That release did not mask `Pwd`.
"""

import shutil
from pathlib import Path

from pointsay.bootstrap import Services
from pointsay.flows import flow_store
from pointsay.flows.flow_file import load_flow
from pointsay.flows.plan import make_plan, sheet_for
from pointsay.flows.run import Run
from tests.flows.ledger import open_ledger, saved
from tests.flows.test_replay import Person


async def test_its_half_done_run_goes_on_with_its_targets_log_and_settings(desk, pointsay_home):
    data = Path(__file__).parent / "data"
    shutil.copytree(data, pointsay_home, dirs_exist_ok=True, ignore=shutil.ignore_patterns("runs"))
    flow = load_flow(flow_store.flow_file("customers"))
    shutil.copytree(data / "runs", flow_store.runs_folder(flow))
    form = open_ledger(desk, "qt", at=(420, 180))
    form.set_text("name", "Bo")
    with Services() as services:
        old = services.log.entries()
        assert (services.settings.hotkeys.stop, old[-1].step.target) == ("ctrl+alt+f12", "Begin")
        plan = make_plan(flow, sheet_for(flow, pointsay_home / "rows.csv"), {})
        run = Run(services, plan, Person("continue"), resume=True)
        assert (await run.run(), run.journal.done) == (None, 3)
        assert services.log.entries()[-len(old) :] == old
    await form.until(lambda: form.clicks == ["save", "cancel", "subscribe", "save"])
    assert [each["name"] for each in saved(form)] == ["Bo", "Cy"]
