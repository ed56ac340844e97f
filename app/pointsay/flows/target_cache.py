"""Where a step found its target in earlier rows. While its window looks the same, nothing has to be read."""

import time
from dataclasses import dataclass, replace

from pointsay.control.preview import Landmark, Preview
from pointsay.control.scene_capture import SceneCapture
from pointsay.grounding.memory.store import SOURCE as MEMORY
from pointsay.grounding.result import Candidate, Result
from pointsay.language.step import Step
from pointsay.perception.elements import TEXT_INPUTS, Reading
from pointsay.screen.comparing import looks_same
from pointsay.screen.frame import Frame
from pointsay.screen.geometry import Box, DesktopBox, ImagePoint
from pointsay.screen.scene import Node, Scene, Window
from pointsay.screen.stacking import top_window

MAX_PIXELS = 24_000_000  # of all kept pictures: a dozen full-HD windows
_LOOKS_PER_STEP = 3  # such as a box ticked or not in the row before


@dataclass(frozen=True, eq=False)
class _CachedTarget:
    key: str
    window: Window
    frame: Frame  # of the window alone; the rest is in its pixels
    targets: tuple[Candidate, ...]
    landmarks: tuple[Landmark, ...]
    nodes: tuple[Node, ...]
    fields: tuple[Box, ...]  # they hold other values in every row


class TargetCache:
    """Calls block."""

    def __init__(self, scene_capture: SceneCapture) -> None:
        self._scene_capture = scene_capture
        self._kept: list[_CachedTarget] = []
        self._recalled: Scene | None = None

    def gave(self, preview: Preview) -> bool:
        return preview.scene is self._recalled

    def keep(self, key: str, preview: Preview, reading: Reading) -> None:
        frame, window = preview.scene.frame, top_window(preview.scene.windows)
        area = window and frame.box_to_image(window.box).intersection(frame.box)
        if not (window and area and all(area.contains(each.point) for each in preview.targets)):
            return
        dx, dy = -area.left, -area.top
        others = (
            each.box.intersection(area)
            for each in reading.elements
            if each.role in TEXT_INPUTS
            and not any(each.box.top <= t.point.y < each.box.bottom for t in preview.targets)
        )
        cached = _CachedTarget(
            key,
            window,
            replace(
                frame, image=frame.image.crop(area), origin=frame.to_desktop(ImagePoint(area.left, area.top))
            ),
            tuple(
                replace(
                    each, point=ImagePoint(each.point.x + dx, each.point.y + dy), box=each.box.moved(dx, dy)
                )
                for each in preview.targets
            ),
            tuple(each._replace(box=each.box.moved(dx, dy)) for each in preview.landmarks or ()),
            tuple(
                replace(node, box=node.box.moved(dx, dy))
                for node in preview.scene.nodes
                if any(node.box.contains(each.point) for each in preview.targets)
            ),
            tuple(box.moved(dx, dy) for box in others if box),
        )
        stale = [each for each in self._kept if each.key == key][: 1 - _LOOKS_PER_STEP]
        self._kept = [each for each in self._kept if each not in stale] + [cached]
        while sum(each.frame.box.area for each in self._kept) > MAX_PIXELS:
            del self._kept[0]

    def recall(self, key: str, step: Step) -> Preview | None:
        start, kept = time.perf_counter(), [each for each in self._kept if each.key == key]
        windows = self._scene_capture.windows() if kept else []
        window, frames = top_window(windows), dict[Box, Frame]()
        for cached in reversed(kept):
            was = cached.window
            if not window or (was.app, was.box.width, was.box.height) != (
                window.app,
                window.box.width,
                window.box.height,
            ):
                continue
            area = cached.frame.box_to_desktop(cached.frame.box).moved(
                window.box.left - was.box.left, window.box.top - was.box.top
            )
            if not area.contains(window.box.centre):
                continue
            frames[area] = frame = frames.get(area) or self._scene_capture.grab(windows, DesktopBox(area))
            if looks_same(cached.frame, frame, cached.fields):
                results = tuple(Result("found", (each,), MEMORY) for each in cached.targets)
                scene, front = (
                    Scene(frame, cached.nodes, tuple(windows)),
                    self._scene_capture.receiver(windows),
                )
                self._recalled = scene
                ms = (time.perf_counter() - start) * 1000
                return Preview(step, scene, results, front, ms, landmarks=cached.landmarks)
        return None
