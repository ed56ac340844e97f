"""The fields of a form that fitted, as steps.

Besides the fields of `Step`, a form may give `times` to click, `shortcut` (a letter to press with the platform's
key), `then_press` or `then_shortcut` to follow the step, a `range` of cells, the `first` item of a menu path,
`where` the target is, and `several`, which says that the target is a list.
"""

import re
import sys
from dataclasses import replace
from typing import Any

from pointsay.actions.cla import MAX_MILLISECONDS, MAX_TEXT
from pointsay.errors import BadInput
from pointsay.grounding.result import checked_description
from pointsay.language import slots
from pointsay.language.step import DEFAULT_NOTCHES, MAX_NOTCHES, MAX_PRESSES, Step, Verb
from pointsay.language.table import Table, mentions_secret
from pointsay.language.tokens import Words, written

MAX_CLICKS = 20
CLICKS: tuple[Verb, ...] = ("click", "double-click", "triple-click", "right-click", "middle-click")

_STATES: tuple[Verb, ...] = ("tick", "untick", "clear", "set")
_SHORTCUT_KEY = "command" if sys.platform == "darwin" else "ctrl"


def built(verb: Verb, fields: dict[str, Any], parts: dict[str, Words], table: Table) -> tuple[Step, ...]:
    """`parts` has the words that each slot took."""
    times, target = fields.get("times", 1), parts.get("target", ())
    if not 1 <= times <= MAX_CLICKS:
        raise BadInput(f"Click from 1 to {MAX_CLICKS} times in one step.")
    step = checked_step(_step(verb, fields))
    if verb in ("type", "set") and "{" not in step.text and _is_secret_field(target, table):
        # A flow may not hold a secret, and may hold `type "…" into the PIN box`. There the field decides.
        plain_form = verb == "type" and slots.quoted(parts["text"], table) is not None
        step = replace(step, verb="type", secret=step.secret or not plain_form)
    steps = [step]
    if target and not step.values and (fields.get("several") or _names_several(verb, target, table)):
        steps = [replace(step, target=each) for each in _each(target, table)]
    if "where" in fields:
        steps = [replace(each, target=f"{each.target} {fields['where']}") for each in steps]
    if "then_press" in fields:
        steps.append(Step("press", keys=(fields["then_press"],)))
    if "then_shortcut" in fields:
        steps.append(Step("press", keys=(_SHORTCUT_KEY, fields["then_shortcut"])))
    return tuple(steps * times)


def _step(verb: Verb, fields: dict[str, Any]) -> Step:
    given = {name: value for name, value in fields.items() if name in Step.__dataclass_fields__}
    if verb == "scroll":
        given.setdefault("count", DEFAULT_NOTCHES)
    if "range" in fields:
        given["target"], given["destination"] = re.split("[:-]", fields["range"])
    if "shortcut" in fields:
        given["keys"] = (_SHORTCUT_KEY, fields["shortcut"])
    given["keys"] = tuple(given.get("keys", ()))
    if isinstance(given.get("values"), str):
        given["values"] = (given["values"],)
    if "first" in fields:
        given["values"] = (fields["first"], *given["values"])
    return Step(verb, **given)


def checked_step(step: Step) -> Step:
    if not all(value.strip() for value in step.values):
        raise BadInput('An option or a menu item cannot be empty. Write: choose "Germany" in Country')
    for words in (step.target, step.destination, step.until, step.next_page, *step.values):
        if words:
            checked_description(words)
    if len(step.text) > MAX_TEXT:
        raise BadInput(f"The text is longer than {MAX_TEXT:,} characters. Type it in parts.")
    what, most = ("Scroll", MAX_NOTCHES) if step.verb == "scroll" else ("Press a key", MAX_PRESSES)
    if not 1 <= step.count <= most:
        raise BadInput(f"{what} from 1 to {most} times in one step.")
    if not 0 <= step.seconds * 1000 <= MAX_MILLISECONDS:
        raise BadInput('A wait lasts from 0 seconds to an hour, as in "wait 2s".')
    return step


def _is_secret_field(target: Words, table: Table) -> bool:
    """As "the new password box" is, and "Token expiry" is not."""
    if len(target) == 1:
        return mentions_secret(target[0].text)
    ends = (table.end_of("secret", target, at) for at in range(len(target)))
    return any(
        end == len(target) or table.end_of("field", target, end) or table.end_of("relation", target, end)
        for end in ends
        if end
    )


def _names_several(verb: Verb, target: Words, table: Table) -> bool:
    """Whether "A and B" is two things, and not one label."""
    items = slots.listed(target, table)
    if len(items) == 1 or verb not in (*CLICKS, *_STATES, "select", "drag") or table.holds("between", target):
        return False
    if all(slots.quoted(item, table) is not None or slots.is_file(item) for item in items):
        return True
    kinds = [table.kind_of(item) for item in items]
    articles = [bool(table.end_of("article", item)) for item in items]
    if kinds[-1] and not kinds[0] and not articles[-1]:
        return False  # the Fill and Stroke box
    if verb not in _STATES and table.holds("relation", items[0]):
        return False  # Edit next to Smith, Jones and Co
    if slots.is_plain_list(target, table):
        return True
    if verb not in _STATES:
        return all(articles) and all(kinds) and not table.holds("relation", target)
    # Ticking one box twice does no harm, and ticking one of two does. So an "and" between like words is enough.
    is_aside = target[-len(items[-1]) - 1].key == "," and len(items[-1]) > 3
    return len({item[0].text[0].islower() for item in items}) == 1 and not is_aside


def _each(target: Words, table: Table) -> list[str]:
    """The things in a list. A place that follows only the last is the place of them all."""
    *others, last = slots.listed(target, table)
    places = (at for at in range(1, len(last) - 1) if table.end_of("place_relation", last, at))
    place = written(last[next(places, len(last)) :])
    if any(table.holds("place_relation", item[1:]) for item in others):
        place = ""
    return [
        " ".join(each.split()) for each in (*(f"{written(item)} {place}" for item in others), written(last))
    ]
