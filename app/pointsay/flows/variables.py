"""`{name}` in the text and descriptions of a step. `{{` and `}}` are plain braces."""

import re
import unicodedata
from collections.abc import Mapping

Values = Mapping[str, str]
"""By the `key_of` each name."""

NAME = r"[^{}\n\"]{1,100}"
_PIECE = re.compile(r"\{\{|\}\}|\{(" + NAME + r")\}")
_NOT_IN_NAMES = re.compile(r'[/\\:*?"<>|\x00-\x1f]|\A[.~]|\.\Z')
_QUOTES = re.compile('["“”«»`]')


def key_of(name: str) -> str:
    """What `First name`, ` first_name ` and `FIRST-NAME:` have in common."""
    name = unicodedata.normalize("NFKC", name).casefold()
    return re.sub(r"[\s_\-\u200b\ufeff]+", "", name).rstrip(":*") or name.strip()


def names_in(template: str) -> list[str]:
    return [found[1].strip() for found in _PIECE.finditer(template) if found[1] and found[1].strip()]


def escaped(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")


def filled(template: str, values: Values) -> str:
    """In one pass, so that braces in a value stay braces."""
    return _PIECE.sub(lambda found: _value(found, values), template)


def filled_file_name(template: str, values: Values) -> str:
    """A value can only be part of a name: it never leads to another folder."""

    def harmless(found: re.Match[str]) -> str:
        value = _value(found, values)
        return _NOT_IN_NAMES.sub("_", value.strip() or "_") if names_in(found[0]) else value

    return _PIECE.sub(harmless, template)


def filled_description(template: str, values: Values) -> str:
    """A value that stands alone goes in quoted, so that `Top Gear` is a label and not a place."""

    def quoted(found: re.Match[str]) -> str:
        if not names_in(found[0]):
            return _value(found, values)
        value = " ".join(_QUOTES.sub(" ", _value(found, values)).split())
        before, after = template[: found.start()], template[found.end() :]
        alone = not (before[-1:].strip() or after[:1].strip(" ,")) and len(_QUOTES.findall(before)) % 2 == 0
        return f'"{value}"' if alone else value

    return _PIECE.sub(quoted, template)


def _value(found: re.Match[str], values: Values) -> str:
    if found[1] is None:
        return found[0][0]
    return values[key_of(found[1])] if found[1].strip() else found[0]
