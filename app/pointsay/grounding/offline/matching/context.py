"""What the things around each element say: its row, its column, its section and the anchors named."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pointsay.grounding.offline.matching import looks
from pointsay.grounding.offline.matching.areas import acts_on, outermost, place_fit
from pointsay.grounding.offline.matching.counting import nth_in_run, nth_overall
from pointsay.grounding.offline.matching.layout import Surroundings, foremost
from pointsay.grounding.offline.matching.word_match import Match, match, share, weights_of
from pointsay.grounding.offline.parsing import nouns
from pointsay.grounding.offline.parsing.description import NOWHERE, Link, Phrase, Term
from pointsay.grounding.offline.parsing.grammar import Relation
from pointsay.grounding.offline.screen.index import Numbers, Scores, ScreenIndex
from pointsay.grounding.offline.words.text import has_digit
from pointsay.perception.elements import INPUTS, TOGGLES, Element, Role

_MAX_MENTIONS = 40
_MAX_ANCHORS = 24
_TOPIC = 0.6
_LABELLED = (*INPUTS, *TOGGLES, Role.SLIDER)


@dataclass(frozen=True)
class Context:
    """Terms x elements: how firmly each word belongs to each element by being written somewhere near."""

    row: Scores
    heading: Scores  # at the head of its column
    any: Scores
    source: Numbers  # the element where the word is written, or -1


def context_of(terms: Sequence[Term], found: Match, index: ScreenIndex) -> Context:
    row, column, anyhow = np.zeros((3, len(terms), index.count), np.float32)
    source = np.full(row.shape, -1, np.intp)
    # A neighbouring command says little about a thing; a heading or a cell says much.
    commands = index.has_role(Role.BUTTON, Role.MENU_ITEM) & index.from_tree
    commands |= ~index.worded | index.inside(Role.MENU_BAR)
    telling = np.where(commands & ~index.has_role(*_LABELLED), 0.5, 1.0)
    written = (found.literal > 0.7) * (weights_of(terms) > 0.5)[:, None].astype(np.float32)
    for number, term in enumerate(terms):
        strength = found.literal[number] * telling * (0.85 + 0.15 * found.precision)
        mentions = _best(strength, 0.3, _MAX_MENTIONS)
        if term.weight and len(mentions):
            around, weight = Surroundings(mentions, index), strength[mentions, None]
            row[number] = (around.row * weight).max(axis=0)
            column[number] = (around.column * weight).max(axis=0)
            over = np.maximum(around.section, around.below) * np.where(around.peers, 0.4, 1)
            over = np.maximum(over, around.column) * (0.6 if term.exact and has_digit(term.word) else 1)
            near = np.maximum(around.row, around.near * np.where(around.peers, 0.4, 1))
            # What has the element's own words too is its rival, and lends it none of the others.
            rival = (written[:, mentions].T @ written > 0) & (index.roles[mentions, None] == index.roles)
            ties = np.maximum(near, over) * weight * np.where(rival, 0.4, 1)
            anyhow[number], source[number] = ties.max(axis=0), mentions[ties.argmax(axis=0)]
            if (index.row[mentions] < 0).all() or index.has_role(Role.HEADER)[mentions].any():
                # "Delete order 12": a word from outside the table says what its rows are.
                in_each_row = (index.row >= 0) & (index.copies > 1)
                anyhow[number] = np.maximum(anyhow[number], _TOPIC * weight.max() * in_each_row)
        if (acting := acts_on(term.word, index)) is not None:
            anyhow[number] = np.maximum(anyhow[number] * 0.5, acting)
    titles = match(terms, index.holder_names).literal
    for number, holder in zip(*np.nonzero(titles > 0.5), strict=True):
        members = index.members[holder]
        anyhow[number, members] = np.maximum(anyhow[number, members], titles[number, holder])
    return Context(row, column, anyhow, source)


def _best(scores: Scores, least: float, most: int) -> Numbers:
    enough = np.flatnonzero(scores >= least)
    return enough[np.argsort(-scores[enough], kind="stable")[:most]]


def anchor_fit(phrase: Phrase, index: ScreenIndex) -> Scores:
    """How well each element is the landmark that a phrase names, from 0 to 1."""
    fit = (0.6 + 0.4 * looks.role_fit(phrase.noun, index)) * (0.6 + 0.4 * looks.colour_fit(phrase, index))
    fit *= 0.5 + 0.5 * looks.state_fit(phrase, index)
    if phrase.named:
        found = match(phrase.terms, index.names)
        glyph = np.sqrt(looks.glyph_fit(phrase.wording, index))
        exact = weights_of(phrase.terms) * [term.exact for term in phrase.terms]
        has_exact = share(found.literal, exact) > 0.6 if exact.any() else True
        fit *= np.maximum(found.quality * has_exact * (1 - found.renumbered), 0.85 * glyph)
    else:
        fit *= looks.role_fit(phrase.noun, index)
    if phrase.place != NOWHERE:
        fit *= 0.4 + 0.3 * place_fit(phrase.place, index) + 0.3 * outermost(phrase.place, fit, index)
    if phrase.ordinal:
        in_run = nth_in_run(phrase.ordinal, phrase.noun.axis if phrase.noun else None, fit, index)[1]
        fit *= np.maximum(in_run, nth_overall(phrase.ordinal, fit, index) * bool(phrase.named))
    return fit


@dataclass(frozen=True)
class Placing:
    """How each element stands to the anchors of one link."""

    holds: Scores
    nearest: Scores  # nothing else that qualifies is closer
    anchor: Numbers  # -1 when the anchor is not on the screen
    is_anchor: Scores


def placing(link: Link, target: Phrase, quality: Scores, index: ScreenIndex) -> Placing:
    if link.other:
        return _between(link.phrase, link.other, quality, index)
    fit = anchor_fit(link.phrase, index)
    anchors = _best(fit, max(0.35, 0.85 * fit.max()), _MAX_ANCHORS)
    if not len(anchors):
        nothing = np.zeros(index.count, np.float32)
        return Placing(nothing, nothing, np.full(index.count, -1, np.intp), nothing)
    around = Surroundings(anchors, index)
    holds, distance = around.holds(link.relation), around.distance(link.relation)
    if target.noun not in (None, nouns.OPTION, nouns.ITEM):
        # "The checkbox next to Remember me" is one element with its label.
        itself = (
            around.is_anchor
            & index.has_role(*_LABELLED)
            & (link.phrase.noun in (None, nouns.TEXT, nouns.OPTION, nouns.HEADING))
        )
        itself[:, anchors] &= [_lies(index.elements[each], link.relation) for each in anchors]
        holds, distance = np.where(itself, 1, holds), np.where(itself, -1, distance)
    strength = np.minimum(fit[anchors, None] / 0.75, 1)
    nearest = np.array(
        [foremost(far, quality * (held > 0.4)) for far, held in zip(distance, holds, strict=True)]
    )
    return Placing(
        holds=(holds * strength).max(axis=0),
        nearest=(nearest * strength).max(axis=0),
        anchor=anchors[(holds + nearest).argmax(axis=0)],
        is_anchor=(around.is_anchor & (holds == 0)).any(axis=0).astype(np.float32),
    )


def _lies(control: Element, relation: Relation) -> bool:
    """Whether a control stands in that relation to its own label."""
    if relation in (Relation.NEAR, Relation.IN, Relation.WITH):
        return True
    if control.role not in INPUTS:
        mark_leads = (
            bool(control.words) and control.words[0].box.left - control.box.left > control.box.height / 2
        )
        return relation is Relation.LEFT or (relation is Relation.RIGHT and not mark_leads)
    if control.caption and control.caption.box.bottom <= control.box.top + control.box.height / 4:
        return relation is Relation.BELOW
    return relation in (Relation.RIGHT, Relation.AFTER) and bool(control.caption or control.label)


def _between(first: Phrase, second: Phrase, quality: Scores, index: ScreenIndex) -> Placing:
    pairs = [
        [
            placing(Link(way, phrase), Phrase(), quality, index)
            for way, phrase in zip(ways, order, strict=True)
        ]
        for ways in ((Relation.RIGHT, Relation.LEFT), (Relation.BELOW, Relation.ABOVE))
        for order in ((first, second), (second, first))
    ]
    return Placing(
        holds=np.max([np.minimum(a.holds, b.holds) for a, b in pairs], axis=0),
        nearest=np.max([(a.nearest + b.nearest) / 2 * (a.holds * b.holds > 0.2) for a, b in pairs], axis=0),
        anchor=pairs[0][0].anchor,
        is_anchor=np.maximum(pairs[0][0].is_anchor, pairs[0][1].is_anchor),
    )
