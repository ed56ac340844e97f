"""A step: what to do, in words. It has no coordinates until its descriptions have been looked for."""

import re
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
    "clear",
    "tick",
    "untick",
    "choose",
    "set",
    "select",  # the control decides: a box is ticked, an option chosen, anything else clicked
    "open",  # the same: a file is double-clicked, a program raised or launched, anything else clicked
    "select range",
    "menu",
    "press",
    "scroll",
    "scroll to",
    "drag",
    "switch to",
    "launch",
    "close",
    "go to",
    "wait",
    "wait for",
    "expect",
    "read",
    "save table",
]
Direction = Literal["up", "down", "left", "right"]

MASK = "••••••"
DEFAULT_NOTCHES = 3
MAX_NOTCHES = 500
MAX_PRESSES = 100

# Their targets are windows and programs, or need not show yet.
_NOT_LOOKED_FOR: frozenset[Verb] = frozenset(
    {"wait for", "expect", "scroll to", "switch to", "launch", "close", "go to"}
)
_PLAIN_MENU_ITEM = re.compile(r"(?:[A-Z][\w.…]*\w(?:\.\.\.|…)?|\{[^{}]+\})")


@dataclass(frozen=True)
class Step:
    verb: Verb
    target: str = ""  # a description; for a menu, what to right-click first
    destination: str = ""  # where a drag or a range of cells ends
    text: str = ""  # what to type, the value to set, a web address, or a table's file name
    secret: bool = False
    keys: tuple[str, ...] = ()  # the chord to press, or the keys to hold during a click, scroll or drag
    direction: Direction = "down"  # also the end that "scroll to" goes to, when it has no target
    count: int = 1  # notches to scroll, or times to press
    seconds: float = 0.0  # how long to wait, or the longest to wait for the target: 0 is the usual limit
    values: tuple[str, ...] = ()  # the options to choose, or the items of a menu path, without quotes
    gone: bool = False  # wait for, or expect, the target not to show
    expected: str | None = None  # what the target should say
    variable: str = ""  # where a reading is kept
    until: str = ""  # the description of what ends a scroll
    part: str = ""  # read only the word or number that follows this marker
    next_page: str = ""  # the description of what leads to a table's next page

    def __repr__(self) -> str:
        return f"Step({self.sentence()!r})"

    @property
    def descriptions(self) -> tuple[str, ...]:
        """What has to be found before the step can be previewed."""
        if self.verb in _NOT_LOOKED_FOR:
            return ()
        if self.verb == "menu":  # the rest of its path does not show yet
            return (self.target or quoted(self.values[0]),)
        return tuple(words for words in (self.target, self.destination) if words)

    def sentence(self) -> str:
        """The step as a person would type it, with secret text masked."""
        target, text = self.target, f'secret "{MASK}"' if self.secret else quoted(self.text)
        holding = _after(" with ", "+".join(self.keys), " held")
        values = " and ".join(map(quoted, self.values))
        match self.verb:
            case "type":
                return f"type {text}{_after(' into ', target)}"
            case "set":
                return f"set {target} to {text}"
            case "choose" | "select" if self.values:
                return f"{self.verb} {values}{_after(' in ', target)}"
            case "select range":
                return f"select {target} to {self.destination}"
            case "menu":
                path = [item if _PLAIN_MENU_ITEM.fullmatch(item) else quoted(item) for item in self.values]
                return _after("right-click ", target, " > ") + " > ".join(path)
            case "press":
                return f"press {'+'.join(self.keys)}" + (f" {self.count} times" if self.count > 1 else "")
            case "scroll":
                until = _after(" until ", self.until, " shows")
                return f"scroll {self.direction} {self.count}{_after(' in ', target)}{until}{holding}"
            case "scroll to":
                return f"scroll to {target or ('the top' if self.direction == 'up' else 'the bottom')}"
            case "drag":
                return f"drag {target} to {self.destination}{holding}"
            case "hover":
                return f"hover over {target}{holding}"
            case "go to":
                return f"go to {self.text}"
            case "wait":
                return f"wait {self.seconds:g}s"
            case "wait for" | "expect":
                return self._awaiting()
            case "read":
                what = f"the text after {quoted(self.part)}{_after(' in ', target)}" if self.part else target
                return f"read {what}{_after(' into {', self.variable, '}')}"
            case "save table":
                return f"save {target or 'the table'} as {text}{_after(', following ', self.next_page)}"
            case _:
                return f"{self.verb} {target}{holding}"

    def _awaiting(self) -> str:
        limit = f" up to {self.seconds:g}s" if self.seconds else ""
        says = "" if self.expected is None else f" to say {quoted(self.expected)}"
        if self.verb == "expect":
            return f"expect {self.target}{' to be gone' if self.gone else says}{limit.replace('up to', 'within')}"
        if self.gone:
            return f"wait{limit} until {self.target} is gone"
        return f"wait{limit} for {self.target}"


def quoted(text: str) -> str:
    return '"' + text.replace('"', '\\"') + '"'


def _after(opening: str, words: str, closing: str = "") -> str:
    return f"{opening}{words}{closing}" if words else ""
