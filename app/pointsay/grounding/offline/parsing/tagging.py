"""The first step in reading a description: which part each of its words plays."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

from pointsay.grounding.offline.parsing.grammar import (
    DIRECTED,
    ERRANDS,
    GLUE,
    LONGEST,
    PHRASES,
    Part,
    Relation,
)
from pointsay.grounding.offline.words.text import DATA, FILE_NAME, QUOTED, SYMBOLS, WORD, plain, words_of

MAX_WORDS = 120
_LONGEST_LABEL = 10
_LONE_SYMBOL = rf"(?<!\S)(?:\.\.\.|[{re.escape(''.join(SYMBOLS))}])(?![^\s,])"
_PIECES = re.compile(
    rf"(?P<quoted>{QUOTED})|(?P<file>{FILE_NAME})|(?P<word>{WORD})|(?P<symbol>{_LONE_SYMBOL})|(?P<stop>[.!?;](?=\s)|,|\s\()"
)
_AMOUNT = r"[-#$€£]?\d[\w.,:/-]*(?: ?%| [a-z]{1,3}(?= ))??"
_TYPING = re.compile(
    rf"\b(?P<entry>(?:type|enter|write|input|put)\s+(?:{QUOTED}|{_AMOUNT}))\s+(?:in(?! place)|into|as|for)\b",
    re.IGNORECASE,
)
_CONTRACTED = re.compile(r"\b(that|where|which|it)['’]s\b", re.IGNORECASE)
# Usual labels that have a word of the grammar in them, as "Move to Trash" does.
_EXPRESSIONS = frozenset((DATA / "expressions.txt").read_text(encoding="utf-8").splitlines())


class Labels(NamedTuple):
    """What is written on the screen."""

    whole: Collection[tuple[str, ...]] = ()
    words: Collection[str] = ()


NO_LABELS = Labels()


@dataclass
class Token:
    """One word, or several that play one part together."""

    words: tuple[str, ...]
    part: Part = Part.NAME
    value: Any = None
    quoted: bool = False
    capital: bool = False
    opens: bool = False  # it starts a sentence, with a capital that may mean no more than that
    fixed: bool = False  # part of a known label or expression, whatever else the word can mean


def tag(text: str, labels: Labels) -> list[Token]:
    """Where the screen has a "First line", "first" is not an ordinal."""
    words = list(split(text, labels))[:MAX_WORDS]
    _fix_expressions(words, labels)
    tokens: list[Token] = []
    while words:
        tokens.append(_next_token(words, tokens))
        words = words[len(tokens[-1].words) :]
    for before, token, after in zip([None, *tokens], tokens, [*tokens[1:], None], strict=False):
        _reconsider(before, token, after)
    for token, after in pairwise(tokens[4:]):  # "and type a name" starts to say why
        if token.words == ("and",) and not token.fixed and after.words[0] in ERRANDS and not after.capital:
            token.part = Part.PURPOSE
    return tokens


def split(text: str, labels: Labels = NO_LABELS) -> Iterator[Token]:
    """What is to be typed is left out, since it is not on the screen yet. "Type 2" may be a label, though."""
    text = _TYPING.sub(lambda said: said[0] if words_of(said["entry"]) in labels.whole else "type into", text)
    text = _CONTRACTED.sub(r"\1 is", text)
    shouted = text.isupper() or (text.istitle() and len(text.split()) > 4)
    opening = True
    for piece in _PIECES.finditer(text):
        written = piece.group()
        if piece.lastgroup == "quoted":
            yield from (Token((word,), quoted=True, fixed=True) for word in words_of(written[1:-1]))
        elif piece.lastgroup == "file":
            yield from (Token((word,), quoted=True, capital=True, fixed=True) for word in words_of(written))
        elif piece.lastgroup == "word":
            capital = written != written.lower() and not shouted and not (opening and written.istitle())
            yield Token((plain(written),), capital=capital, opens=opening and written.istitle())
        elif piece.lastgroup == "symbol" and (written not in "-–—,>" or len(text.split()) < 4):
            yield Token(words_of(written), fixed=written != "&")
        else:
            yield Token((written,), Part.BREAK)
        opening = written in ".!?"


def _fix_expressions(tokens: list[Token], labels: Labels) -> None:
    words = tuple(token.words[0] for token in tokens)
    for start in range(len(words)):
        for end in range(start + 2, min(start + _LONGEST_LABEL, len(words)) + 1):
            span = words[start:end]
            written = span in labels.whole or (len(span) == 2 and "".join(span) in labels.words)
            known = (written and not GLUE.issuperset(span)) or " ".join(span) in _EXPRESSIONS
            if known and PHRASES.get(span, (Part.VERB,))[0] is Part.VERB:
                # A noun at the end keeps its part, as it can still match a label: "New tab".
                ends_in_noun = PHRASES.get(span[-1:], (None,))[0] is Part.NOUN
                for token in tokens[start : end - ends_in_noun]:
                    token.fixed = True
    for token in tokens:  # "the Form menu": a capital and a label like it outweigh what the word can mean
        token.fixed |= token.capital and token.words in labels.whole and token.words != ("i",)


def _next_token(rest: list[Token], earlier: list[Token]) -> Token:
    first = rest[0]
    if first.part is Part.BREAK:
        return first
    for length in range(min(LONGEST, len(rest)), 0, -1):
        words = tuple(token.words[0] for token in rest[:length])
        if words not in PHRASES or any(token.fixed for token in rest[:length]):
            continue
        part, value = PHRASES[words]
        if value in (Relation.LEFT, Relation.RIGHT) and earlier and earlier[-1].part is Part.PLACE:
            continue  # "the top right of"
        return Token(words, part, value, capital=first.capital)
    return first


def _reconsider(before: Token | None, token: Token, after: Token | None) -> None:
    """Settle the words whose part depends on their neighbours."""
    word = " ".join(token.words)
    last = after is None or after.part in (Part.NOUN, Part.TIE, Part.RELATION, Part.BREAK)
    neighbours = {each.words[-1] for each in (before, after) if each}
    if token.part is Part.PLACE and word in ("left", "right") and neighbours & DIRECTED:
        token.part = Part.NAME
    elif token.part is Part.PLACE and before is None and after and after.part is Part.ARTICLE:
        token.part = Part.NAME  # "centre the text"
    elif word in ("a", "i") and before and before.part is not Part.BREAK:
        letter = after is None or (last and (token.capital or before.part is Part.ARTICLE))
        token.part = Part.NAME if letter else token.part
    elif word == "tick" and before and before.part in (Part.ARTICLE, Part.COLOUR, Part.SIZE):
        token.part = Part.NAME
    elif word in ("to", "from", "about") and _is_label(before, after):
        token.part, token.fixed = Part.NAME, True
        token.capital = True
    elif word in ("switch", "toggle", "sign", "link", "group") and before is None and not last:
        token.part = Part.NAME  # here it is a verb
    elif word == "not" and before and before.part is Part.BREAK:
        token.part, token.value = Part.RELATION, Relation.NOT


def _is_label(before: Token | None, after: Token | None) -> bool:
    """Whether a word stands alone before a noun, as in "the to field"."""
    opens = before is None or before.part in (Part.ARTICLE, Part.VERB)
    return opens and (after is None or (after.part is Part.NOUN and not after.value.everyday))
