import string
import typing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pointsay.actions import CLAKey
from pointsay.actions.keys import KEYS, key_name, parse_chord
from pointsay.errors import BadInput


def test_there_are_188_keys_and_each_is_its_own_name():
    assert len(KEYS) == 188
    assert (typing.get_origin(CLAKey), set(typing.get_args(CLAKey))) == (typing.Literal, KEYS)
    assert KEYS.isdisjoint(string.ascii_uppercase)
    assert {key: key_name(key) for key in KEYS} == {key: key for key in KEYS}


@pytest.mark.parametrize(
    ("spelling", "key"),
    [
        ("Return", "enter"),
        ("CONTROL", "ctrl"),
        ("CMD", "win"),
        ("META", "win"),
        ("Super_L", "win"),
        ("Page_Down", "pagedown"),
        ("ArrowUp", "up"),
        ("KP_0", "num0"),
        ("minus", "-"),
        ("_", "_"),
        ("A", "a"),
    ],
)
def test_other_spellings(spelling, key):
    assert key_name(spelling) == key


def test_an_unknown_key_gets_a_suggestion():
    with pytest.raises(BadInput, match="Did you mean 'enter'"):
        key_name("entr")


@pytest.mark.parametrize(
    ("chord", "keys"),
    [
        ("Ctrl + Shift + S", ["ctrl", "shift", "s"]),
        ("ctrl++", ["ctrl", "+"]),
        ("+", ["+"]),
        ("ctrl+page down", ["ctrl", "pagedown"]),
        (" ", [" "]),
    ],
)
def test_chords(chord, keys):
    assert parse_chord(chord) == keys


@pytest.mark.parametrize(
    "chord", ["", "ctrl+", "+s", "ctrl++s", "ctrl+nothing", "x" * 100_000], ids=lambda c: c[:12]
)
def test_what_is_not_a_chord(chord):
    with pytest.raises(BadInput) as caught:
        parse_chord(chord)
    assert len(str(caught.value)) < 200


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(st.sampled_from(sorted(key for key in KEYS if key.strip())), min_size=1, max_size=4))
def test_any_keys_joined_by_plus_come_back(keys):
    assert parse_chord("+".join(keys)) == keys
