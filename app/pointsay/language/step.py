"""A step: what to do, in words. It has no coordinates until its descriptions have been looked for."""

from dataclasses import dataclass
from typing import Literal

Verb = Literal[
    "click",
    "double-click",
    "triple-click",
    "right-click",
    "middle-click",
    "hover",
    "type",
    "press",
    "scroll",
    "drag",
    "wait",
    "wait for",
]
Direction = Literal["up", "down", "left", "right"]

MASK = "••••••"
DEFAULT_NOTCHES = 3


@dataclass(frozen=True)
class Step:
    verb: Verb
    target: str = ""
    destination: str = ""  # where a drag ends
    text: str = ""
    secret: bool = False
    keys: tuple[str, ...] = ()  # the chord to press, or the keys to hold during a click, scroll or drag
    direction: Direction = "down"
    count: int = 1  # notches to scroll, or times to press
    seconds: float = 0.0  # how long to wait, or the longest to wait for the target

    def __repr__(self) -> str:
        return f"Step({self.sentence()!r})"

    @property
    def descriptions(self) -> tuple[str, ...]:
        """What has to be found before the step can be previewed."""
        if self.verb == "wait for":
            return ()
        return tuple(words for words in (self.target, self.destination) if words)

    def sentence(self) -> str:
        """The step as a person would type it, with secret text masked."""
        match self.verb:
            case "type":
                text = f'secret "{MASK}"' if self.secret else _quoted(self.text)
                return f"type {text} into {self.target}" if self.target else f"type {text}"
            case "press":
                return f"press {'+'.join(self.keys)}" + (f" {self.count} times" if self.count > 1 else "")
            case "scroll":
                return f"scroll {self.direction} {self.count}" + (f" in {self.target}" if self.target else "")
            case "drag":
                return f"drag {self.target} to {self.destination}"
            case "wait":
                return f"wait {self.seconds:g}s"
            case "hover":
                return f"hover over {self.target}"
            case _:
                return f"{self.verb} {self.target}"


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '\\"') + '"'
