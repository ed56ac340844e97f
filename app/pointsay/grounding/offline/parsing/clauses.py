"""Cutting tagged words into clauses, and finding those that may name the target."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import dropwhile, takewhile

from pointsay.grounding.offline.parsing import nouns
from pointsay.grounding.offline.parsing.grammar import CLAUSE_OPENERS, EMPTY, ERRANDS, MEANS, PARTICLES, Part
from pointsay.grounding.offline.parsing.tagging import Token

_MAX_FOCI = 3
_TIES = (Part.TIE, Part.RELATION)


@dataclass
class Clause:
    opener: Token | None = None
    tokens: list[Token] = field(default_factory=list)

    @property
    def part(self) -> Part | None:
        return self.opener.part if self.opener else None

    @property
    def is_empty(self) -> bool:
        return all(token.part in EMPTY for token in self.tokens)


def clauses_of(tokens: list[Token]) -> list[Clause]:
    clauses = [Clause()]
    for token, after in zip(tokens, [*tokens[1:], None], strict=False):
        current = clauses[-1]
        if _is_particle(token, after, current):
            current.tokens.append(replace(token, part=Part.NAME, fixed=True))
        elif token.part in CLAUSE_OPENERS:
            clauses.append(Clause(token))
        else:
            current.tokens.append(token)
    return [clause for clause in clauses if not clause.is_empty]


def _is_particle(token: Token, after: Token | None, clause: Clause) -> bool:
    """Whether a preposition ends a label, as in "the Save As button", and so starts no clause."""
    if token.part not in CLAUSE_OPENERS or len(token.words) > 1 or token.words[0] not in PARTICLES:
        return False
    follows_name = bool(clause.tokens) and clause.tokens[-1].part is Part.NAME
    is_control = after is not None and after.part is Part.NOUN and not after.value.area
    ends = after is None or after.part in CLAUSE_OPENERS or (is_control and not after.value.everyday)
    return follows_name and ends


def main_clause(clauses: list[Clause]) -> Clause:
    """What follows "click", or else the first clause that does not hang on another."""
    for clause in clauses:
        if clause.opener and " ".join(clause.opener.words) in MEANS:
            return clause
    for parts in ((Part.VERB,), (None, Part.BREAK)):
        for clause in clauses:
            if clause.part in parts:
                return clause
    return clauses[0] if clauses and clauses[0].part is Part.PURPOSE else Clause()


@dataclass(frozen=True)
class Focus:
    """One part of a long sentence, taken as the whole description. `cues` counts the signs that it is."""

    main: Clause
    links: list[Clause]
    rest: list[Token]
    cues: int


def foci_of(clauses: list[Clause]) -> list[Focus]:
    """People wrap what they mean in reasons: "the page is stuck, so hit the reload button"."""
    foci = [focus for position in range(len(clauses)) for focus in _foci_at(position, clauses)]
    return sorted(foci, key=lambda focus: -focus.cues)[:_MAX_FOCI]


def _foci_at(position: int, clauses: list[Clause]) -> Iterator[Focus]:
    clause = clauses[position]
    tokens = list(dropwhile(lambda token: token.part is Part.FILLER, clause.tokens))
    head = next((each for each in reversed(clauses[: position + 1]) if each.part not in _TIES), clause)
    if not tokens or clause.part is Part.RELATION or (head is not clause and _names_control(head.tokens)):
        return  # it only says where something else is
    links = list(takewhile(lambda each: each.part in _TIES, clauses[position + 1 :]))
    later = clauses[position + 1 + len(links) :]
    rest = [token for each in (*clauses[:position], *later) for token in each.tokens]
    has_verb = tokens[0].words[0] in ERRANDS and not (tokens[0].capital or tokens[0].quoted)
    # The thing itself starts at its article or its capital, after any verb.
    articles = [at for at, token in enumerate(tokens[:-1]) if token.part is Part.ARTICLE]
    written = [
        at for at, token in enumerate(tokens) if token.quoted or (token.capital and token.words != ("i",))
    ]
    start = min(articles[-1:] + written[:1], default=int(has_verb))
    thing = tokens[start:]
    if not (_names_control(thing) or any(token.part is Part.NAME for token in thing)):
        return
    cues = sum((_names_control(thing), head is clause, clause.part is Part.VERB, bool(written), has_verb))
    opener = clause.opener if clause.part is Part.VERB else None
    yield Focus(Clause(opener, thing), links, [*tokens[:start], *rest], cues)


def _names_control(tokens: list[Token]) -> bool:
    kinds = [token.value for token in tokens if token.part is Part.NOUN]
    return bool(kinds) and not (kinds[-1].everyday or kinds[-1] is nouns.SECTION)
