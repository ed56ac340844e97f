"""From tagged words to a `Description`."""

from dataclasses import replace

from pointsay.grounding.offline.parsing import nouns
from pointsay.grounding.offline.parsing.clauses import Clause, Focus, clauses_of, foci_of, main_clause
from pointsay.grounding.offline.parsing.description import NOWHERE, Description, Interpretation, Link, Phrase
from pointsay.grounding.offline.parsing.grammar import EMPTY, ERRANDS, PARTICLES, Part, Relation
from pointsay.grounding.offline.parsing.interpretations import other_interpretations
from pointsay.grounding.offline.parsing.phrases import (
    has_article,
    joined,
    merge,
    phrase_of,
    set_noun,
    terms_of,
)
from pointsay.grounding.offline.parsing.tagging import NO_LABELS, Labels, Token, tag
from pointsay.grounding.offline.words.text import has_digit

MAX_LINKS = 6
_WORDY = 10  # words and expressions
_MAX_REASONS = 10
_PERSONAL = frozenset({"i", "im", "id", "me", "my", "it", "this", "these", "how"})


def parse_description(text: str) -> Description:
    """The plain reading of `text`, with no screen to go by."""
    return parse(text, Labels())[0]


def parse(text: str, labels: Labels = NO_LABELS) -> list[Description]:
    """The ways to take `text`: by its grammar, and as one long label such as "Load files from disk"."""
    tokens = tag(text, labels)
    plain, literal = _by_grammar(tokens), _literal(tokens)
    literal.verb = plain.verb
    if plain.purpose and len(tokens) <= 4 and tokens[0].opens and tokens[-1].capital and not plain.goal:
        return [replace(literal, interpretation=Interpretation.PLAIN, titled=True, verb="")]  # "Pin to Start"
    same = [term.word for term in plain.target.named] == [term.word for term in literal.target.named]
    if not plain.target.named and tuple(word for token in tokens for word in token.words) in labels.whole:
        return [literal]  # "Album", where there is such a label, is not just any album
    ways = [plain, *([] if same and not plain.links else [literal]), *other_interpretations(plain)]
    clauses = clauses_of(tokens)
    asides = sum(clause.part in (Part.BREAK, Part.PURPOSE, Part.VERB) for clause in clauses[1:])
    if len(tokens) + 3 * min(asides, 1) < _WORDY:
        return ways
    return [replace(way, wordy=True) for way in (*ways, *map(_focused, foci_of(clauses)))]


def _focused(focus: Focus) -> Description:
    tokens = [token for clause in (focus.main, *focus.links) for token in clause.tokens]
    description = _from_clauses([focus.main, *focus.links], focus.main, tokens)
    # Why it is wanted can speak for a thing, but never against it.
    reasons = phrase_of([each for each in focus.rest if each.part in (Part.NAME, Part.NOUN)], nouns_name=True)
    description.purpose += [term for term in reasons.terms if term.weight == 1][:_MAX_REASONS]
    return replace(description, interpretation=Interpretation.FOCUSED, cues=focus.cues)


def _literal(tokens: list[Token]) -> Description:
    kept = [token for token in tokens if token.part is not Part.BREAK]
    while len(kept) > 1 and kept[0].part in (Part.VERB, *EMPTY):
        kept = kept[1:]
    target = Phrase()
    last = kept[-1] if len(kept) > 1 and kept[-1].part is Part.NOUN and not kept[-1].value.everyday else None
    for token in kept:
        if token is last:
            set_noun(target, token)
        else:
            target.terms += terms_of(token, 0.0 if token.part in EMPTY and len(kept) > 1 else None)
    literal = Description(target, sentence=target.wording, interpretation=Interpretation.LITERAL)
    if all(term.weight < 1 for term in target.terms):
        target.terms = [replace(term, weight=1.0) if term.weight else term for term in target.terms]
    return literal


def _by_grammar(tokens: list[Token]) -> Description:
    clauses = clauses_of(tokens)
    return _from_clauses(clauses, main_clause(clauses), tokens)


def _from_clauses(clauses: list[Clause], main: Clause, tokens: list[Token]) -> Description:
    description = Description(phrase_of(main.tokens, is_target=True))
    target = description.target
    aside = False
    for clause in clauses:
        if clause is main:
            aside = False
            continue
        phrase = phrase_of(clause.tokens)
        placing = not phrase.named or (phrase.noun is not None and phrase.noun.area)
        if clause.part is Part.RELATION or (clause.part is Part.TIE and (placing or not aside)):
            _add_link(description, clause, phrase)
        elif (
            not phrase.named and (phrase.noun is None or target.noun is None or not aside)
        ) or clause.tokens[0].part is Part.SAYS:
            merge(target, phrase)
        else:
            aside = True
            description.purpose += phrase_of(clause.tokens, nouns_name=True).terms
    if not any(term.weight == 1 for term in target.terms):  # "the button that closes the window"
        target.terms += description.purpose
        description.purpose = []
    if main.opener and main.part is Part.VERB and main.opener.value:  # "tick" says what kind of thing
        vague = target.noun is None or target.noun is nouns.BOX or target.noun.everyday
        target.noun = main.opener.value if vague else target.noun
    _settle_weights(description)
    description.links = description.links[:MAX_LINKS]
    description.sentence = _sentence(main.tokens, target)
    description.goal = _is_goal(tokens, main, target)
    description.verb = _verb(main, description)
    opens = any(token.opens and token.part is Part.NAME for token in main.tokens)
    description.titled = not description.goal and (opens or any(t.proper or t.exact for t in target.terms))
    return description


def _settle_weights(description: Description) -> None:
    """A particle is vital only at the end of a label, and light words are not when nothing else is said."""
    target = description.target
    named = target.named
    alone = all(term.weight < 1 for term in description.terms)
    for position, term in enumerate(target.terms):
        if term.weight and alone:
            target.terms[position] = replace(term, weight=1.0)
        elif term.exact and term.word in PARTICLES and not (term.proper or term.quoted or term is named[-1]):
            target.terms[position] = replace(term, exact=False)


def _verb(main: Clause, description: Description) -> str:
    named, noun = [term for term in description.terms if term.weight], description.target.noun
    first = next((token for token in main.tokens if token.part is not Part.FILLER), None)
    if not first or first.words[0] not in ERRANDS or first.quoted or first.capital:
        return ""
    is_label = len(named) == 2 and first.opens and (named[1].proper or named[1].exact)
    has_object = len(named) > 1 or (noun is not None and noun.everyday)
    return first.words[0] if has_object and not is_label and (noun is None or noun.everyday) else ""


def _add_link(description: Description, clause: Clause, phrase: Phrase) -> None:
    assert clause.opener
    relation, target, links = clause.opener.value, description.target, description.links
    whole_area = phrase.noun is not None and not phrase.noun.roles and not phrase.named
    if relation in (Relation.LEFT, Relation.RIGHT) and whole_area:  # "on the left of the screen"
        target.place = joined(target.place, (-1 if relation is Relation.LEFT else 1, None))
        relation = Relation.IN
    if not phrase.named and phrase.noun is None and (clause.part is Part.TIE or phrase.place != NOWHERE):
        counted_from = clause.opener.words == ("from",) and target.ordinal
        if counted_from and target.ordinal and 1 in phrase.place:  # "second from the right"
            target.ordinal = -target.ordinal
        elif not counted_from:
            merge(links[-1].phrase if links and not links[-1].is_loose else target, phrase)
    elif relation is Relation.BETWEEN:
        cut = next((i for i, token in enumerate(clause.tokens) if token.words == ("and",)), None)
        first, second = (clause.tokens[:cut], clause.tokens[cut + 1 :]) if cut else (clause.tokens,) * 2
        links.append(Link(relation, phrase_of(first), phrase_of(second)))
    elif links and links[-1].phrase.noun in (nouns.ROW, nouns.COLUMN) and _names_it(links[-1], phrase):
        links[-1].phrase.terms += phrase.terms  # "in the row for Alice"
    else:
        links.append(Link(relation, phrase))


def _names_it(link: Link, phrase: Phrase) -> bool:
    return not link.phrase.named and bool(phrase.named) and not (phrase.noun and phrase.noun.area)


def _sentence(tokens: list[Token], target: Phrase) -> str:
    kind = target.noun if target.noun and not target.noun.everyday else None
    kept = [t for t in tokens if t.part in (Part.NAME, Part.NOUN) and t.value is not (kind or 0)]
    return " ".join(word for token in kept for word in token.words)


def _is_goal(tokens: list[Token], main: Clause, target: Phrase) -> bool:
    if any(term.exact and not has_digit(term.word) and term.word not in PARTICLES for term in target.terms):
        return False
    if target.noun and not target.noun.everyday:
        return False
    first = next((i for i, token in enumerate(main.tokens) if token.part is Part.NAME), len(main.tokens))
    return has_article(main.tokens[first:]) or any(token.words[0] in _PERSONAL for token in tokens)
