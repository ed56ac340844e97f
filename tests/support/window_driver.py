"""Opens the real window, and does each line that comes on standard input. It prints how each went.

A line is a sentence for the Control tab, "task URL" with a scripted planner's address, "flow PATH",
"record CLICKS" in JSON, or "preview" to wait until the quick bar shows one.
"""

import asyncio
import json
import sys
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from pointsay.desktop.native.own import claim_windows
from pointsay.flows.flow_file import load_flow
from pointsay.settings import secrets
from pointsay.settings.agents import AgentSettings
from pointsay.ui.app import create_application, open_window
from pointsay.ui.event_loop import WindowLoop
from tests.agents.vendors import KEY
from tests.recording.pointer import record_by_pointing
from tests.support.app import SLOW, App, click
from tests.support.waiting import until


async def do_sentence(app, line):
    await app.describe(line)
    if app.session.is_ready:
        await app.confirm()
    return f"{app.session.tone} {app.words}"


async def do_task(app, url):
    secrets.store_key(url, KEY)
    app.context.services.settings.agent = AgentSettings(kind="planner", api_base=url, model="planner")
    tab = app.window.open_tab("Task")
    tab.goal.setText("Tidy up.")
    QTest.keyClick(tab.goal, Qt.Key.Key_Return)
    return await approve_all(
        tab, lambda: tab.review.view.question, tab.review.view.accept, tab.review.view.bar
    )


async def do_flow(app, path):
    tab = app.window.open_tab("Flows")
    tab.show_flow(load_flow(Path(path)))
    await until(tab.stepwise.isEnabled)
    click(tab.stepwise)
    return await approve_all(tab, lambda: tab.view.question, tab.view.accept, tab.view.bar)


async def do_recording(app, clicks):
    return (await record_by_pointing(app, "Recorded", json.loads(clicks))).path


async def await_preview(app, _):
    await until(lambda: app.presenter.quick_bar.is_open and app.session.is_ready, SLOW)
    return app.words


async def approve_all(tab, question, button, bar):
    await until(lambda: tab.is_running)
    approved = 0
    while await until(lambda: question() or not tab.is_running, SLOW) and (asked := question()):
        if not button.isEnabled():
            break
        click(button)
        approved += 1
        await until(lambda: question() is not asked)
    return f"{approved} approved. {bar.headline.text()} {bar.detail.text()}"


async def drive():
    app = App(await open_window())
    consenting = asyncio.ensure_future(app.answer("Continue"))
    while line := (await asyncio.to_thread(sys.stdin.readline)).strip():
        kind, _, rest = line.partition(" ")
        doing = {"task": do_task, "flow": do_flow, "record": do_recording, "preview": await_preview}.get(kind)
        print(await (doing(app, rest) if doing else do_sentence(app, line)), flush=True)
    consenting.cancel()
    await app.context.close()


if sys.platform != "linux":
    claim_windows()
qt = create_application()
qt.setQuitOnLastWindowClosed(False)
with asyncio.Runner(loop_factory=lambda: WindowLoop(qt)) as runner:
    runner.run(drive())
