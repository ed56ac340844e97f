"""The English words that give a description its structure, as opposed to naming something."""

from enum import Enum, auto
from typing import Any

from pointsay.grounding.offline.parsing import nouns
from pointsay.grounding.offline.words.text import stem
from pointsay.perception.elements import State


class Part(Enum):
    """The part that a word plays."""

    NAME = auto()
    FILLER = auto()
    ARTICLE = auto()
    NOUN = auto()
    COLOUR = auto()
    ORDINAL = auto()
    PLACE = auto()
    SIZE = auto()
    STATE = auto()
    SAYS = auto()
    VERB = auto()
    TIE = auto()
    RELATION = auto()
    PURPOSE = auto()
    BREAK = auto()


MODIFIERS = (Part.COLOUR, Part.ORDINAL, Part.PLACE, Part.SIZE, Part.STATE)
EMPTY = (Part.FILLER, Part.ARTICLE, Part.SAYS)
CLAUSE_OPENERS = (Part.VERB, Part.TIE, Part.RELATION, Part.PURPOSE, Part.BREAK)


class Relation(Enum):
    """The values are what the preview says."""

    NEAR = "next to"
    LEFT = "left of"
    RIGHT = "right of"
    ABOVE = "above"
    BELOW = "under"
    AFTER = "after"
    BEFORE = "before"
    BETWEEN = "between"
    IN = "in"
    WITH = "with"
    NOT = "not"


def _listed(text: str) -> list[str]:
    return text.split(", ")


def _sides(side: str) -> str:
    heads = ("to the", "on the", "at the", "on", "to", "just", "directly", "immediately")
    tails = (f"{side} of", f"{side} side of", f"{side} hand side of")
    return ", ".join([*tails, *(f"{head} {tail}" for head in heads for tail in tails)])


MEANS = _listed(
    "using, via, by clicking, by clicking on, by pressing, by selecting, by tapping, by choosing, "
    "by opening, by ticking, by checking, by toggling, by double clicking"
)
"""What follows one of these is the thing to click, and the rest of the sentence says why."""

_TABLE: dict[Part, dict[Any, str]] = {
    Part.FILLER: {
        None: "please, pls, plz, kindly, thanks, thank you, just, now, can you, could you, would you, i, im, "
        "will you, i want to, i want, i wanna, i need to, i need, id like to, id like, i would like to, "
        "i would like, want to, need to, let me, lets, help me, how do i, how can i, where do i, where can i, "
        "can i, we, you, me, it, them, is, are, was, be, been, am, located, situated, "
        "positioned, placed, found, shown, displayed, visible, appears, sits, very, directly, immediately, "
        "side, hand, corner, edge, end, thing, thingy, one, ones, there, here, looks like, look like, "
        "that looks like, which looks like, on its own, by itself, "
        "looking, shaped like, shaped, resembling, coloured, colored, should, will, would, can, do, does, "
        "has, have, currently, really, again, also, somewhere, um, hey, go ahead and, try to, pointing, "
        "facing, what, how, some, any, clickable, rectangular, rounded, most, think, maybe, or, a bit, a sec, for me, "
        "real quick, as well, instead"
    },
    Part.ARTICLE: {None: "the, teh, a, an, this, these, those, my, our, your, its, their, his, her"},
    Part.NOUN: nouns.NAMES,
    Part.COLOUR: {
        colour: ", ".join(
            f"{shade}{name}"
            for name in _listed(names)
            for shade in ("", "light ", "dark ", "bright ", "pale ")
        )
        for colour, names in {
            "black": "black",
            "white": "white",
            "grey": "grey, gray, silver",
            "red": "red, crimson, maroon",
            "orange": "orange, amber",
            "yellow": "yellow, gold, golden",
            "green": "green, lime",
            "teal": "teal, cyan, turquoise",
            "blue": "blue, navy",
            "purple": "purple, violet, indigo, lilac",
            "pink": "pink, magenta",
            "brown": "brown, beige",
        }.items()
    },
    Part.ORDINAL: {
        **{
            number: f"{word}, {number}{ {1: 'st', 2: 'nd', 3: 'rd'}.get(number, 'th') }"
            for number, word in enumerate(
                _listed("first, second, third, fourth, fifth, sixth, seventh, eighth, ninth, tenth"), start=1
            )
        },
        11: "eleventh, 11th",
        12: "twelfth, 12th",
        -1: "last, final",
        -2: "second last, second to last, 2nd last, next to last, last but one, penultimate",
        -3: "third last, third to last",
    },
    Part.PLACE: {
        (-1, None): "left, leftmost, far left, furthest left, lefthand",
        (1, None): "right, rightmost, far right, furthest right, righthand",
        (None, -1): "top, upper, topmost, uppermost, up top",
        (None, 1): "bottom, lower, bottommost, lowest, foot",
        (0, 0): "middle, centre, center, central",
    },
    Part.SIZE: {1: "big, large, biggest, largest, huge, wide", -1: "small, little, tiny, smallest"},
    Part.STATE: {
        (State.SELECTED, True): "selected, highlighted, active",
        (State.CHECKED, True): "checked, ticked, switched on, turned on",
        (State.CHECKED, False): "unchecked, unticked, switched off, turned off",
        (State.DISABLED, True): "disabled, greyed out, grayed out, greyed, grayed, dimmed",
        (State.FOCUSED, True): "focused",
    },
    Part.SAYS: {
        None: "says, say, saying, reads, labelled, labeled, called, named, titled, entitled, marked, "
        + ", ".join(
            f"{lead} {says}"
            for lead in ("that", "which", "it", "where it")
            for says in ("says", "reads", "is labelled", "is labeled", "is called", "is named")
        )
        + ", with the text, with text, with the label, with the word, with the words, with the name, "
        "with the title, with the placeholder, with placeholder, with placeholder text, with the caption"
    },
    Part.VERB: {
        None: ", ".join(
            f"{verb}{on}"
            for verb in _listed("click, clik, tap, press, hit, double click, right click, left click, hover")
            for on in ("", " on")
        )
        + ", hover over, point at, point to, locate, focus on, go to, navigate to, switch to, take me to, where is, "
        + ", ".join(MEANS),
        nouns.CHECKBOX: "tick, untick, uncheck",
        nouns.FIELD: "type in, type into, fill in, fill out, click in, click into, click inside, write in",
    },
    Part.TIE: {
        Relation.IN: "in, on, at, inside, within, inside of, of, from, into, among, along, across, on top of, "
        "at the start of, at the beginning of, at the end of",
        Relation.WITH: "for, with, w, by, about, containing, showing, belonging to, corresponding to, whose, "
        "associated with, as, that is, which is, that are, that has, which has, that contains, which contains, "
        "that shows, which shows",
    },
    Part.RELATION: {
        Relation.NEAR: "next to, right next to, beside, right beside, besides, near, nearest, nearest to, "
        "close to, closest to, adjacent to, alongside, opposite",
        Relation.LEFT: _sides("left"),
        Relation.RIGHT: _sides("right"),
        Relation.ABOVE: "above, right above, over",
        Relation.BELOW: "under, below, beneath, underneath, right under, right below, right beneath",
        Relation.AFTER: "after, right after, following",
        Relation.BEFORE: "before, right before, preceding, in front of",
        Relation.BETWEEN: "between, in between",
        Relation.NOT: "but not, rather than, instead of",
    },
    Part.PURPOSE: {
        None: "to, in order to, so, so that, so i can, that, which, where, when, because, used to, used for, "
        "that lets you, that lets me, that allows you to, which allows you to, and then, then, without, while"
    },
}

PHRASES: dict[tuple[str, ...], tuple[Part, Any]] = {
    tuple(phrase.split()): (part, value)
    for part, values in _TABLE.items()
    for value, phrases in values.items()
    for phrase in _listed(phrases)
}
LONGEST = max(map(len, PHRASES))

GLUE = frozenset(
    _listed("the, a, an, of, to, for, and, or, in, on, at, with, by, from, is, your, my, this, i")
)
"""Words that a label may have or lack without its meaning changing."""

PARTICLES = frozenset(_listed("as, in, out, on, off, up, down, to, with, by, all, not, dont, no, over"))
"""Small words that do change a label: Save As is not Save."""

LIGHT = frozenset(
    _listed(
        "open, view, show, see, display, go, get, make, use, set, put, take, give, bring, change, choose, "
        "select, pick, check, look, find, start, launch, access, visit, enter, type, input, turn, keep, let, "
        "switch, toggle, adjust, manage, enable, activate, try, work, want, need, current, main, whole, own, "
        "file, page, document, text, item, app, application, program, window, screen, option, options, "
        "stuff, something, things, content, info, information, details, list, function, feature, mode, way, "
        "up, out, off, on, more, other, another, all, and, done, time, long, single, letter, capital, mark, "
        "round, circular, empty, different, read, apply, perform, area, section, panel, data"
    )
)
"""Words that goals are padded with. They count for little unless nothing else is said."""

ACTIONS = frozenset(
    _listed(
        "add, accept, apply, approve, archive, attach, book, bookmark, browse, buy, call, cancel, change, clear, "
        "close, collapse, comment, copy, create, cut, decline, decrease, delete, deselect, disable, discard, "
        "dismiss, download, duplicate, edit, enable, erase, expand, export, favorite, favourite, filter, flag, "
        "follow, forward, hide, import, increase, insert, install, join, kill, like, lock, lower, maximise, "
        "maximize, message, minimise, minimize, modify, move, mute, pause, pay, pin, play, preview, print, "
        "raise, reduce, refresh, reject, reload, remove, rename, reply, reset, restart, restore, resume, "
        "reveal, run, save, search, send, share, shut, sort, star, start, stop, subscribe, trash, unfollow, "
        "uninstall, unlock, unmute, unpin, update, upload, upvote, watch, open, view, show, select"
    )
)
"""Verbs that may be a control's label, with what follows saying which one: "delete order 12"."""

ERRANDS = ACTIONS | frozenset(
    _listed(
        "see, display, go, get, make, use, set, put, take, give, bring, choose, pick, check, look, find, launch, "
        "access, visit, enter, type, input, turn, keep, switch, toggle, adjust, manage, activate, read, write, "
        "fill, order, allow, agree, learn, explore, listen, contact, shop, draw, jump, scroll, configure, submit, "
        "grab, flip, drag, focus, confirm, locate, head, ask"
    )
)
"""Verbs that start a description of what to get done, in words that need not all be on the screen."""

_ACTION_STEMS = frozenset(map(stem, ACTIONS))


def is_participle(word: str) -> bool:
    """Whether it reports on an action, as "Saved" and "Sending" do, and so does not ask for it."""
    return word.endswith(("ed", "ing")) and word not in ACTIONS and stem(word) in _ACTION_STEMS


DIRECTED = frozenset(_listed("arrow, arrows, chevron, triangle, caret, pointing, facing, angle, aligned"))
"""Beside one of these, "left" tells what a thing looks like and not where it is."""
