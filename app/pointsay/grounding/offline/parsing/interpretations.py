"""Other ways to take a description than the one that its grammar suggests. The evidence decides."""

from collections.abc import Iterator
from dataclasses import replace

from pointsay.grounding.offline.parsing import nouns
from pointsay.grounding.offline.parsing.description import (
    NOWHERE,
    Description,
    Interpretation,
    Link,
    Phrase,
    Term,
)
from pointsay.grounding.offline.parsing.grammar import ACTIONS, LIGHT, PARTICLES, Relation
from pointsay.grounding.offline.parsing.tagging import Labels

_LONGEST_LABEL = 6
_MAX_MENTIONED = 1
_CONTROLS = (nouns.BUTTON, nouns.ICON, nouns.TOOL, nouns.LINK, nouns.MENU, nouns.MENU_ITEM)


def other_interpretations(plain: Description) -> Iterator[Description]:
    target = plain.target
    if target.noun is nouns.PAGE and (target.ordinal or 0) > 0:
        number = Phrase([Term(str(target.ordinal), exact=True), Term("page", 0.0)])
        yield replace(plain, target=number, interpretation=Interpretation.NUMBERED)
    if not target.named:
        return
    verb = target.named[0]
    if verb.word in ACTIONS and not verb.exact and target.noun not in _CONTROLS:
        yield from _commanded(plain)
    yield from _unwritten(plain)


def mentioned(plain: Description, labels: Labels) -> Iterator[Description]:
    """Where the grammar of a long sentence is misread, the labels that it mentions are still a lead."""
    terms = [term for term in plain.terms if term.weight]
    if any(term.quoted for term in plain.target.terms):
        return
    spans: list[list[Term]] = []
    start = 0
    while start < len(terms):
        ends = range(min(start + _LONGEST_LABEL, len(terms)), start, -1)
        end = next(
            (e for e in ends if tuple(term.word for term in terms[start:e]) in labels.whole), start + 1
        )
        span, start = terms[start:end], end
        is_label = tuple(term.word for term in span) in labels.whole
        if is_label and span != plain.target.named and any(term.weight == 1 for term in span):
            spans.append(span)
    spans.sort(key=lambda span: -sum(1 + term.proper + term.quoted for term in span))
    placing = [link for link in plain.links if not link.is_loose or not link.phrase.named]
    for span in spans[:_MAX_MENTIONED]:
        target = replace(plain.target, terms=span)
        rest = [term for term in terms if term not in span]
        titled = any(term.proper or term.quoted for term in span)
        yield replace(
            plain,
            target=target,
            links=placing,
            purpose=rest,
            titled=titled,
            interpretation=Interpretation.MENTIONED,
        )


def _commanded(plain: Description) -> Iterator[Description]:
    target = plain.target
    verb, *objects = target.terms[target.terms.index(target.named[0]) :]
    named = Phrase(objects).named
    if named and named[-1].exact and named[-1].word in PARTICLES:
        return  # the verb has a particle: "save as"
    if named and named[0].word == "by":
        objects, named = objects[1:], named[1:]
    if target.ordinal or any(term.weight == 1 for term in named):
        which = Link(Relation.WITH, replace(target, terms=objects, ordinal=None))
        command = Phrase([replace(verb, weight=1.0)], ordinal=target.ordinal)
        links = [which, *plain.links]
        yield replace(
            plain,
            target=command,
            links=links,
            sentence=verb.word,
            titled=False,
            interpretation=Interpretation.COMMAND,
        )
    if verb.word in LIGHT:
        return
    purpose = [verb, *plain.purpose]
    if named or target.ordinal or target.noun:
        yield replace(
            plain,
            target=replace(target, terms=objects),
            purpose=purpose,
            interpretation=Interpretation.OBJECT,
        )
    elif plain.links and plain.links[0].is_loose and plain.links[0].phrase.named:  # "sort by size"
        first, *others = plain.links
        yield replace(
            plain, target=first.phrase, links=others, purpose=purpose, interpretation=Interpretation.OBJECT
        )


def _unwritten(plain: Description) -> Iterator[Description]:
    """What is picked out by its position need not bear the words that say what it is."""
    target, kind = plain.target, plain.target.named[-1]
    placed = target.ordinal or target.place != NOWHERE
    in_list = (Relation.ABOVE, Relation.BELOW, Relation.AFTER, Relation.BEFORE, Relation.BETWEEN)
    if kind.exact or kind.proper or plain.verb or kind.word in ACTIONS:
        return
    if target.noun is None and (
        target.ordinal or target.colours or any(link.relation in in_list for link in plain.links)
    ):
        terms = [replace(term, weight=0.0) if term is kind else term for term in target.terms]
        counted = replace(target, terms=terms, noun=nouns.THING)
        yield replace(
            plain, target=counted, purpose=[kind, *plain.purpose], interpretation=Interpretation.COUNTED
        )
    if target.ordinal or (placed and target.noun):
        unnamed = replace(
            target, terms=[term for term in target.terms if term.is_noun], noun=target.noun or nouns.THING
        )
        links = [Link(Relation.IN, Phrase(target.named, nouns.SECTION)), *plain.links]
        yield replace(plain, target=unnamed, links=links, interpretation=Interpretation.GROUPED)
