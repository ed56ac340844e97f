"""Knowing a secret by its name, and keeping it out of whatever is shown or stored."""

import re
from collections.abc import Mapping
from typing import Any

from pointsay.language.step import MASK

_SECRET_NAME = re.compile(
    r"\b(\w*pass ?(word|wort|phrase|code)s?|passwd|pwd?|\w*kennwort|mot de passe|contraseña|senha|pin|secret"
    r"|token|(api|access|private|secret) ?key|cv[cv]|otp)\d*\b",
    re.IGNORECASE,
)
_JOINTS = re.compile(r"[_\-.]|(?<=[a-z])(?=[A-Z])")
_SHORTEST = 4  # masking every "1" would leave nothing to read
_PIECE = 8  # characters: so much of a secret gives it away, as when a message has cut it short


def names_a_secret(name: str) -> bool:
    """Of a description, a label or a column: "the Password field", `user_password`, `ApiKey`."""
    return bool(_SECRET_NAME.search(_JOINTS.sub(" ", name)))


class SecretMasker:
    """It is told each secret that this process handles. Messages quote the screen, where one may show."""

    def __init__(self) -> None:
        self._secrets: frozenset[str] = frozenset()

    @property
    def knows_any(self) -> bool:
        return bool(self._secrets)

    def add(self, secret: str) -> None:
        if len(secret.strip()) >= _SHORTEST:
            self._secrets |= {secret.strip()}

    def masked(self, text: str) -> str:
        hidden = [False] * len(text)
        for secret in self._secrets:
            size = min(len(secret), _PIECE)
            pieces = {secret[at : at + size] for at in range(len(secret) - size + 1)}
            cut_short = {f"{secret[:length]}…" for length in range(_SHORTEST, size)}
            for piece in pieces | cut_short:
                at = text.find(piece)
                while at >= 0:
                    hidden[at : at + len(piece)] = [True] * len(piece)
                    at = text.find(piece, at + 1)
        if not any(hidden):
            return text
        return "".join(
            letter if not hidden[at] else "" if at and hidden[at - 1] else MASK
            for at, letter in enumerate(text)
        )

    def masked_json(self, value: Any) -> Any:
        if isinstance(value, str):
            return self.masked(value)
        if isinstance(value, Mapping):
            return {key: self.masked_json(each) for key, each in value.items()}
        if isinstance(value, list | tuple):
            return [self.masked_json(each) for each in value]
        return value
