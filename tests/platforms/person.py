"""Plays the person who answers the portal's dialogs in the headless test session, through AT-SPI.

It allows remote interaction, selects every monitor, chooses Share and adds the proposed keys. The file `answer`
in XDG_RUNTIME_DIR can tell it to "cancel" or to "share only". Each dialog adds its title to the file `asked` there.
"""

import asyncio
import contextlib
import os
from pathlib import Path

from pointsay.desktop.atspi.bus import REGISTRY, Bus
from pointsay.desktop.atspi.vocabulary import role_name

ON = 1 << 4 | 1 << 20  # checked, or pressed
ASKERS = ("xdg-desktop-portal-gnome", "global-shortcuts-provider", "xdg-desktop-portal-kde")


async def controls(bus, node):
    found = [(role_name(await bus.ask(node, "GetRole") or 0), await bus.text(node, "Name"), node)]
    for child in await bus.children(node):
        found += await controls(bus, child)
    return found


async def switch_on(bus, switch):
    if await bus.state(switch) & ON or not await bus.call(switch, "org.a11y.atspi.Action", "GetActions"):
        return
    await bus.call(switch, "org.a11y.atspi.Action", "DoAction", "i", 0)
    while not await bus.state(switch) & ON:  # it takes its new state after a slide
        await asyncio.sleep(0.05)


async def answer(bus, dialog, runtime):
    wish = (runtime / "answer").read_text() if (runtime / "answer").exists() else "share"
    with (runtime / "asked").open("a") as asked:
        print(await bus.text(dialog, "Name"), file=asked)
    found = await controls(bus, dialog)
    for role, _, node in found:
        if role == "list":  # of monitors on GNOME 43; later they are buttons that stay down
            await bus.call(node, "org.a11y.atspi.Selection", "SelectAll")
        elif role == "toggle button" or (role == "check box" and wish == "share"):
            await switch_on(bus, node)
    wanted = ("Cancel",) if wish == "cancel" else ("Share", "Add")
    for role, name, node in found:  # none in the window that Plasma 5 shows for a screenshot
        if role == "push button" and any(word in name for word in wanted):
            await bus.call(node, "org.a11y.atspi.Action", "DoAction", "i", 0)
            return


async def main():
    bus, runtime = await Bus.connect(), Path(os.environ["XDG_RUNTIME_DIR"])
    seen, portals = set(), []
    while True:
        for root in set(await bus.children(REGISTRY)) - seen:
            seen.add(root)
            with contextlib.suppress(OSError):  # by name, a frozen program would hold this up
                command = Path(f"/proc/{await bus.pid(root)}/cmdline").read_text()
                if any(asker in command for asker in ASKERS):
                    portals.append(root)
        for portal in portals:
            for dialog in set(await bus.children(portal)) - seen:
                seen.add(dialog)
                await answer(bus, dialog, runtime)
        await asyncio.sleep(0.2)


if __name__ == "__main__":
    asyncio.run(main())
