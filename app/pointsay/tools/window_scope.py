"""Keeping steps inside one window."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator, Sequence

from pointsay.bootstrap import Services
from pointsay.control.preview import Preview
from pointsay.desktop.programs import Program
from pointsay.desktop.protocols import Programs
from pointsay.errors import DesktopError, TargetAmbiguous, TargetNotFound
from pointsay.grounding.result import checked_description, shortened
from pointsay.runner import Guard
from pointsay.runner.window_names import WindowName, windows_named
from pointsay.screen.geometry import ImagePoint
from pointsay.screen.scene import Scene, Window
from pointsay.screen.stacking import same_program, window_of

_POLL_SECONDS = 0.1


class NamedWindow:
    """It stays the window that its name first fitted, whatever its title becomes, until that one closes."""

    def __init__(self, name: str, window: Window | None = None) -> None:
        self.name = checked_description(name)
        self.window = window
        self._older: set[int] | None = None  # than our first sight of it
        self._beside: set[int] = set()  # open at the same time, so none of them is it, opened anew

    def find(self, windows: Sequence[Window], programs: Programs) -> Window:
        """Raises `TargetNotFound` or `TargetAmbiguous`."""
        same = next((each for each in windows if self.window and each.id == self.window.id), None)
        self.window = same or _window_named(
            self.name, [each for each in windows if each.id not in self._beside], programs.installed()
        )
        self._beside = {each.id for each in windows if each.id != self.window.id}
        if same is None or self._older is None:
            self._older = self._beside
        return self.window

    def holds(self, other: Window) -> bool:
        """Whether `other` is this window, or a menu or dialog of its program."""
        if self.window is None or other.id == self.window.id:
            return self.window is not None
        is_dialog = other.id not in (self._older or ()) if other.dialog is None else other.dialog
        if "desktop-portal" in other.app.lower():  # it shows the file dialogs of other programs
            return True
        return (other.popup or is_dialog) and (
            same_program(other, self.window) or not (other.pid or other.app)
        )

    def shows(self, scene: Scene, point: ImagePoint) -> bool:
        """Where windows have no places, only the one in front is seen, so that counts as this one."""
        under = window_of(scene, point)
        return self.holds(under) if under else not any(each.box.area for each in scene.windows)

    def covered_by(self, stack: Sequence[Window]) -> list[Window]:
        at = next(
            (at for at, each in enumerate(stack) if self.window and each.id == self.window.id), len(stack)
        )
        above = (each for each in stack[at + 1 :] if not (each.furniture or self.holds(each)))
        return [each for each in above if each.box.intersection(stack[at].box)]


class WindowScope(Guard):
    """Outside `limited`, it allows everything."""

    def __init__(self, services: Services) -> None:
        self._services = services
        self._named: NamedWindow | None = None

    @contextlib.asynccontextmanager
    async def limited(
        self,
        named: NamedWindow | None,
        seconds: float = 0,
        *,
        raises: bool = False,
        may_be_gone: bool = False,
    ) -> AsyncIterator[None]:
        """Wait up to `seconds` for the window. If it `raises` it, it is first brought to the front."""
        if named:
            has_been_seen = may_be_gone and named.window is not None
            with contextlib.suppress(*[TargetNotFound] * has_been_seen):
                reaching = self._reach(named, 0 if has_been_seen else seconds, raises)
                await self._services.controller.stop_token.guard(reaching)
        self._named = named
        try:
            yield
        finally:
            self._named = None

    def windows(self) -> list[Window]:
        """Programs' windows and dialogs, with the one in front last. This blocks."""
        return [each for each in self._services.controller.scene_capture.all_windows() if not each.own]

    def allows(self, window: Window, description: str) -> bool:
        return self._named is None or self._named.holds(window)

    def aimed(self, preview: Preview) -> None:
        if self._named and preview.window and not (preview.targets or self._named.holds(preview.window)):
            raise TargetNotFound(
                f'Nothing was sent: "{shortened(preview.window.title, 40)}" has the keyboard, '
                f'and this step is for "{shortened(self._named.name, 40)}".'
            )

    async def _reach(self, named: NamedWindow, seconds: float, raises: bool) -> None:
        deadline, programs = time.monotonic() + seconds, self._services.controller.desktop.programs
        while True:
            try:
                window = await asyncio.to_thread(lambda: named.find(self.windows(), programs))
                break
            except TargetNotFound:
                if time.monotonic() >= deadline:
                    raise
            await asyncio.sleep(_POLL_SECONDS)
        if raises:
            await asyncio.to_thread(self._raise, named, window)

    def _raise(self, named: NamedWindow, window: Window) -> None:
        capture = self._services.controller.scene_capture

        def is_in_front() -> bool:
            front = capture.receiver(capture.windows())
            return front is not None and named.holds(front)

        if is_in_front():
            return
        # A window that waits for its dialog cannot take the keyboard.
        dialogs = [each for each in self.windows() if each.id != window.id and named.holds(each)]
        try:
            capture.desktop.windows.activate(dialogs[-1] if dialogs else window)
        except DesktopError:
            if not is_in_front():
                raise


def _window_named(name: str, windows: Sequence[Window], programs: Sequence[Program]) -> Window:
    """By its very title, or else as `switch to` would take the name. A dialog gives way to a main window."""
    fitting = [each for each in windows if each.title == name]
    fitting = fitting or windows_named(WindowName.of(name), windows, programs)[1]
    fitting = [each for each in fitting if not each.dialog] or fitting
    if len(fitting) == 1:
        return fitting[0]
    titles = ", ".join(f'"{shortened(each.title or each.app)}"' for each in (fitting or windows)[:-13:-1])
    if fitting:
        raise TargetAmbiguous(
            f'{len(fitting)} windows fit "{shortened(name)}": {titles}. Give more of the title.'
        )
    raise TargetNotFound(f'No window is called "{shortened(name)}". Open: {titles or "none"}.')
