"""What a caller can say about a grounding model. Whatever is left unsaid comes from the model's name."""

import dataclasses
import re
from typing import Any, Literal

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    SerializerFunctionWrapHandler,
    field_validator,
    model_serializer,
)

from pointsay.grounding.vision.dialects import PIXEL_SIZE, REVISION, UNKNOWN, Dialect, ask_for, dialect_for
from pointsay.grounding.vision.spaces import PIXELS, UNIT, Space
from pointsay.screen.images import MAX_PIXELS
from pointsay.settings.addresses import clean_address
from pointsay.settings.models import DEFAULT_TIMEOUT

_SPACES = {"pixels": PIXELS, "norm_0_1": UNIT, "norm_0_999": Space(999)}
_PAIR_PATTERN = r"\((\d+),\s*(\d+)\)"
_LIMITS = {name: getattr(UNKNOWN.resize, name) for name in ("min_pixels", "max_pixels", "factor")}
_RESIZE = {"enabled": True, **_LIMITS}
_MAX_FACTOR = 1024


class GrounderConfig(BaseModel):
    """A vision model on an OpenAI-compatible server.

    `resize` may hold any of enabled, min_pixels, max_pixels and factor. `zoom` asks a second time, on a crop
    round the first answer. `timeout` is the seconds allowed for one answer, retries included.
    """

    model_config = ConfigDict(hide_input_in_errors=True, validate_assignment=True)

    api_base: str
    model: str
    api_key: str = Field(default="EMPTY", repr=False)
    system_prompt: str = UNKNOWN.system
    output_format: Literal["pixels", "norm_0_1", "norm_0_999"] = "pixels"
    parser_regex: str = _PAIR_PATTERN
    resize: dict[str, Any] = Field(default_factory=_RESIZE.copy)
    zoom: bool = False
    timeout: float = Field(default=DEFAULT_TIMEOUT, gt=0)

    @field_validator("api_base", "model")
    @classmethod
    def _is_not_empty(cls, text: str) -> str:
        if not text.strip():
            raise ValueError("it cannot be empty")
        return text.strip()

    @field_validator("api_base")
    @classmethod
    def _is_an_address(cls, address: str) -> str:
        clean_address(address)
        return address

    @field_validator("api_key", mode="before")
    @classmethod
    def _none_is_no_key(cls, key: object) -> object:
        return "EMPTY" if key is None else key  # as os.getenv gives for an unset variable

    @field_validator("parser_regex")
    @classmethod
    def _captures_a_point(cls, pattern: str) -> str:
        try:
            groups = re.compile(pattern).groups
        except (re.error, RecursionError, OverflowError) as error:
            raise ValueError(f"it is not a regular expression: {error}") from None
        if groups < 2:
            raise ValueError("it must capture x and y, or the four edges of a box")
        return pattern

    @field_validator("resize")
    @classmethod
    def _merged(cls, given: dict[str, Any]) -> dict[str, Any]:
        resize = _RESIZE | given
        if resize.keys() != _RESIZE.keys():
            raise ValueError(f"its keys are {', '.join(_RESIZE)}")
        if not all(isinstance(resize[name], int | float) and 1 <= resize[name] < 2**63 for name in _LIMITS):
            raise ValueError(f"{', '.join(_LIMITS)} must be positive numbers")
        if resize["min_pixels"] > min(resize["max_pixels"], MAX_PIXELS) or resize["factor"] > _MAX_FACTOR:
            raise ValueError(f"min_pixels must be at most max_pixels, and factor at most {_MAX_FACTOR}")
        return resize | {name: int(resize[name]) for name in _LIMITS}

    @model_serializer(mode="wrap")
    def _leave_unsaid(self, dump: SerializerFunctionWrapHandler) -> Any:
        """Written out, the default format would come back as the caller's choice and overrule the name."""
        fields = dump(self)
        if "output_format" not in self.model_fields_set:
            fields.pop("output_format", None)
        return fields


def own_pattern(config: GrounderConfig) -> re.Pattern[str] | None:
    return None if config.parser_regex == _PAIR_PATTERN else re.compile(config.parser_regex)


def takes_calibration(config: GrounderConfig) -> bool:
    """A calibration holds for the prompt and parser that it was made with."""
    is_plain = config.system_prompt == UNKNOWN.system and not own_pattern(config)
    return is_plain and "output_format" not in config.model_fields_set


def dialect_of(config: GrounderConfig, revision: int = REVISION) -> Dialect:
    """The dialect that the model's name picks, with the caller's own choices laid over it."""
    dialect = dialect_for(config.model, revision)
    own_prompt: dict[str, Any] = {"question": "{}", "size_line": PIXEL_SIZE}
    if "output_format" in config.model_fields_set:
        space = _SPACES[config.output_format]
        dialect = dataclasses.replace(dialect, space=space, system=ask_for("(x, y)", space), **own_prompt)
    if config.system_prompt != UNKNOWN.system:
        dialect = dataclasses.replace(dialect, system=config.system_prompt, **own_prompt)
    limits = {name: config.resize[name] for name in _LIMITS if config.resize[name] != _LIMITS[name]}
    return dataclasses.replace(dialect, resize=dataclasses.replace(dialect.resize, **limits))
