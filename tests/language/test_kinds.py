import re
from pathlib import Path
from typing import get_args

import pytest

from pointsay.language import kinds
from pointsay.language.parser import parse_line
from pointsay.language.refusals import reason
from pointsay.language.step import Step, Verb
from pointsay.language.table import tables


def test_every_verb_is_of_one_kind():
    assert sorted(verb for kind in kinds.KINDS for verb in kind.verbs) == sorted(get_args(Verb))


@pytest.mark.parametrize("kind", kinds.KINDS, ids=lambda kind: kind.title)
def test_the_forms_of_a_kind_are_steps_of_that_kind(kind):
    for form in kind.forms:
        (clause,) = parse_line(form)
        assert [kinds.kind_of(step) for step in clause.steps] == [kind]
        assert form in kinds.help_text()
    assert (kind.example, kind.help) in kinds.examples()


@pytest.mark.parametrize("line", kinds.SEQUENCES)
def test_the_examples_of_several_steps_are_several(line):
    assert sum(len(clause.steps) for clause in parse_line(line)) > 1


def test_the_guide_has_the_table_of_kinds():
    guide = (Path(__file__).parents[2] / "docs" / "guide.md").read_text(encoding="utf-8")
    assert kinds.guide_table() in guide


@pytest.mark.parametrize(
    ("step", "words"),
    [
        (Step("choose", "Country", values=("Germany",)), "Choose Germany in Country"),
        (Step("choose", values=("A", "B", "C")), "Choose A, B and C"),
        (Step("menu", "a.txt", values=("Open With", "Vim")), "Right-click a.txt and choose Open With > Vim"),
        (Step("type", "the PIN box", text="1234"), 'Type secret "••••••" into the PIN box'),
        (Step("wait for", "Loading", gone=True), "Wait until Loading is gone"),
    ],
)
def test_a_step_says_what_was_understood(step, words):
    assert kinds.understood(step) == words


def test_every_form_of_every_table_does_something_known():
    own = {"step", "place", "remark", "description", "label", "refuse"}
    for table in tables():
        for form in (*table.forms, *table.continuations, *table.leftovers):
            assert form.do in own | set(get_args(Verb))
            assert form.do != "refuse" or re.search(r"\w", reason(form.given["why"]))
