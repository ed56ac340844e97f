"""The part of the screen that the client was last shown, and at what size. Its points are in that picture."""

import math
from dataclasses import dataclass, replace

from PIL import Image

from pointsay.actions import CLA, DragAction, MoveAction, Point, ZoomAction
from pointsay.actions.cla import points_of
from pointsay.grounding.result import Candidate
from pointsay.screen.geometry import Box, ImagePoint
from pointsay.screen.scene import Window


@dataclass(frozen=True)
class View:
    """`origin` is its top left corner in a full-size picture of the whole screen."""

    origin: ImagePoint = ImagePoint(0, 0)  # noqa: RUF009
    scale: float = 1.0
    window: Window | None = None

    def picture(self, screen: Image.Image, area: Box) -> Image.Image:
        size = max(round(area.width * self.scale), 1), max(round(area.height * self.scale), 1)
        return screen.crop(area).resize(size, Image.Resampling.LANCZOS)

    def point(self, on_screen: ImagePoint) -> ImagePoint:
        offsets = zip(on_screen, self.origin, strict=True)
        return ImagePoint(*(math.floor((at - start + 0.5) * self.scale) for at, start in offsets))

    def box(self, on_screen: Box) -> Box:
        return on_screen.moved(-self.origin.x, -self.origin.y).scaled(self.scale)

    def candidate(self, on_screen: Candidate) -> Candidate:
        return replace(on_screen, point=self.point(on_screen.point), box=self.box(on_screen.box))

    def on_screen(self, action: CLA) -> CLA:
        points = [
            Point(
                x=self.origin.x + math.floor((each.x + 0.5) / self.scale),
                y=self.origin.y + math.floor((each.y + 0.5) / self.scale),
            )
            for each in points_of(action)
        ]
        match action:
            case DragAction():
                return action.model_copy(update={"path": points})
            case ZoomAction():
                region = Box(*action.region).scaled(1 / self.scale).moved(*self.origin)
                return action.model_copy(update={"region": list(region)})
            case MoveAction(point=None, offset=Point(x=x, y=y)):
                offset = Point(x=round(x / self.scale), y=round(y / self.scale))
                return action.model_copy(update={"offset": offset})
        return action.model_copy(update={"point": points[0]}) if points else action
