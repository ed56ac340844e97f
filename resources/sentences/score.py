"""Scores the step parser.

    python resources/sentences/score.py              # fresh.tsv: sentences, each with the action that was meant
    python resources/sentences/score.py FILE...      # descriptions of things to click: .jsonl cases, or one a line

In fresh.tsv an action is `verb[+held key][=value][@words of the target]`, several are joined by ` ; `, and `refuse`
says that no step should come of the sentence. Use it to measure, and develop on other sentences.
"""

import json
import sys
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from pointsay.errors import BadInput
from pointsay.language.parser import parse_line
from pointsay.language.step import Step

# What else does as the verb that was meant, because the control on screen decides or the result is the same.
ALSO = {
    "click": {"select", "open"},
    "type": {"set"},
    "set": {"type", "choose", "select"},
    "choose": {"select", "set"},
    "tick": {"select"},
    "open": {"click", "launch"},
    "launch": {"open"},
    "switch to": {"open"},
}
SHORT = {"double": "double-click", "right": "right-click", "middle": "middle-click", "triple": "triple-click"}


class Action(NamedTuple):
    verb: str
    value: str = ""
    target: str = ""


def meant_actions(meant: str) -> list[Action]:
    actions = []
    for each in meant.split(" ; "):
        # An address may hold an @ too, but then a target follows it.
        said, _, target = each.rpartition("@") if "@" in each else (each, "", "")
        verb, _, value = said.partition("=")
        actions += as_clicks(Action(SHORT.get(verb, verb), value, target))
    return actions


def taken_actions(step: Step) -> list[Action]:
    verb, value, target = str(step.verb), step.text or step.expected or ",".join(step.values), step.target
    if verb == "press":
        chord = "+".join(step.keys).replace("escape", "esc").replace("command", "ctrl")
        return [Action(verb, chord)] * step.count
    if step.until:
        verb, target = "scroll to", step.until
    elif verb == "scroll" or (verb == "scroll to" and not target):
        value = step.direction
    elif step.gone:
        verb = "wait gone" if verb == "wait for" else "expect gone"
    return as_clicks(Action("+".join((verb, *step.keys)), value, target))


def as_clicks(action: Action) -> list[Action]:
    """A menu path is as good as a click on each of its items."""
    if action.verb != "menu":
        return [action]
    opening = [Action("right-click", "", action.target)] if action.target else []
    return opening + [Action("click", "", item) for item in action.value.split(",")]


def agrees(meant: Action, taken: Action) -> bool:
    if taken.verb not in {meant.verb, *ALSO.get(meant.verb, ())} or taken.value != meant.value:
        return False
    return meant.target.casefold() in taken.target.casefold() and bool(meant.target) == bool(taken.target)


def outcome(sentence: str, meant: str) -> str:
    try:
        taken = [
            each for clause in parse_line(sentence) for step in clause.steps for each in taken_actions(step)
        ]
    except BadInput:
        return "rightly refused" if meant == "refuse" else "refused"
    wanted = meant_actions(meant)
    same = len(wanted) == len(taken) and all(map(agrees, wanted, taken))
    return "understood" if same else "taken for another action"


def description_outcome(description: str) -> str:
    try:
        steps = [step for clause in parse_line(description) for step in clause.steps]
    except BadInput:
        return "refused"
    return "one step" if len(steps) == 1 else "several steps"


def descriptions(path: Path) -> list[str]:
    lines = path.read_text(encoding="utf-8").splitlines()
    return [json.loads(line)["instruction"] for line in lines] if path.suffix == ".jsonl" else lines


def main(paths: list[str]) -> None:
    if paths:
        unique = {each for path in paths for each in descriptions(Path(path))}
        outcomes = Counter(map(description_outcome, unique))
    else:
        lines = Path(__file__).with_name("fresh.tsv").read_text(encoding="utf-8").splitlines()[1:]
        outcomes = Counter(outcome(*line.split("\t")) for line in lines)
    for name, count in outcomes.most_common():
        print(f"{name}: {count} of {outcomes.total()} ({count / outcomes.total():.1%})")


if __name__ == "__main__":
    main(sys.argv[1:])
