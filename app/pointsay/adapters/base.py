"""Between a model and a screen: pictures are shrunk on the way out, and points grown on the way back."""

import math
from collections.abc import Mapping
from typing import Any

from PIL import Image

from pointsay.actions import CLA, CLAAction, ZoomAction, parse_action
from pointsay.actions.cla import points_of
from pointsay.errors import BadInput
from pointsay.screen.images import decode_image, png_base64

Size = tuple[int, int]


class Adapter:
    """Turns a model's actions into CLA on the real screen. A subclass overrides `convert`.

    `agent_width` and `agent_height` start as a bound. `rescale` sets them to the size that the model was
    shown, and `env_width` and `env_height` to the size of the screen. A subclass may set them on its class.
    """

    agent_width: int = 1920
    agent_height: int = 1080
    env_width: int = 1920
    env_height: int = 1080
    _bound: Size = (1920, 1080)
    _shown: Size | None = None
    _scaled_fields: tuple[str, ...] = ("point", "offset", "scroll")

    def __init__(self) -> None:
        self.memory: list[CLA] = []

    def rescale(self, image: object = None, *, observation: object = None) -> str | None:
        """An array, a PIL image, base64 or a data URL as base64 PNG, shrunk to fit and never stretched.

        `observation` is HUD's name for `image`.
        """
        image = observation if image is None else image
        if image is None:
            return None
        picture = _as_picture(image)
        if (self.agent_width, self.agent_height) != self._shown:  # somebody has set a new bound
            self._bound = (self.agent_width, self.agent_height)
        self._shown = self._size_to_show(picture.size)
        self.env_width, self.env_height = picture.size
        self.agent_width, self.agent_height = self._shown
        return png_base64(picture.resize(self._shown, Image.Resampling.LANCZOS))

    def _size_to_show(self, size: Size) -> Size:
        return fitted(size, self._bound)

    def preprocess(self, action: Any) -> Any:
        return action

    def convert(self, action: Any = None, *, data: Any = None) -> CLA:
        """The action as CLA, still in the model's pixels. `data` is HUD's name for `action`."""
        return parse_action(data if action is None else action)

    def json(self, action: CLA) -> dict[str, Any]:
        if not isinstance(action, CLAAction):
            raise BadInput(f"A {type(action).__name__} is not an action. Pass what convert() returns.")
        return action.model_dump()

    def postprocess_action(self, action: dict[str, Any]) -> dict[str, Any]:
        """A copy of the action in the screen's pixels."""
        scaled = dict(action)
        for name in self._scaled_fields:
            if action.get(name):
                scaled[name] = self._to_env(action[name])
        if action.get("path"):
            scaled["path"] = [self._to_env(point) for point in action["path"]]
        if action.get("region"):
            left, top, right, bottom = action["region"]
            corners = self._to_env({"x": left, "y": top}), self._to_env({"x": right, "y": bottom})
            scaled["region"] = [edge for corner in corners for edge in corner.values()]
        return scaled

    def adapt(self, action: Any) -> CLA:
        converted = self.convert(self.preprocess(action))
        fields = self.json(converted)
        check_on_screen(converted, (self.agent_width, self.agent_height))
        self.memory.append(converted)
        return parse_action(self.postprocess_action(fields))

    def adapt_list(self, actions: list[Any]) -> list[CLA]:
        if not isinstance(actions, list):
            raise BadInput(f"Expected a list of actions, not a {type(actions).__name__}. Use adapt for one.")
        return [self.adapt(action) for action in actions]

    def _to_env(self, point: Mapping[str, int]) -> dict[str, int]:
        try:
            return {
                "x": int(point["x"] * self.env_width / self.agent_width),
                "y": int(point["y"] * self.env_height / self.agent_height),
            }
        except OverflowError:
            raise BadInput("The distance is far larger than any screen. Use a smaller one.") from None


def fitted(size: Size, bound: Size, *, enlarge: bool = False) -> Size:
    """The largest size within `bound` with the shape of `size`, and no larger than it unless `enlarge`."""
    if min(bound) < 1:
        raise BadInput(f"A picture cannot fit in {bound[0]}x{bound[1]}. Use a size such as 1024x768.")
    scale = min(math.inf if enlarge else 1.0, bound[0] / size[0], bound[1] / size[1])
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


def check_on_screen(action: CLA, size: Size) -> None:
    width, height = size
    for point in points_of(action):
        if not (0 <= point.x < width and 0 <= point.y < height):
            raise BadInput(
                f"({point.x}, {point.y}) is off the screen, which is {width}x{height}. Use a point inside it."
            )
    if isinstance(action, ZoomAction):
        left, top, right, bottom = action.region
        if not (0 <= left < right <= width and 0 <= top < bottom <= height):
            raise BadInput(
                f"{action.region} is not a part of the screen, which is {width}x{height}. "
                "Give the left, top, right and bottom edges."
            )


def _as_picture(image: Any) -> Image.Image:
    if isinstance(image, str):
        return decode_image(image)
    try:
        picture: Image.Image = image if isinstance(image, Image.Image) else Image.fromarray(image)
    except (AttributeError, TypeError, ValueError, IndexError):
        raise BadInput(
            f"This {type(image).__name__} is not a picture. Pass a uint8 array, a PIL image or base64."
        ) from None
    if not picture.width or not picture.height:
        raise BadInput("The picture has no pixels. Take another screenshot.")
    return picture.convert("RGB")
