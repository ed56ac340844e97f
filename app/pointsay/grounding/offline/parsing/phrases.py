"""From the words of one clause to the thing that they describe."""

from dataclasses import replace

from pointsay.grounding.offline.parsing import nouns
from pointsay.grounding.offline.parsing.description import LIGHT_WEIGHT, Phrase, Place, Term
from pointsay.grounding.offline.parsing.grammar import ACTIONS, EMPTY, GLUE, LIGHT, MODIFIERS, PARTICLES, Part
from pointsay.grounding.offline.parsing.tagging import Token
from pointsay.grounding.offline.words.text import has_digit, is_unspaced


def phrase_of(tokens: list[Token], *, is_target: bool = False, nouns_name: bool = False) -> Phrase:
    phrase = Phrase()
    noun = None if nouns_name else _head_noun(tokens, is_target)
    says = False
    for position, token in enumerate(tokens):
        says = says or token.part is Part.SAYS
        # "the Left option": a capital shows that the word is a label.
        labelled = (says or token.capital) and position + 1 < len(tokens) + says
        if token is noun:
            set_noun(phrase, token)
        elif token.part in MODIFIERS and not labelled:
            _modify(phrase, token)
        elif token.part in EMPTY:
            phrase.terms += terms_of(token, 0.0) if token.words[0] in GLUE else []
        else:
            idle = position > 0 and tokens[position - 1].words[-1] in ("turn", "switch", "get", "go", "take")
            phrase.terms += terms_of(replace(token, capital=token.capital or says), idle=idle)
    return phrase


def set_noun(phrase: Phrase, token: Token) -> None:
    phrase.noun = token.value
    phrase.terms += [Term(word, 0.0, is_noun=True) for word in token.words]


def _head_noun(tokens: list[Token], is_target: bool) -> Token | None:
    """The word that says what kind of thing this is: the last in "Table menu", the first in "row 12"."""
    ends = next((i for i, token in enumerate(tokens) if token.part is Part.SAYS), len(tokens))
    content = [token for token in tokens[:ends] if token.part in (Part.NAME, Part.NOUN)]
    candidates = [token for token in content if token.part is Part.NOUN]
    if not candidates:
        return None
    last = candidates[-1]
    if last is not content[-1]:
        following = content[next(i for i, token in enumerate(content) if token is last) + 1]
        named_after = following.quoted or following.capital or has_digit(following.words[0])
        apposed = (
            last is content[0] and tokens[0].part is Part.ARTICLE and last.value.roles
        )  # "the song Hello"
        return last if named_after or apposed or not (last.value.everyday or last is content[0]) else None
    is_written = last.capital and last.value.everyday and (is_target or not last.value.area)
    return None if is_written or (is_target and _is_object(tokens, last)) else last


def _is_object(tokens: list[Token], noun: Token) -> bool:
    """Whether the noun is what a goal acts on ("close this tab", "new folder"), and not the target's kind."""
    before = tokens[: next(i for i, token in enumerate(tokens) if token is noun)]
    names = [token.words[0] for token in before if token.part is Part.NAME]
    if not names or noun.value in (nouns.BUTTON, nouns.ICON, nouns.FIELD, nouns.CHECKBOX, nouns.DROPDOWN):
        return False
    if not noun.value.roles or names[-1] in ("new", "another"):
        return True
    if noun.value.everyday and names[0] in ACTIONS and not has_article(before):
        return True
    return before[-1].part is Part.ARTICLE and not set(names) <= {"select", "check", "choose", "use"}


def has_article(tokens: list[Token]) -> bool:
    return any(token.part is Part.ARTICLE for token in tokens)


def terms_of(token: Token, weight: float | None = None, *, idle: bool = False) -> list[Term]:
    terms = []
    for word in token.words:
        particle = (token.fixed or word == "all") and word in PARTICLES and not idle
        if weight is not None:
            terms.append(Term(word, weight))
        elif word in GLUE and not particle and (word not in "ai" or token.part is not Part.NAME):
            terms.append(Term(word, 0.0))
        else:
            light = (word in LIGHT or token.part is Part.NOUN) and not (
                token.quoted or token.capital or particle
            )
            exact = token.quoted or particle or has_digit(word) or is_unspaced(word)
            terms.append(Term(word, LIGHT_WEIGHT if light else 1.0, exact, token.capital, token.quoted))
    return terms


def _modify(phrase: Phrase, token: Token) -> None:
    if token.part is Part.COLOUR:
        phrase.colours.append(token.value)
    elif token.part is Part.ORDINAL:
        phrase.ordinal = token.value
    elif token.part is Part.PLACE:
        phrase.place = joined(phrase.place, token.value)
    elif token.part is Part.STATE:
        phrase.states.append(token.value)


def joined(first: Place, second: Place) -> Place:
    """ "Top" and "left" make a corner; "top" and "middle" the middle of the top edge."""
    across, down = (a or b or (0 if 0 in (a, b) else None) for a, b in zip(first, second, strict=True))
    return across, down


def merge(target: Phrase, phrase: Phrase) -> None:
    target.terms += phrase.terms
    target.colours += phrase.colours
    target.states += phrase.states
    target.place = joined(target.place, phrase.place)
    target.ordinal = target.ordinal or phrase.ordinal
    target.noun = target.noun or phrase.noun
