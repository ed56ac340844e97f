"""The keys that work from any program."""

from typing import Self

from pydantic import field_validator, model_validator

from pointsay.actions.keys import MODIFIERS, parse_chord
from pointsay.settings.section import Section


class HotkeySettings(Section):
    """On X11 an open menu gets these keys too, so the defaults are chords that menus ignore."""

    quick_bar: str = "ctrl+shift+f8"
    confirm: str = "ctrl+shift+f9"
    stop: str = "ctrl+shift+f12"

    @field_validator("quick_bar", "confirm", "stop")
    @classmethod
    def _is_a_chord(cls, chord: str) -> str:
        keys = parse_chord(chord)
        plain = [key for key in keys if key not in MODIFIERS]
        if len(plain) != 1:
            raise ValueError(f"{chord} needs exactly one key besides Ctrl, Alt, Shift and Win")
        if len(plain[0]) == 1 and set(keys) <= {"shift", *plain}:
            raise ValueError(f"{chord} is pressed in ordinary typing; add Ctrl or Alt")
        return "+".join(keys)

    @model_validator(mode="after")
    def _all_differ(self) -> Self:
        if len({frozenset(keys) for keys in self.chords().values()}) < 3:
            raise ValueError("the quick bar, confirm and stop each need a key of their own")
        return self

    def chords(self) -> dict[str, list[str]]:
        return {name: parse_chord(getattr(self, name)) for name in ("quick_bar", "confirm", "stop")}
