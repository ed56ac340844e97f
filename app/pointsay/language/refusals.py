"""Why a sentence is refused, and what to say instead. None quotes the sentence, which may hold a secret."""

from pointsay.language.kinds import KINDS

_IF_LABEL = "If the words are a label on the screen, put them in quotes."
_REASONS = {
    "negation": f"That says what not to do. Say what to do, or leave the step out. {_IF_LABEL}",
    "question": "That is a question, not a step. To check something, write: expect Saved, or: read the Total. "
    f"{_IF_LABEL}",
    "looking": "That asks only to look, and a step would click. Use pointsay locate, or write: hover over the "
    "trash icon",
    "condition": "Conditions and repeats work in flows, at the start of a step: if Accept shows, click Accept. "
    f"Elsewhere write: wait for Accept, then click Accept. {_IF_LABEL}",
    "choice": f"That leaves open which is meant. Name each one: tick Email, Post and SMS. {_IF_LABEL}",
    "task": 'That is a goal, not a step. Say its steps, as in: type "Ada" into Name, then click Save. '
    f"Or give it to a model as a task. {_IF_LABEL}",
    "second": "That holds a second action, which is not understood. Give each its own step: click Save, then "
    f"click Close. {_IF_LABEL}",
    "value": 'That holds a value, which a click would drop. Write: type "Ada" into Name, or: set Country to "Sweden"',
    "quotes": 'Could not tell where the text ends. Put it in quotes: type "Hello" into the Name field',
    "place": "That step cannot be aimed at a place. Go there first: switch to Firefox, then press ctrl+t",
    "caret": 'Typing into a field replaces its text. To add to it, write: click Notes, then press end, then type "x"',
    "held": "Keys can be held only for a click, a drag or a scroll. Write: ctrl-click report.txt",
    "holding": "A button cannot be held down by itself. Write: click Save, or: drag report.txt to Invoices",
    "count": "That holds a count, which would be dropped. Write: click Next 3 times, or say the step again.",
    "target": 'Say what to click, as in "click the Save button".',
    "pronoun": 'Could not tell what "it" is. Name it, as in "click the Save button".',
    "state": 'That cannot be checked. Write: expect Saved, expect Error to be gone, or: expect the Total to say "42"',
    "involved": "The sentence has too many parts. Split it into shorter steps.",
}


def reason(why: str) -> str:
    """`why` is a reason above, or the verb of a kind of step whose form was missed."""
    if why in _REASONS:
        return _REASONS[why]
    kind = next(kind for kind in KINDS if why in kind.verbs)
    forms = "; ".join(kind.forms)
    return f'Could not take that as a step. The nearest forms are: {forms}. To click, begin with "click".'
