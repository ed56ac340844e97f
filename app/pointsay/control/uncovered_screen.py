"""The screen as it would look without Pointsay, pieced together from what has been seen of it."""

import threading
from collections.abc import Sequence
from dataclasses import replace

from pointsay.screen.frame import Frame
from pointsay.screen.geometry import DesktopBox


class UncoveredScreen:
    def __init__(self) -> None:
        self.frame: Frame | None = None
        self._lock = threading.Lock()

    def update(self, frame: Frame, covered: Sequence[DesktopBox]) -> Frame:
        """Take in `frame`, except for its `covered` parts. The same object comes back while nothing changes."""
        with self._lock:
            old = self.frame
            if old and old.scale == frame.scale and covered:
                frame = replace(frame, image=frame.image.copy())
                for part in covered:
                    if known := old.box_to_image(part).intersection(old.box):
                        frame.image.paste(
                            old.image.crop(known), frame.box_to_image(old.box_to_desktop(known))[:2]
                        )
            if old and old.origin == frame.origin and old.image == frame.image:
                return old
            self.frame = frame
            return frame
