"""The slots that hold keys. Each reader gives the keys' names, or None if the words are not such keys."""

import difflib
import re
from collections.abc import Callable
from contextlib import suppress

from pointsay.actions.keys import MODIFIERS, find_key, parse_chord
from pointsay.errors import BadInput
from pointsay.language.table import Table
from pointsay.language.tokens import Words, written

Keys = tuple[str, ...]

_MOST_WORDS = 12
_UNLIKE_LABELS = ("enter", "esc", "escape", "tab", "space", "backspace", "pageup", "pagedown")
_ARROW_OR_FUNCTION = re.compile(r"up|down|left|right|f\d+")


def _keys(words: Words, table: Table) -> Keys | None:
    """A key or a chord: ctrl+s, Ctrl-S, control and S, Windows key + R."""
    if len(words) > _MOST_WORDS:
        return None
    if len(words) > 2:
        words = tuple(token for token in words[:-1] if not table.end_of("key", (token,))) + words[-1:]
    text = written(words) if (content := words[0].content) is None or len(words) > 1 else content
    if all(find_key(name) for name in re.split(r"\s*\+\s*", text) if name):
        with suppress(BadInput):
            return tuple(parse_chord(text))
    said = (token.text for token in words if not table.end_of("and", (token,)))
    names = [name for each in said for name in re.split(r"(?<=\w)-", each)]
    held: list[str] = []
    while len(names) > 1 and (modifier := find_key(names[0]) or "") in MODIFIERS:
        held.append(modifier)
        del names[0]
    last = find_key(" ".join(names))
    return (*held, last) if held and last else None


def _key(words: Words, table: Table) -> Keys | None:
    """The same, but "Next" and "Print" are buttons, though keys have those names too."""
    keys = _keys(words, table)
    if keys and table.end_of("label_and_key", words) == len(words) and (written(words),) != keys:
        return None
    return keys if words[0].key or _sure_key(words, table) else None


def _sure_key(words: Words, table: Table) -> Keys | None:
    """A chord, or a key that buttons are seldom named after."""
    keys = _keys(words, table)
    if not keys or table.end_of("label_and_key", words) == len(words):
        return None
    is_chord = len(keys) > 1 and keys[0] in MODIFIERS
    return keys if is_chord or keys[0] in _UNLIKE_LABELS or _ARROW_OR_FUNCTION.fullmatch(keys[0]) else None


def _typing_key(words: Words, table: Table) -> Keys | None:
    keys = _keys(words, table)
    return keys if keys in (("enter",), ("tab",)) and words[0].key else None


def _chord(words: Words, table: Table) -> Keys | None:
    keys = _keys(words, table) if "+" in written(words) else None
    return keys if keys and len(keys) > 1 and keys[0] in MODIFIERS else None


def _held(words: Words, table: Table) -> Keys | None:
    keys = _keys(words, table)
    return keys if keys and MODIFIERS.issuperset(keys) else None


def _misspelt_keys(words: Words, table: Table) -> str | None:
    """Words that were meant for keys, such as ctrl+entr or escpe. This one gives them as written."""
    text = written(words)
    near = len(text) < 12 and text.islower() and difflib.get_close_matches(text, _UNLIKE_LABELS, cutoff=0.87)
    return text if near or (words[0].key and re.search(r"\S ?\+", text)) else None


READERS: dict[str, Callable[[Words, Table], object]] = {
    "keys": _keys,
    "key": _key,
    "sure_key": _sure_key,
    "typing_key": _typing_key,
    "chord": _chord,
    "held": _held,
    "misspelt_keys": _misspelt_keys,
}
