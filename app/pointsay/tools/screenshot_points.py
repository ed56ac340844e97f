"""A point in a caller's screenshot, which may be old or shrunk, as a target on the screen as it is now."""

import asyncio
from dataclasses import dataclass, replace

from PIL import Image

from pointsay.control.preview import Preview, spot
from pointsay.control.recheck import landmarks_of, target_area
from pointsay.errors import BadInput, ScreenChanged
from pointsay.grounding.offline import OfflineLocator
from pointsay.grounding.result import Result, shortened
from pointsay.grounding.screen_text import candidate_of
from pointsay.language.step import Step
from pointsay.perception.elements import TEXT_INPUTS
from pointsay.screen.comparing import has_same_shapes
from pointsay.screen.frame import Frame
from pointsay.screen.geometry import ImagePoint
from pointsay.screen.scene import Scene

_SHAPE_TOLERANCE = 0.02  # between the proportions of the screenshot and the screen's, from rounding
_SOURCE = "screenshot"


@dataclass(frozen=True)
class InScreenshot:
    """A locator that has its answer already, and checks it."""

    picture: Image.Image
    point: ImagePoint
    offline: OfflineLocator

    async def locate(self, description: str, scene: Scene) -> Result:
        return await asyncio.to_thread(self._checked, description, scene)

    def _checked(self, description: str, scene: Scene) -> Result:
        screen = scene.frame.image
        factor = self.picture.width / screen.width
        if abs(self.picture.height / screen.height / factor - 1) > _SHAPE_TOLERANCE:
            raise BadInput(
                "The screenshot is {}x{} and the screen is {}x{}, so its points cannot be placed. "
                "Pass a picture of the whole screen.".format(*self.picture.size, *screen.size)
            )
        point = ImagePoint(*(int((each + 0.5) / factor) for each in self.point))
        reading = self.offline.read(scene)
        element = reading.at(point)
        target = replace(candidate_of(element), point=point) if element else spot(point)
        result = Result("found", (target,), _SOURCE)
        boxes = [
            each.box for each in landmarks_of(Preview(Step("click", description), scene, (result,)), reading)
        ]
        boxes += [] if target.role in TEXT_INPUTS else [target_area(target)]
        then, now = Frame(self.picture), Frame(screen.resize(self.picture.size, Image.Resampling.BICUBIC))
        if not all(has_same_shapes(then, now, box.scaled(factor), lines=1) for box in boxes):
            raise ScreenChanged(
                f'Nothing was done: the screen has changed at "{shortened(description)}" since that screenshot. '
                "Take a new one."
            )
        return result
