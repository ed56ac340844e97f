"""A line as tokens. Quoted text and a flow's `{variable}` are one token each, so no form looks inside them."""

import re
from typing import NamedTuple

from pointsay.errors import BadInput

MAX_TOKENS = 3000

VARIABLE = r"\{[^{}\n\"]{1,100}\}"
_CLOSING = {'"': '"', "'": "'", "“": "”", "„": "“", "‘": "’", "«": "»", "「": "」", "『": "』"}
_UNSPACED = "\u3000-\u30ff\u3400-\u9fff\uff01-\uff65"  # Chinese and Japanese, where each letter is a token
_ARROW = r"->|=>|→|›|▸|>(?![>=])"
_BOUNDARY = rf"(?=[\s{_UNSPACED}]|\Z|[,;:.!?)]+(?:\s|\Z)|{_ARROW})"
# Punctuation leaves a word only at its end, and never the key of "ctrl+," or the dots of "Save As...".
_END_MARK = rf"(?<!\+)(?:[,;:!?]|(?<!\.)\.)(?=[\s{_UNSPACED}]|\Z|[!?])|[,;](?=(?:and )?then )"
_WORD = re.compile(
    rf"{_ARROW}|[{_UNSPACED}]|(?:{VARIABLE}|\S)"
    rf"(?:{VARIABLE}|(?!{_END_MARK}|(?<=\w)(?:{_ARROW})\s?\w)[^\s{_UNSPACED}“„«])*"
)
_SPACE = re.compile(r"\s*")
_AT_BOUNDARY = re.compile(_BOUNDARY)
_SPACED_LETTER = re.compile(rf"[^\W{_UNSPACED}]")


class Token(NamedTuple):
    text: str  # as it was written
    gap: str  # what came between it and the token before
    key: str  # what patterns compare: lower case, and empty for quoted text
    content: str | None = None  # what stood between its quotes

    @property
    def is_variable(self) -> bool:
        return re.fullmatch(VARIABLE, self.text) is not None


Words = tuple[Token, ...]


def tokenize(line: str) -> Words:
    tokens: list[Token] = []
    unclosed: set[str] = set()
    at = 0
    while gap := _SPACE.match(line, at):
        at = gap.end()
        if at == len(line):
            break
        if len(tokens) == MAX_TOKENS:
            raise BadInput(
                f"The line has more than {MAX_TOKENS:,} words outside quotes, which is the limit. "
                "Split it, and put long text in quotes."
            )
        opening = line[at]
        end = _quote_end(line, at) if opening in _CLOSING and opening not in unclosed else None
        if end:
            content = line[at + 1 : end - 1].replace(f"\\{_CLOSING[opening]}", _CLOSING[opening])
            tokens.append(Token(line[at:end], gap[0], "", content.strip() if opening == "«" else content))
        else:
            unclosed.add(opening)
            word = _WORD.match(line, at)
            assert word
            tokens.append(Token(word[0], gap[0], word[0].casefold().replace("’", "'")))
        at += len(tokens[-1].text)
    return tuple(tokens)


def written(words: Words) -> str:
    """The words exactly as they stood in the line."""
    return "".join(token.gap + token.text for token in words)[len(words[0].gap) :] if words else ""


def has_stray_quote(words: Words) -> bool:
    return any(token.content is None and token.text[0] in _CLOSING for token in words)


def outside_quotes(pattern: str, text: str) -> list[re.Match[str]]:
    """Where the regular expression matches, in any case. Quoted text reads as underscores."""
    blanked = "".join(
        token.gap + (token.text if token.content is None else "_" * len(token.text))
        for token in tokenize(text)
    )
    return list(re.finditer(pattern, blanked + text[len(blanked) :], re.IGNORECASE))


def _quote_end(line: str, start: int) -> int | None:
    """Just past the closing quote. The text may hold quotes of its own, paired or after a backslash."""
    closing = _CLOSING[line[start]]
    inner = False
    fallback: int | None = None  # for text that ends in a backslash, or leaves an inner quote open
    settled = False
    at = start
    while (at := line.find(closing, at + 1)) > 0:
        may_end = _AT_BOUNDARY.match(line, at + 1) is not None
        after_letter = _SPACED_LETTER.match(line, at - 1) is not None
        if line[at - 1] == "\\" or inner:
            if may_end and not settled:
                fallback = at + 1
            settled |= inner and fallback is not None
            inner &= line[at - 1] == "\\"
        elif (may_end and not _stray_follows(line, at)) or closing not in "\"'’":
            return at + 1
        elif closing == '"' and not (may_end or after_letter):
            inner, settled = True, fallback is not None
    return fallback


def _stray_follows(line: str, at: int) -> bool:
    """Whether the next double quote can only be a closing one, as after the 5 of `"5" nails"`."""
    following = line.find('"', at + 1) if line[at] == '"' else -1
    return (
        following > 0
        and line[following - 1].isalpha()
        and line[following - 1].isascii()
        and _AT_BOUNDARY.match(line, following + 1) is not None
    )
