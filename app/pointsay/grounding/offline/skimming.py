"""When the cells of a sheet cannot change an answer, and so need not be read."""

import re

from pointsay.grounding.result import Result
from pointsay.perception.elements import Role

_KINDS = {  # none of which is ever made of what lies directly in a cell
    "menu": Role.MENU_ITEM,
    "menu item": Role.MENU_ITEM,
    "tab": Role.TAB,
    "button": Role.BUTTON,
    "checkbox": Role.CHECKBOX,
    "dropdown": Role.DROPDOWN,
    "field": Role.FIELD,
}
_CONTROL = re.compile(rf"(?:the )?[\"'“‘]?(.+?)[\"'”’]? ({'|'.join(_KINDS)})")


def names_control(description: str) -> bool:
    """Whether it is only a label and a kind of control, as "the Format menu" is."""
    return bool(_CONTROL.fullmatch(description.casefold()))


def is_settled(description: str, result: Result) -> bool:
    """Whether what was found has that very label and kind. "Not there" and "which one?" need the whole screen."""
    named, target = _CONTROL.fullmatch(description.casefold()), result.target
    if not (named and target):
        return False
    return target.role is _KINDS[named[2]] and target.label.casefold().rstrip(".…:") == named[1].rstrip(".…:")
