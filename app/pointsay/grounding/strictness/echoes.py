"""A status bar or a title repeats the name of what is selected, and is no rival to it."""

from dataclasses import replace

from pointsay.grounding.result import Candidate, Result
from pointsay.grounding.screen_text import element_of
from pointsay.grounding.strictness.labels import Wanted
from pointsay.perception.elements import Reading, Role

_BARS = (Role.STATUS_BAR, Role.TITLE_BAR)
_FOOT_LINES = 2.5  # of text, above a window's lower edge


def without_echoes(wanted: Wanted, result: Result, reading: Reading) -> Result:
    """An ambiguous result is settled if all its choices but one only report on that one."""

    def is_echo(candidate: Candidate) -> bool:
        element = element_of(candidate, reading)
        if element is None or element.role not in (Role.TEXT, *_BARS):
            return False
        if any(each.role in _BARS for each in (element, *element.ancestors)):
            return True
        window, reach = element.window, _FOOT_LINES * reading.text_height
        says_more = len(element.text) > len(wanted.description) + 3
        return bool(window and window.box.bottom - element.box.centre.y < reach and says_more)

    left = [each for each in result.choices if not is_echo(each)]
    is_settled = len(left) == 1 < len(result.choices) and not wanted.words & {"status", "title"}
    return replace(result, status="found", candidates=tuple(left)) if is_settled else result
