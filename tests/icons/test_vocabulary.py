import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pointsay.grounding.offline import parse_description
from pointsay.grounding.offline.matching.looks import affinity
from pointsay.perception.icons import vocabulary
from pointsay.perception.icons.concepts import DATA
from resources.icon_model.labels import common_concepts


def fit(phrase, label):
    """As a share of the best fit, which is how icons on one screen compare."""
    fits = affinity(parse_description(phrase).target.wording)
    return fits[vocabulary().labels.index(label)] / fits.max()


@pytest.mark.parametrize(
    ("phrase", "label"),
    [
        ("the floppy disk icon", "floppy disk"),
        ("save", "floppy disk"),
        ("3 dots", "three dots"),
        ("3 dots", "three vertical dots"),
        ("more options", "three vertical dots"),
        ("the little cog for settings", "gear"),
        ("setings", "gear"),
        ("open settings", "gear"),
        ("open file", "open folder"),
        ("the mail app", "envelope"),
        ("add to favorites", "star"),
        ("reload this document", "circular arrow"),
        ("close", "cross"),
        ("+", "plus"),
        ("like", "thumbs up"),
        ("the one that looks like a bell", "bell"),
    ],
)
def test_an_icon_is_named_by_look_or_by_function(phrase, label):
    assert fit(phrase, label) > 0.75


@pytest.mark.parametrize(
    ("phrase", "label"),
    [
        ("zoom out", "magnifying glass with a plus"),
        ("thumbs down", "thumbs up"),
        ("left arrow", "right arrow"),
        ("the one that looks like a bell", "thumbs up"),
        ("reload this document", "page"),
        ("print", "floppy disk"),
        ("open settings", "open folder"),
    ],
)
def test_a_near_miss_does_not_name_it(phrase, label):
    assert fit(phrase, label) < 0.3


def test_a_letter_may_mean_either_of_two_icons():
    assert {vocabulary().labels[each] for each in affinity("X").argsort()[-2:]} == {"cross", "x logo"}


def test_a_fuller_match_outranks_a_partial_one():
    assert fit("new folder", "folder with a plus") > 2 * fit("new folder", "folder")


def test_words_that_name_no_icon_fit_nothing():
    assert affinity("quarterly zygote").max() < 0.1


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text(max_size=40))
def test_any_text_scores_from_zero_to_one(phrase):
    scores = affinity(phrase)
    assert scores.min() >= 0 and scores.max() <= 1


def test_the_shipped_files_follow_the_concept_table_and_are_small():
    concepts = common_concepts()
    assert vocabulary().labels[: len(concepts)] == tuple(concept.label for concept in concepts)
    assert {phrase for concept in concepts for phrase in concept.phrases} <= set(vocabulary().phrases)
    assert sum(path.stat().st_size for path in DATA.iterdir()) < 5_000_000
