"""Hearing what a person does, each time with the screen from just before. Nothing is written to the disk."""

import collections
import contextlib
import threading
import time
from dataclasses import dataclass, replace

from pointsay.control.scene_capture import SceneCapture
from pointsay.desktop.protocols import UserInput
from pointsay.errors import DesktopError, Unsupported
from pointsay.screen.comparing import looks_same
from pointsay.screen.scene import Scene
from pointsay.screen.stacking import window_at

MAX_PICTURES = 150  # they are all kept in memory
_SAMPLE_SECONDS = 0.06
_KEPT_SAMPLES = 6
_FADED = 4  # of 255. The last of a list that is fading out would still be read as text


@dataclass(frozen=True)
class Moment:
    input: UserInput
    before: Scene


class Recorder:
    """It listens from `start` to `end`. Then `moments` has what was heard, and `last` the screen at the end."""

    last: Scene

    def __init__(self, scene_capture: SceneCapture) -> None:
        self.moments: list[Moment] = []
        self.is_full = False
        self._capture = scene_capture
        self._samples: collections.deque[Scene] = collections.deque(maxlen=_KEPT_SAMPLES)
        self._ended = threading.Event()
        self._stack = contextlib.ExitStack()

    def start(self) -> None:
        desktop = self._capture.desktop
        if desktop.listen is None:
            raise Unsupported(
                f"Pointsay cannot hear clicks and keys on {desktop.name}. Press Record on the Flows tab, "
                "and do the job in its picture of the screen."
            )
        self._samples.append(self._with_tree(self._sample()))
        with contextlib.ExitStack() as stack:
            for work in (self._take_pictures, self._read_trees):
                thread = threading.Thread(target=work, name="pointsay-recording", daemon=True)
                thread.start()
                stack.callback(thread.join)
            stack.callback(self._ended.set)
            stack.callback(desktop.listen(self._hear))
            self._stack = stack.pop_all()

    def end(self) -> None:
        self._stack.close()
        if self._samples:
            self.last = self._with_tree(self._sample())

    def _hear(self, heard: UserInput) -> None:
        samples, previous = list(self._samples), self.moments[-1] if self.moments else None
        before = next((each for each in reversed(samples) if each.frame.time < heard.time), samples[0])
        under = self._capture.focused() if heard.kind == "key" else window_at(before.windows, heard.point)
        if previous and previous.input.kind == heard.kind == "wheel":
            return
        is_pressed = previous is not None and previous.input.kind == "down"
        if self.is_full or (not is_pressed if heard.kind == "up" else under and under.own):
            return
        if previous and (heard.kind == "up" or (_is_text(heard) and _is_text(previous.input))):
            before = previous.before  # so that a word costs one picture
        self.moments.append(Moment(heard, before))
        self.is_full = len({id(each.before) for each in self.moments}) >= MAX_PICTURES

    def _sample(self) -> Scene:
        windows = self._capture.windows()
        frame = self._capture.grab(windows, self._capture.area)
        return Scene(replace(frame, time=time.time()), (), tuple(windows))

    def _take_pictures(self) -> None:
        """Not only after `changes`, which tells each change once, and may tell it to the live picture."""
        while not self._ended.wait(_SAMPLE_SECONDS):
            with contextlib.suppress(DesktopError):
                scene, newest = self._sample(), self._samples[-1]
                if scene.windows != newest.windows or not looks_same(newest.frame, scene.frame):
                    self._samples.append(scene)
                elif not looks_same(newest.frame, scene.frame, level=_FADED):
                    self._samples.append(replace(scene, nodes=newest.nodes))

    def _read_trees(self) -> None:
        """A tree takes longer to read than a picture, and goes with one only if nothing changed meanwhile."""
        done = self._samples[-1]
        while not self._ended.wait(_SAMPLE_SECONDS):
            if (newest := self._samples[-1]) is not done:
                with contextlib.suppress(DesktopError):
                    full, heard = self._with_tree(newest), len(self.moments)
                    done = newest
                    if self._samples[-1] is newest and heard == len(self.moments):
                        self._samples.append(done := full)

    def _with_tree(self, scene: Scene) -> Scene:
        return self._capture.with_nodes(scene.frame, scene.windows)


def _is_text(heard: UserInput) -> bool:
    return heard.kind == "key" and not heard.held and (len(heard.name) <= 1 or heard.name == "backspace")
