"""People's ways of saying a step, each with the plain forms that it comes to."""

import contextlib
import json
import random
import sys
from pathlib import Path

import pytest

from pointsay.errors import BadInput
from pointsay.language import kinds
from pointsay.language.forms import FormReader
from pointsay.language.parser import parse_line
from pointsay.language.patterns import Effort
from pointsay.language.table import tables
from pointsay.language.tokens import tokenize

RESOURCES = Path(__file__).parents[2] / "resources"
SETS = [RESOURCES / name / "cases.jsonl" for name in ("corpus", "devset", "heldout")]
SHORTCUT = "command" if sys.platform == "darwin" else "ctrl"


def rows(name):
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines if line and not line.startswith("#")]


def steps_of(line):
    return [step for clause in parse_line(line) for step in clause.steps]


@pytest.mark.parametrize(("said", "plain"), rows("wordings.tsv"))
def test_a_wording_comes_to_its_plain_forms(said, plain):
    steps = steps_of(said)
    assert " ; ".join(step.sentence() for step in steps) == plain.replace("SHORTCUT", SHORTCUT)
    assert all(step.secret or steps_of(step.sentence()) == [step] for step in steps)


@pytest.mark.parametrize(("said", "cause"), rows("refusals.tsv"))
def test_what_cannot_be_taken_whole_is_refused(said, cause):
    with pytest.raises(BadInput, match=cause):
        parse_line(said)


@pytest.mark.parametrize(
    "description",
    [
        "the blue Save button",
        "Add next to Customers",
        "Find and Replace",
        "Save and close",
        "the button that saves and closes",
        "the icon between Cut and Paste",
        "sort ascending",
        "Close button",
        "close the notes.txt tab",
        "close this popup with the x",
        "Clear filters button",
        "Open in new tab",
        "Go to line",
        "switch to the Sales tab",
        "Set as default",
        "Start date",
        "Check for updates",
        "Input field for the date in the form",
        "Enter your email",
        "No. of packages field",
        "Forgot password?",
        "Re: Lunch on Thursday",
        "Next >",
        "where it says English",
        "I've read it twice, hit Send",
        "It is too faint. Make it bold with the B button",
        "Active users tab",
        "Pulse tab",
        "Tape measure icon",
        "Clique members",
        "Sur la Table link",
        "输入框",
    ],
)
def test_a_description_is_one_click_on_all_its_words(description):
    assert [(step.verb, step.target) for step in steps_of(description)] == [("click", description)]


def test_the_descriptions_of_the_screen_sets_are_still_taken():
    lines = [line for path in SETS for line in path.read_text("utf-8").splitlines()]
    descriptions = {json.loads(line)["instruction"] for line in lines}
    refused, split = [], []
    for description in sorted(descriptions):
        try:
            if len(steps_of(description)) > 1:
                split.append(description)
        except BadInput:
            refused.append(description)
    assert len(descriptions) > 1000
    # Some of them are questions, and some do ask for two things.
    assert len(refused) <= len(descriptions) / 100, refused
    assert len(split) <= len(descriptions) / 200, split

    english = [tokenize(description) for description in descriptions if description.isascii()]
    for table in tables()[1:]:
        assert [words for words in english if FormReader(table, Effort()).read(table.prepared(words))] == []


@pytest.mark.parametrize(
    ("said", "label"),
    [
        ("Save and close", "Save and close"),
        ("Select all", "Select all"),
        ("please select all.", "select all"),
        ("Check spelling", "Check spelling"),
        ("Clear formatting", "Clear formatting"),
        ("Copy", "Copy"),
        ("Sort by: Newest", "Sort by: Newest"),
        ("click Save and close window", "Save and close window"),
        ("Seleziona tutto", "Seleziona tutto"),
        ("click Smith, Jones and Co", "Smith, Jones and Co"),
        ("click Save", ""),
        ("tick Newsletter", ""),
        ('choose "Large" in Size', ""),
        ("clear {field}", ""),
    ],
)
def test_words_that_may_be_a_label_say_so(said, label):
    (clause,) = parse_line(said)
    assert clause.label == label


def test_clauses_keep_their_words():
    clauses = parse_line('File, then  Save As; then type "a, then b" and press enter')
    assert [clause.words for clause in clauses] == ["File", "Save As", 'type "a, then b"', "press enter"]


def test_lines_of_a_pasted_list_are_steps():
    assert [step.verb for step in steps_of("1. Click New\n2. Tick Draft\n3) press enter")] == [
        "click",
        "tick",
        "press",
    ]


def test_a_refusal_says_what_was_understood_but_not_what_was_to_be_typed():
    with pytest.raises(BadInput, match=r'Understood: Click New; Type "…" into Code\. But not') as refused:
        parse_line('click New, then type "s3cr3t" into Code, then log in as clerk')
    assert "s3cr3t" not in str(refused.value)


@pytest.mark.parametrize(
    "said",
    [
        'type secret "hunter2',
        "my password is hunter2",
        "password hunter2",
        "enter the password hunter2",
        "log in with hunter2",
        "click Password, then hunter2, then do not click Save",
        "click the PIN box and press ctrl+hunter2",
        'type "hunter2" into the Password field if it is empty',
    ],
)
def test_a_refusal_never_quotes_a_secret(said):
    with pytest.raises(BadInput) as refused:
        parse_line(said)
    assert "hunter2" not in str(refused.value)


@pytest.mark.parametrize(
    "said",
    [
        "put hunter2 in the password field",
        "Password: hunter2",
        'set NewPassword to "hunter2"',
        "type secret hunter2",
        "click the PIN box and enter hunter2",
        "click Password, then type hunter2",
        "Gib hunter2 in das Feld Passwort ein",
    ],
)
def test_text_for_a_secret_field_is_a_secret(said):
    clauses = parse_line(said)
    step = clauses[-1].steps[-1]
    assert (step.verb, step.text, step.secret) == ("type", "hunter2", True)
    assert "hunter2" not in repr(clauses)


@pytest.mark.parametrize("opening", ["", "type ", "click ", "set ", "in ", "tick ", "wait for "])
@pytest.mark.parametrize(
    "piece", ["a in ", "a, ", "click a and ", "please ", "a to ", '" ', "' ", "{", "a > ", "を"]
)
def test_no_line_within_the_limits_keeps_the_parser_busy(opening, piece, monkeypatch):
    """Work is counted, not timed: the count raises, and nothing else may go wrong."""
    monkeypatch.setattr("pointsay.language.patterns.MAX_EFFORT", 10_000)
    for times in (160, 100_000 // len(piece)):
        try:
            assert parse_line(opening + piece * times + "a")
        except BadInput as refused:
            assert len(str(refused)) < 1000


def test_a_long_line_of_real_steps_is_within_the_limits():
    line = ", ".join(f"set Field {number} to value {number}" for number in range(40))
    assert len(steps_of(line)) == 40
    assert steps_of('type "' + "many words, then more. " * 4000 + '" into Notes')[0].target == "Notes"


def test_any_mixture_of_words_gives_steps_or_a_refusal():
    said = [line for line, _ in (*rows("wordings.tsv"), *rows("refusals.tsv"))]
    chance = random.Random(1)
    for _ in range(400):
        first, second = (chance.choice(said).split() for _ in range(2))
        line = " ".join(first[: chance.randint(1, len(first))] + second[chance.randrange(len(second)) :])
        with contextlib.suppress(BadInput):
            assert all(kinds.understood(step) for step in steps_of(line)), line
