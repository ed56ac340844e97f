"""What the services ask the person by themselves: consent to send pictures, and the desktop's permission."""

from pointsay.errors import Stopped
from pointsay.ui import dialogs
from pointsay.ui.own_windows import QtOwnWindows


async def ask_consent(own_windows: QtOwnWindows, destination: str) -> bool:
    text = (
        f"To ask the model, Pointsay sends pictures of your screen to {destination}. "
        "Everything that shows on the screen is in them."
    )
    return await dialogs.ask(own_windows.leader, "Send pictures of the screen?", text, yes="Send")


async def explain_permission(own_windows: QtOwnWindows, explanation: str) -> None:
    if not await dialogs.ask(own_windows.leader, "Your desktop will ask first", explanation, yes="Continue"):
        raise Stopped("Nothing was asked for, so Pointsay cannot see the screen yet.")
