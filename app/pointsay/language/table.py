"""One language's words and forms, read from `tables/`. The English table says what each key means."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from pointsay.language.patterns import Choice, Pattern, Sequence, compiled, starts
from pointsay.language.tokens import Token, Words, tokenize, written

_FOLDER = Path(__file__).with_name("tables")


@dataclass(frozen=True)
class Form:
    do: str  # a verb, or one of the parser's own: see `forms.py`
    patterns: tuple[Pattern, ...]
    given: dict[str, Any]  # fields that the form fills itself
    command: bool  # no label reads like this


class Table:
    def __init__(self, content: dict[str, Any]) -> None:
        self.phrases: dict[str, list[str]] = content["words"] | content.get("kinds", {})
        self.kinds: list[str] = list(content.get("kinds", ()))
        self.numbers: dict[str, float] = content.get("numbers", {})
        self.units: dict[str, float] = content.get("units", {})
        self._lists: dict[str, Choice] = {}
        self._keys: dict[str, tuple[str, ...]] = {}
        suffixes = "|".join(self.phrases.get("compound", ()))
        self._compound = re.compile(rf"(.+)([-+])({suffixes})", re.IGNORECASE) if suffixes else None
        fixed = [tuple(token.key for token in tokenize(phrase)) for phrase in self.phrases.get("fixed", ())]
        self._fixed = Choice(list(fixed))
        self._content = content

    @cached_property
    def forms(self) -> list[Form]:
        return self._forms("forms")

    @cached_property
    def continuations(self) -> list[Form]:
        return self._forms("continuations")

    @cached_property
    def leftovers(self) -> list[Form]:
        return self._forms("leftovers")

    def prepared(self, words: Words) -> Words:
        """With "ctrl-click" as two tokens, and a fixed phrase such as "terms and conditions" as one."""
        tokens: list[Token] = []
        at = 0
        while at < len(words):
            token, end = words[at], max([at + 1, *starts(self._fixed, words, at)])
            parts = self._compound.fullmatch(token.text) if self._compound and token.key else None
            if end > at + 1:
                tokens.append(
                    Token(written(words[at:end]), token.gap, " ".join(each.key for each in words[at:end]))
                )
            elif parts:
                tokens += (
                    Token(parts[1], token.gap, parts[1].casefold()),
                    Token(parts[3], parts[2], parts[3].lower()),
                )
            else:
                tokens.append(token)
            at = end
        return tuple(tokens)

    def end_of(self, name: str, words: Words, at: int = 0) -> int:
        """Where the longest phrase of that list ends, if one starts at `at`. Otherwise 0."""
        return max(starts(self._list(name), words, at), default=0)

    def holds(self, name: str, words: Words) -> bool:
        return any(self.end_of(name, words, at) for at in range(len(words)))

    def kind_of(self, words: Words) -> str:
        """The kind of control that a description names: a field in "the Name box in the dialog"."""
        for at in range(len(words)):
            if at and self._turns_to_a_place(words, at):
                break
            end, kind = max(((self.end_of(kind, words, at), kind) for kind in self.kinds), default=(0, ""))
            if end and (end == len(words) or self._follows_a_kind(words, end)):
                return kind
        return ""

    def _follows_a_kind(self, words: Words, at: int) -> bool:
        return not words[at].key or words[at].key[0] == "(" or bool(self.end_of("after_kind", words, at))

    def _turns_to_a_place(self, words: Words, at: int) -> bool:
        end = self.end_of("relation", words, at)
        return bool(end and self.end_of("determiner", words, end))

    def _list(self, name: str) -> Choice:
        if name not in self._lists:
            self._lists[name] = Choice([self._compiled(phrase) for phrase in self.phrases.get(name, ())])
        return self._lists[name]

    def _compiled(self, pattern: str) -> Sequence:
        def keys(text: str) -> tuple[str, ...]:
            if text not in self._keys:
                self._keys[text] = tuple(token.key for token in self.prepared(tokenize(text)))
            return self._keys[text]

        def named(name: str) -> Choice:
            assert name in self.phrases, name
            return self._list(name)

        return compiled(pattern, keys, named)

    def _forms(self, section: str) -> list[Form]:
        return [self._form(dict(entry)) for entry in self._content.get(section, ())]

    def _form(self, entry: dict[str, Any]) -> Form:
        do, say, command = entry.pop("do"), entry.pop("say"), entry.pop("command", False)
        return Form(do, tuple(Pattern(self._compiled(each)) for each in say), entry, command)


@cache
def tables() -> tuple[Table, ...]:
    """English comes first, and wins a tie."""
    paths = sorted(_FOLDER.glob("*.toml"), key=lambda path: (path.stem != "en", path.stem))
    return tuple(Table(tomllib.loads(path.read_text(encoding="utf-8"))) for path in paths)


def mentions_secret(text: str) -> bool:
    """Whether it speaks of a password, a PIN or the like, in any of the languages."""
    return _secret_words().search(text) is not None


@cache
def _secret_words() -> re.Pattern[str]:
    words = "|".join(re.escape(word) for table in tables() for word in table.phrases["secret"])
    return re.compile(rf"(?:(?<![a-zA-Z])|(?<=[a-z])(?=[A-Z]))(?i:(?:{words})s?)(?![a-z])")
