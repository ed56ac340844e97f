"""One table of scenarios, for every front end, on a real form."""

import asyncio
from dataclasses import dataclass

from pointsay.bootstrap import Services
from pointsay.desktop import signals
from pointsay.grounding.offline import OfflineLocator
from pointsay.llm.errors import ServerFault

_SET_UP = """
controls = form.controls
labels = {label.text(): label for label in form.window.findChildren(W.QLabel)}
labels["Invoice"].setText("Anna Lee")
labels["Receipt"].setText("Tom Baker Jr")
controls["cancel"].setText("Don't send")
controls["subscribe"].setEnabled(False)
form.dialog = W.QMessageBox(W.QMessageBox.NoIcon, "Export", "Export it now?", W.QMessageBox.Ok, form.window)
"""


@dataclass(frozen=True)
class Scenario:
    name: str
    line: str
    clicks: tuple = ()
    says: str = ""
    before: str = ""  # code for the form
    after: str = ""
    meanwhile: str = ""  # what happens once the target has been found: move, fault or stop


SCENARIOS = (
    Scenario("an opposite label", "click Send", says="Don't send"),
    Scenario("a near-miss row", "click Delete in the row for Ann Lee"),
    Scenario("a longer name", "click Delete in the row for Tom Baker"),
    Scenario("a disabled target", "click Subscribe", says="disabled"),
    Scenario("a closed menu", "click Save As"),
    Scenario("a refused sentence", "never-mind click Save, if you can"),
    Scenario("a model fault", "click Save", says="out of order", meanwhile="fault"),
    Scenario("Stop", "click Save", says="Stop", meanwhile="stop"),
    Scenario(
        "two steps in a line",
        "click Save, then click Delete in the row for Anna Lee",
        ("save", "delete_invoice"),
    ),
    Scenario("a moved target", "click Save", ("save",), meanwhile="move"),
    Scenario(
        "behind a modal dialog",
        "click Save",
        says="Export",
        before="form.dialog.open(); form.dialog.move(900, 600)",
        after="form.dialog.close()",
    ),
)


async def run_scenarios(say, desk, patch, *, looks_again=True):
    """Unless it `looks_again`, the front end has only a screenshot to go by, and refuses a moved target."""
    form, pending = desk.launch("qt"), []
    form.ask("extend", _SET_UP)
    locate = OfflineLocator.locate

    async def eventful(self, description, scene):
        result, event = await locate(self, description, scene), pending.pop() if pending else ""
        if event == "move":
            await asyncio.to_thread(form.move, 160, 180)
        elif event == "stop":
            await asyncio.to_thread(signals.send, "stop")
        elif event == "fault":
            fault = ServerFault("The model is out of order.")
            fault.fallback = result
            raise fault
        return result

    patch.setattr(OfflineLocator, "locate", eventful)
    for scenario in SCENARIOS:
        if scenario.before:
            form.ask("extend", scenario.before)
            await form.until(lambda: any(window.title == "Export" for window in desk.windows()))
        pending[:] = [scenario.meanwhile]
        form.clear_events()
        done, words = await say(scenario.line)
        clicks = list(scenario.clicks if looks_again or scenario.meanwhile != "move" else ())
        await form.until(lambda clicks=clicks: len(form.clicks) >= len(clicks))
        pressed = [event["name"] for event in form.seen("down")]
        assert (done, form.clicks, pressed) == (bool(clicks), clicks, clicks), (scenario.name, words)
        assert scenario.says in words, (scenario.name, words)
        if scenario.after:
            form.ask("extend", scenario.after)


def share(offline, patch):
    """Every front end gets the one locator, so that the models are loaded once."""
    patch.setattr(Services, "offline", offline)
