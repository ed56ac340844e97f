"""A description, taken apart: the thing that is meant, and what is said about its surroundings."""

from dataclasses import dataclass, field
from enum import Enum

from pointsay.grounding.offline.parsing.grammar import Relation
from pointsay.grounding.offline.parsing.nouns import Noun
from pointsay.perception.elements import State

Place = tuple[int | None, int | None]
"""Across and down: -1 is left or top, 0 the middle, 1 right or bottom, and None is not said."""
NOWHERE: Place = (None, None)
LIGHT_WEIGHT = 0.3


class Interpretation(Enum):
    """The ways to take one description."""

    PLAIN = "plain"  # by its grammar
    LITERAL = "literal"  # every word is part of a label: "Load files from the last session"
    COMMAND = "command"  # the verb is the label, and its object says which: "delete order 12"
    GROUPED = "grouped"  # the words name a group, and not the thing in it: "the first brand checkbox"
    FOCUSED = "focused"  # one part of a long sentence says what is meant, and the rest says why


@dataclass(frozen=True, eq=False)
class Term:
    """A word that may be on the screen. One of weight 0 can help a match but is never missed."""

    word: str
    weight: float = 1.0
    exact: bool = False  # quoted, a number or a particle: without it, this is some other thing
    proper: bool = False  # capitalised, and not because it starts a sentence
    quoted: bool = False
    is_noun: bool = False  # it says what kind of thing is meant


@dataclass
class Phrase:
    """One thing, as in "the second red Delete button"."""

    terms: list[Term] = field(default_factory=list)
    noun: Noun | None = None
    colours: list[str] = field(default_factory=list)
    ordinal: int | None = None  # negative counts from the end
    place: Place = NOWHERE
    states: list[tuple[State, bool]] = field(default_factory=list)

    @property
    def named(self) -> list[Term]:
        return [term for term in self.terms if term.weight]

    @property
    def wording(self) -> str:
        return " ".join(term.word for term in self.terms)


@dataclass
class Link:
    """A clause such as "under Billing address" or "in the dialog". `other` is the far end of "between"."""

    relation: Relation
    phrase: Phrase
    other: Phrase | None = None

    @property
    def is_loose(self) -> bool:
        """Its words may as well be part of the target's own label, as in "search for products"."""
        return self.relation in (Relation.IN, Relation.WITH)


@dataclass
class Description:
    target: Phrase
    links: list[Link] = field(default_factory=list)
    purpose: list[Term] = field(default_factory=list)  # "to finish the order"
    sentence: str = ""  # the words that say what it is or does, without those that say where
    goal: bool = False  # it reads as a wish ("make it bigger") and not as a label
    verb: str = ""  # the one that it starts with, if it reads as an errand: "view open issues"
    titled: bool = False  # it is capitalised or quoted, as a label that was read off the screen is
    interpretation: Interpretation = Interpretation.PLAIN
    cues: int = 0  # of a focus: see `clauses.Focus`
    english: str = ""  # the whole description, if it had to be put into English
    translated: bool = False  # its names were, too
    wordy: bool = False  # it is a long sentence, whose grammar is easily misread

    @property
    def tail(self) -> list[Term]:
        return [term for link in self.links if link.is_loose for term in link.phrase.terms]

    @property
    def terms(self) -> list[Term]:
        """Those that may be the target's own."""
        return [*self.target.terms, *self.tail, *self.purpose]

    @property
    def is_blank(self) -> bool:
        """Whether nothing was said that could be true of one thing and false of another."""
        return self.target == Phrase(self.target.terms) and not (
            self.target.named or self.links or self.purpose or self.interpretation is Interpretation.LITERAL
        )
