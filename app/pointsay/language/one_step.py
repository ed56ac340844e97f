"""One sentence to one step, for the callers that do not use `parse_line` yet."""

import re
from collections.abc import Callable
from typing import cast

from pointsay.actions.cla import MAX_MILLISECONDS, MAX_TEXT
from pointsay.actions.keys import parse_chord
from pointsay.errors import BadInput
from pointsay.grounding.result import MAX_DESCRIPTION, checked_description
from pointsay.language.step import DEFAULT_NOTCHES, MAX_NOTCHES, MAX_PRESSES, Direction, Step, Verb
from pointsay.language.tokens import outside_quotes

WAIT_FOR_SECONDS = 30.0

_CLOSING_QUOTE = {'"': '"', "'": "'", "“": "”", "„": "“", "‘": "’", "«": "»"}
_SECONDS_IN = {"ms": 0.001, "milli": 0.001, "s": 1, "sec": 1, "second": 1, "m": 60, "min": 60, "minute": 60}


def parse_sentence(sentence: str) -> Step:
    if len(sentence) > MAX_TEXT + MAX_DESCRIPTION:
        raise BadInput(f"The sentence is longer than {MAX_TEXT:,} characters. Split it into smaller steps.")
    if step := _typing(sentence.strip()):
        return step
    words = checked_description(sentence)
    return next((step for form in _FORMS if (step := form(words))), Step("click", words))


def split_steps(line: str) -> list[str]:
    """The sentences of "File, then Save As". Quoted text is never split."""
    parts, start = [], 0
    for joint in outside_quotes(r"[,;] ?(?:and )?then ", line):
        parts.append(line[start : joint.start()])
        start = joint.end()
    return [*parts, line[start:]]


def _match(pattern: str, text: str) -> re.Match[str] | None:
    return re.fullmatch(pattern, text, re.IGNORECASE | re.DOTALL)


def _typing(sentence: str) -> Step | None:
    found = _match(rf"type\s+(secret\s+)?([{''.join(_CLOSING_QUOTE)}])(.*)", sentence)
    if not found:
        return None
    quote, rest = _CLOSING_QUOTE[found[2]], found[3]
    ends = list(re.finditer(rf"{quote}(?:\s+in(?:to)?\s+(?=\S)|\Z)", rest, re.IGNORECASE))
    if not ends:
        raise BadInput('Could not tell where the text ends. Write: type "Hello" into the Name field')
    # The text may hold quotes of its own, so it ends at the first place where those are paired.
    paired = (end for end in ends[:20] if rest[: end.start()].replace(f"\\{quote}", "").count(quote) % 2 == 0)
    unescaped = [end for end in ends if not rest.endswith("\\", 0, end.start())]
    end = next((end for end in paired if end in unescaped[:20]), (unescaped or ends)[0])
    text, target = rest[: end.start()].replace(f"\\{quote}", quote), rest[end.end() :]
    if len(text) > MAX_TEXT:
        raise BadInput(f"The text is longer than {MAX_TEXT:,} characters. Type it in parts.")
    return Step("type", target and checked_description(target), text=text, secret=bool(found[1]))


def _clicking(words: str) -> Step | None:
    found = _match(r"(?:(double|triple|right|middle|left)[- ]?)?click(?: on)?(?: (.*))?", words)
    if not found:
        return None
    kind = (found[1] or "left").lower()
    verb = "click" if kind == "left" else cast(Verb, f"{kind}-click")
    if not found[2]:
        raise BadInput(f'Say what to {verb}, as in "{verb} the Save button".')
    return Step(verb, found[2])


def _hovering(words: str) -> Step | None:
    found = _match(r"hover (?:over |on )?(.+)", words)
    return Step("hover", found[1]) if found else None


def _pressing(words: str) -> Step | None:
    found = _match(r"press (?:the (.+) key|(.+?))(?: (\d{1,9}) times)?", words)
    if not found:
        return None
    chord = found[1] or found[2]
    try:
        keys = parse_chord(chord)
    except BadInput:
        if found[2] and not re.search(r"\S ?\+", chord) and (" " in chord or chord[0] in _CLOSING_QUOTE):
            return Step("click", words.split(" ", 1)[1])  # press the Save button
        raise
    return Step("press", keys=tuple(keys), count=_count(found[3], 1, MAX_PRESSES, "Press a key"))


def _scrolling(words: str) -> Step | None:
    found = _match(
        r"scroll (up|down|left|right)(?: (?:by )?(-?\d{1,9})(?: times| notch(?:es)?)?)?(?: [io]n (.+))?",
        words,
    )
    if not found:
        return None
    count = _count(found[2], DEFAULT_NOTCHES, MAX_NOTCHES, "Scroll")
    return Step("scroll", found[3] or "", direction=cast(Direction, found[1].lower()), count=count)


def _dragging(words: str) -> Step | None:
    found = _match(r"drag (.+)", words)
    joints = outside_quotes(r"(?<!\bnext)(?<!\bclose) (?:on|in)?to ", found[1]) if found else []
    if not found or not joints:
        return None
    return Step("drag", found[1][: joints[-1].start()], found[1][joints[-1].end() :])


def _waiting(words: str) -> Step | None:
    units = "|".join(_SECONDS_IN)
    if found := _match(rf"wait (?:for )?(-?\d*[.,]?\d+) ?({units})(?:second)?s?|wait (-?\d*[.,]?\d+)", words):
        seconds = float((found[1] or found[3]).replace(",", ".")) * _SECONDS_IN[(found[2] or "s").lower()]
        if not 0 <= seconds * 1000 <= MAX_MILLISECONDS:
            raise BadInput('A wait lasts from 0 seconds to an hour, as in "wait 2s".')
        return Step("wait", seconds=seconds)
    found = _match(r"wait for (.+)", words)
    return Step("wait for", found[1], seconds=WAIT_FOR_SECONDS) if found else None


def _count(digits: str | None, default: int, most: int, what: str) -> int:
    count = default if digits is None else int(digits)
    if not 1 <= count <= most:
        raise BadInput(f"{what} from 1 to {most} times in one step.")
    return count


_FORMS: tuple[Callable[[str], Step | None], ...] = (
    _clicking,
    _hovering,
    _pressing,
    _scrolling,
    _dragging,
    _waiting,
)
