"""Other ways to take a description than the one that its grammar suggests. The evidence decides."""

from collections.abc import Iterator
from dataclasses import replace

from pointsay.grounding.offline.parsing import nouns
from pointsay.grounding.offline.parsing.description import NOWHERE, Description, Interpretation, Link, Phrase
from pointsay.grounding.offline.parsing.grammar import ACTIONS, PARTICLES, Relation

_CONTROLS = (nouns.BUTTON, nouns.ICON, nouns.TOOL, nouns.LINK, nouns.MENU, nouns.MENU_ITEM)


def other_interpretations(plain: Description) -> Iterator[Description]:
    if plain.target.named:
        yield from _commanded(plain)
        yield from _grouped(plain)


def _commanded(plain: Description) -> Iterator[Description]:
    target = plain.target
    verb, *objects = target.terms[target.terms.index(target.named[0]) :]
    named = Phrase(objects).named
    has_particle = named and named[-1].exact and named[-1].word in PARTICLES  # "save as"
    if verb.word not in ACTIONS or verb.exact or target.noun in _CONTROLS or has_particle:
        return
    if target.ordinal or any(term.weight == 1 for term in named):
        yield replace(
            plain,
            target=Phrase([replace(verb, weight=1.0)], ordinal=target.ordinal),
            links=[Link(Relation.WITH, replace(target, terms=objects, ordinal=None)), *plain.links],
            sentence=verb.word,
            interpretation=Interpretation.COMMAND,
        )


def _grouped(plain: Description) -> Iterator[Description]:
    """What is picked out by its position need not bear the words that say what it is."""
    target, kind = plain.target, plain.target.named[-1]
    is_name = kind.exact or kind.proper or plain.verb or kind.word in ACTIONS
    if not is_name and (target.ordinal or (target.place != NOWHERE and target.noun)):
        terms = [term for term in target.terms if term.is_noun]
        unnamed = replace(target, terms=terms, noun=target.noun or nouns.THING)
        links = [Link(Relation.IN, Phrase(target.named, nouns.SECTION)), *plain.links]
        yield replace(plain, target=unnamed, links=links, interpretation=Interpretation.GROUPED)
