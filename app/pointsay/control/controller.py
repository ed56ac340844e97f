"""The one way to the mouse and keyboard: lock, recheck, log, send."""

import asyncio
import threading
from collections.abc import Callable
from dataclasses import replace

from pointsay.actions import ClickAction, PressAction, TypeAction
from pointsay.control.input_lock import input_lock
from pointsay.control.menus import looks_closed
from pointsay.control.permission import Explain, PermissionRequest, say_nothing
from pointsay.control.preview import Preview, is_password
from pointsay.control.safeguards import Safeguards
from pointsay.control.scene_capture import OwnWindows, SceneCapture
from pointsay.control.step_record import StepRecord, action_dicts
from pointsay.control.stop_token import StopToken
from pointsay.control.typist import Typist
from pointsay.desktop import signals
from pointsay.desktop.performer import Performer
from pointsay.desktop.protocols import Backend
from pointsay.perception.elements import TOGGLES, Role
from pointsay.screen.frame import Frame
from pointsay.screen.geometry import DesktopPoint
from pointsay.screen.scene import Scene
from pointsay.screen.stacking import open_menus, window_of
from pointsay.settings.hotkeys import HotkeySettings


class Controller:
    """Coroutines here never block the event loop, and raise `Stopped` from `stop()` until `resume()`.

    `explain` says what the desktop is about to ask. Unless it `will_act`, it is asked only to let us look.
    """

    def __init__(
        self,
        desktop: Backend,
        *,
        own_windows: OwnWindows | None = None,
        explain: Explain = say_nothing,
        will_act: bool = True,
    ) -> None:
        self.desktop = desktop
        self.stop_token = StopToken()
        self._permission = PermissionRequest(desktop, self.stop_token, explain, will_act)
        self.scene_capture = SceneCapture(desktop, own_windows, self._permission)
        self.hotkey_listeners: list[Callable[[str], None]] = []  # called on the watcher's thread
        self.performer = Performer(desktop)
        self.is_in_password_field = False  # going by the last click
        self._safeguards = Safeguards(self.scene_capture)
        self._unwatch: Callable[[], None] | None = None
        self._unlisten = signals.listen(self._on_hotkey)

    def watch_hotkeys(self, hotkeys: HotkeySettings) -> None:
        """Obey the stop key from now on, and pass every hotkey to `hotkey_listeners`."""
        previous, self._unwatch = self._unwatch, self.desktop.hotkeys.watch(hotkeys.chords(), self._on_hotkey)
        if previous:
            previous()

    def stop(self) -> None:
        """Halt at once, from any thread, and release every key and button."""
        self.stop_token.stop()
        self.performer.release_all()

    def release_held(self) -> None:
        """Let go of every key and button that steps have left down."""
        self.performer.release_all()

    def resume(self) -> None:
        """Allow work again. For when a person starts something new."""
        self.stop_token.release()

    def close(self) -> None:
        self.stop()
        if self._unwatch:
            self._unwatch()
            self._unwatch = None
        self._unlisten()
        self.desktop.close()

    async def look(self) -> Scene:
        return await self.stop_token.guard(self.scene_capture.look())

    async def act(self, preview: Preview, record: StepRecord, *, recheck: bool = True) -> Frame:
        """Send the input of a preview whose targets were found, and return the screen from just before.

        `ScreenChanged` means that none of it was sent. Only the step runner calls this.
        """
        return await self.stop_token.guard(self._act(preview, record, recheck))

    async def request(self, preview: Preview, record: StepRecord, ask: Callable[[], None]) -> None:
        """As `act`, for what the desktop does on request: raising or closing a window, starting a program."""

        async def logged() -> None:
            async with input_lock():
                await asyncio.to_thread(record.begin, preview)
                await asyncio.to_thread(ask)

        await self.stop_token.guard(logged())

    def _on_hotkey(self, name: str) -> None:
        if name == "stop":
            self.stop()
        for listener in list(self.hotkey_listeners):
            listener(name)

    async def _act(self, preview: Preview, record: StepRecord, recheck: bool) -> Frame:
        actions, safeguards = preview.actions(), self._safeguards
        for action in actions:
            await asyncio.to_thread(self.performer.check, action)
        await self._permission.obtain(control=True)
        await asyncio.to_thread(safeguards.await_free_keyboard)
        async with input_lock(), self.scene_capture.own_windows_hidden("act"):
            await self._open_menus(preview)
            await asyncio.sleep(self.performer.seconds_until_ready(actions[0]) if actions else 0)
            if recheck:
                preview, before = await safeguards.recheck(preview)
            else:
                before = await asyncio.to_thread(safeguards.grab, preview)
            await asyncio.to_thread(safeguards.refuse_own_windows, actions)
            preview = await asyncio.to_thread(safeguards.with_secrecy, preview)
            await asyncio.to_thread(record.begin, preview)

            sending = action_dicts(preview)

            def at_last_moment() -> None:
                if recheck:
                    safeguards.last_check(preview)
                record.sent += sending

            await self.stop_token.in_thread(lambda stop: self._send(preview, before, stop, at_last_moment))
        return before

    async def _open_menus(self, preview: Preview) -> None:
        if not preview.openers:
            return
        if await asyncio.to_thread(self._menu_has_closed, preview):
            for opener in preview.openers:
                await self._reopen(opener)

    async def _reopen(self, opener: Preview) -> None:
        # A menu's title may keep the highlight and underline that closing it by key gave it.
        _, before = await self._safeguards.recheck(replace(opener, landmarks=()), may_gain=True)
        await self.stop_token.in_thread(lambda stop: self._send(opener, before, stop, None))

    def _menu_has_closed(self, preview: Preview) -> bool:
        if self.desktop.places_windows:
            return not open_menus(self.scene_capture.windows())
        now = self.desktop.capture.grab(self.scene_capture.area)
        return looks_closed(preview.openers, preview.scene.frame, now)

    def _send(
        self,
        preview: Preview,
        before: Frame,
        stop: threading.Event,
        at_last_moment: Callable[[], None] | None,
    ) -> None:
        actions, typist = preview.actions(), Typist(self.scene_capture, self.performer, preview)
        for at, action in enumerate(actions):
            self._safeguards.give_focus(action, preview, may_activate=at == 0)
            if isinstance(action, TypeAction):
                if at == 0 and at_last_moment:
                    at_last_moment()
                typist.type(action, stop)
            else:
                last = at_last_moment if at == 0 else None
                self.performer.perform(action, stop=stop, at_last_moment=last, retreat=_retreat(preview))
            if isinstance(action, ClickAction):
                self.is_in_password_field = any(is_password(preview.scene, each) for each in preview.targets)
                if isinstance(actions[-1], TypeAction):
                    typist.await_keyboard(before, stop)
            elif isinstance(action, PressAction) and {"tab", "enter"} & set(action.keys):
                self.is_in_password_field = False


def _retreat(preview: Preview) -> DesktopPoint | None:
    """Letting go of a drag where it began would click a button, so that is done on its window's top edge."""
    scene, start = preview.scene, preview.targets[0] if preview.targets else None
    window = start and window_of(scene, start.point)
    if not (start and window):
        return None
    is_button = any(node.role.endswith("button") for node in scene.nodes if node.box.contains(start.point))
    is_clickable = is_button or start.role in (Role.BUTTON, Role.LINK, *TOGGLES)
    return (
        DesktopPoint(window.box.centre.x, max(window.box.top, scene.frame.origin.y) + 1)
        if is_clickable
        else None
    )
