"""`{name}` and `{name:format}` in the text and descriptions of a step. `{{` and `}}` are plain braces."""

import datetime
import functools
import re
import unicodedata
from collections.abc import Mapping

from pointsay.errors import BadInput
from pointsay.flows.values.cells import Quantity, Unknown
from pointsay.flows.values.formats import shown
from pointsay.flows.values.quantities import DATE_FORMAT, NUMBER_FORMAT, date_of, formatted, not_a
from pointsay.flows.values.region import region

Values = Mapping[str, str]
"""By the `key_of` each name."""

TODAY = "today"
NAME = r"[^{}\n\"]{1,100}"
_PIECE = re.compile(r"\{\{|\}\}|\{(" + NAME + r")\}")
_NOT_IN_NAMES = re.compile(r'[/\\:*?"<>|\x00-\x1f]|\A[.~]|\.\Z')
# After any other name, a colon and a space belong to the heading of a column.
_FORMATTED = re.compile(
    rf"(?i:(today)(?: ?([-+]) ?(\d{{1,4}})(?: days?)?)?(?:: *(.+))?)|(.+?):({DATE_FORMAT}|{NUMBER_FORMAT})"
)
_QUOTES = re.compile('["“”«»`]')


@functools.lru_cache(maxsize=4096)  # a sheet's every row asks for the same few
def key_of(name: str) -> str:
    """What `First name`, ` first_name ` and `FIRST-NAME:` have in common."""
    name = unicodedata.normalize("NFKC", name).casefold()
    return re.sub(r"[\s_\-\u200b\ufeff]+", "", name).rstrip(":*") or name.strip()


def names_in(template: str) -> list[str]:
    """Without their formats."""
    return [name_in(words) for words in pieces_in(template)]


def pieces_in(template: str) -> list[str]:
    """What stands between each pair of braces."""
    return [found[1].strip() for found in _PIECE.finditer(template) if found[1] and found[1].strip()]


@functools.lru_cache(maxsize=4096)
def name_in(piece: str) -> str:
    found = _FORMATTED.fullmatch(piece)
    return (found[1] or found[5]).strip() if found else piece


def today(dates: str) -> Quantity:
    now = datetime.datetime.now().replace(microsecond=0)
    return Quantity(shown(now, region(dates=dates).dates, region()), now, dates=dates)


def value_of(piece: str, values: Values) -> str:
    piece = piece.strip()
    value = values[key_of(name := name_in(piece))]
    if name == piece or isinstance(value, Unknown) or not (found := _FORMATTED.fullmatch(piece)):
        return value
    form = found[4] or found[6]
    if found[4] and not re.fullmatch(DATE_FORMAT, form):
        raise BadInput(f"{{{piece}}} has no format of a date. Write it like {{today:yyyy-mm-dd}}.")
    if found[2]:
        if (day := date_of(value)) is None:
            raise not_a("date", value)
        day += datetime.timedelta(days=int(found[2] + found[3]))
        value = shown(day, region(dates=getattr(value, "dates", "")).dates, region())
    return formatted(value, form) if form else value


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
    return value_of(found[1], values) if found[1].strip() else found[0]
