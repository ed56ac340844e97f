"""What has been learnt about each model by testing it, and the file that keeps it."""

import dataclasses
from dataclasses import dataclass
from pathlib import Path

from pydantic import PositiveInt, TypeAdapter, ValidationError

from pointsay import storage
from pointsay.errors import DamagedFile
from pointsay.grounding.vision.dialects import dialect_for
from pointsay.grounding.vision.sizing import ResizeRule
from pointsay.grounding.vision.spaces import Space
from pointsay.settings.addresses import clean_address

FORMAT_VERSION = 1
_GRID = 28  # the models that count pixels on a grid all use this one


@dataclass(frozen=True)
class Ceiling:
    """The most that a server has been seen to pass on without shrinking it."""

    long: PositiveInt
    short: PositiveInt
    pixels: PositiveInt


@dataclass(frozen=True)
class Calibration:
    """`space` is None for a model that cannot point. `error` is the median miss in the check, in pixels."""

    api_base: str
    model: str
    space: Space | None
    ceiling: Ceiling | None = None
    hits: int = 0
    targets: int = 0
    error: float | None = None
    revision: int = 1  # of the dialects; the model goes on being asked as it was in the test

    def applied_to(self, rule: ResizeRule) -> ResizeRule:
        if self.space and self.space.span is None:  # a server that rounds to the grid then changes nothing
            rule = dataclasses.replace(rule, on_grid=True, factor=max(rule.factor, _GRID))
        if not self.ceiling:
            return rule
        return dataclasses.replace(
            rule,
            min_pixels=min(rule.min_pixels, self.ceiling.pixels // 2),
            max_pixels=min(rule.max_pixels, self.ceiling.pixels),
            max_long=min(rule.max_long, self.ceiling.long),
            max_short=min(rule.max_short, self.ceiling.short),
        )

    @property
    def verdict(self) -> str:
        if self.space is None:
            how = f"its answers for {self.targets} plain targets did not match where they were"
            if self.error is not None:
                how = f"it hit {self.hits} of {self.targets} plain targets, typically {self.error:.0f} px off"
            return f"{self.model} cannot point: {how}. Choose a model that was trained to, such as Qwen3-VL."
        grade = "points well" if self.hits == self.targets else "points only roughly"
        sentences = [
            f"{self.model} {grade}: it hit {self.hits} of {self.targets} fresh targets, "
            f"typically {self.error:.1f} px from the centre.",
            f"It counts {self.space}.",
        ]
        if self.ceiling:
            sentences.append(
                "Its server shrinks or refuses large pictures, "
                f"so Pointsay sends at most {self.ceiling.long} px a side."
            )
        return " ".join(sentences)


_STORED = TypeAdapter(list[Calibration])


def calibrations_path() -> Path:
    return storage.config_dir() / "calibrations.json"


def load_calibration(api_base: str, model: str) -> Calibration | None:
    wanted = (clean_address(api_base), model)
    found = next((each for each in _load_all() if (each.api_base, each.model) == wanted), None)
    if found and found.space is None and found.revision < dialect_for(model).since:
        return None  # it failed when it was not asked in its own dialect
    return found


def save_calibration(calibration: Calibration) -> None:
    try:
        stored = _load_all()
    except DamagedFile:
        storage.set_aside(calibrations_path())
        stored = []
    others = [
        each for each in stored if (each.api_base, each.model) != (calibration.api_base, calibration.model)
    ]
    content = {"models": _STORED.dump_python([*others, calibration], mode="json")}
    storage.write_versioned(calibrations_path(), FORMAT_VERSION, content)


def _load_all() -> list[Calibration]:
    content = storage.read_versioned(calibrations_path(), FORMAT_VERSION) or {}
    try:
        stored = _STORED.validate_python(content.get("models", []))
    except ValidationError as error:
        raise storage.damaged(calibrations_path(), error.errors()[0]["msg"]) from None
    if any(each.space and (each.space.span == 0 or each.error is None) for each in stored):
        raise storage.damaged(calibrations_path(), "an entry is incomplete")
    return stored
