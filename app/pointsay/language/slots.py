"""What may stand in each type of slot. A reader gives the slot's value, or None if these words cannot be one."""

import re
from collections.abc import Callable
from itertools import pairwise

from pointsay.language import key_slots
from pointsay.language.table import Table
from pointsay.language.tokens import VARIABLE, Words, has_stray_quote, written

MAX_LABEL_WORDS = 8

_ARROWS = frozenset({">", "->", "=>", "→", "›", "▸", "»"})
_FILE = re.compile(r"[^\s@]*[^\s@.]\.[a-z][a-z0-9]{1,4}", re.IGNORECASE)
_TABLE_FILE = re.compile(rf".+\.(?:csv|xlsx)|{VARIABLE}", re.IGNORECASE)
_CELL = r"\$?[A-Za-z]{1,3}\$?\d{1,7}"
# Two letters are a country, unless they are the ending of a common kind of file.
_DOMAIN = r"com|org|net|edu|gov|int|info|biz|dev|app|local|test|example|(?!py|md|sh|js|ts|rs|rb|cs|gz|xz|db|ps)[a-z]{2}"
_ADDRESS = re.compile(
    rf"(?:[a-z][a-z0-9+.-]{{1,15}}://|www\.|about:)(?:{VARIABLE}|\S)++|(?:localhost|\d{{1,3}}(?:\.\d{{1,3}}){{3}}"
    rf"|(?:[\w-]{{1,63}}\.){{1,8}}(?:{_DOMAIN})|[a-z][\w.-]{{0,99}}(?=:\d))(?::\d{{1,5}})?(?:[/?#](?:{VARIABLE}|\S)*+)?",
    re.IGNORECASE,
)


def description(words: Words, table: Table) -> str | None:
    if len(words) > 1 and (table.end_of("and", words) or words[-1].key == ","):
        return None
    return " ".join(written(words).split())


def _on_label(words: Words, table: Table) -> str | None:
    """A label that begins with a preposition, as its one capital shows: "On hold", "In stock", "To"."""
    is_label = words[0].text.istitle() and all(token.text.islower() for token in words[1:2])
    plain = table.end_of("relation", words) and not table.end_of("determiner", words, 1)
    return description(words, table) if is_label and plain else None


def _subject(words: Words, table: Table) -> str | None:
    """What follows a verb that labels begin with too. "Clear filters button" and "Open in new tab" have none."""
    if table.end_of("relation", words) and not _on_label(words, table):
        return None
    if table.end_of("and", words) or words[0].key in _ARROWS:
        return None
    is_button = table.kind_of(words) == "button" and not (len(words) == 1 and words[0].text.istitle())
    return None if is_button and not _is_determined(words, table) else description(words, table)


def _object(words: Words, table: Table) -> str | None:
    """The same, for verbs that also begin the names of tabs and columns."""
    return _subject(words, table) if _is_determined(words, table) or table.kind_of(words) != "part" else None


def _control(words: Words, table: Table) -> str | None:
    """What can hold a value: "Theme" or "the Size list", but not "the sidebar"."""
    is_place = table.kind_of(words) in ("area", "window", "part", "menu", "button")
    return None if is_place and words[0].text.islower() else _subject(words, table)


def _named(words: Words, table: Table) -> str | None:
    """An object with an article, a capital or quotes: "the total" or "Total", but not "more"."""
    return _object(words, table) if _is_determined(words, table) or not words[0].text[0].islower() else None


def _articled(words: Words, table: Table) -> str | None:
    return description(words, table) if table.end_of("determiner", words) else None


def _program(words: Words, table: Table) -> str | None:
    """The name of a program, or words that end in a noun for one: "Firefox", "the calculator"."""
    noun = any(table.end_of("program", words, at) == len(words) for at in range(len(words)))
    named = (
        len(words) <= 3 and not table.kind_of(words) and all(not token.text[0].islower() for token in words)
    )
    return _object(words, table) if noun or named else None


def _unpathed(words: Words, table: Table) -> str | None:
    return None if any(token.key in _ARROWS for token in words) else description(words, table)


def _source(words: Words, table: Table) -> str | None:
    """What is dragged. It does not end half way through "next to"."""
    return (
        None
        if table.end_of("before_to", words[-1:]) and words[-1].text.islower()
        else description(words, table)
    )


def _where(words: Words, table: Table) -> str | None:
    """A place, with the word that leads to it: "in the row for Bolt"."""
    return description(words, table) if 0 < table.end_of("where", words) < len(words) else None


def _caption(words: Words, table: Table) -> str | None:
    """The few words that name a field."""
    short = (
        len(words) <= 5
        and not table.holds("and", words)
        and words[0].text[0].isalpha()
        and written(words).count("(") == written(words).count(")")
    )
    return _control(words, table) if short else None


def _remark(words: Words, table: Table) -> str | None:
    """Words that ask for nothing, such as the reason for a step."""
    return None if table.end_of("task", words) or table.holds("acting", words) else written(words)


def _purpose(words: Words, table: Table) -> str | None:
    """What a step is for. It holds no value, which would be lost."""
    valued = any(literal((token,), table) is not None or is_file((token,)) for token in words)
    return None if valued or table.holds("acting", words) else written(words)


def quoted(words: Words, table: Table) -> str | None:
    if len(words) > 1:
        return None
    return words[0].text if words[0].is_variable else words[0].content


def literal(words: Words, table: Table) -> str | None:
    """What can only be a value: quoted, or one word with a digit, an @ or a variable in it."""
    if (
        len(words) == 1
        and words[0].key
        and re.search(r"[\d@{]", words[0].text)
        and not has_stray_quote(words)
    ):
        return words[0].text
    return quoted(words, table)


def _value(words: Words, table: Table) -> str | None:
    """Text with or without quotes. "Your name" and "field for the date" speak of a value, and are none."""
    if (text := quoted(words, table)) is not None:
        return text
    if (
        not all(token.key for token in words)
        or has_stray_quote(words)
        or table.end_of("unfinished", words[-1:])
    ):
        return None
    if words[0].text.islower() and len(words) > 1 and table.end_of("determiner", words):
        return None
    if table.end_of("and", words) or (words[0].text.islower() and table.end_of("not_a_value", words)):
        return None
    return written(words)


def _plain_value(words: Words, table: Table) -> str | None:
    """A value that could not be part of a description, as "column header" could."""
    described = len(words) > 1 and words[0].text.islower() and table.holds("determiner", words)
    return None if described or table.kind_of(words) else _value(words, table)


def _name(words: Words, table: Table) -> str | None:
    """A label that is written as one, with a capital or in quotes."""
    if words[0].text[0].islower() or len(words) > MAX_LABEL_WORDS or table.end_of("article", words):
        return None
    return _value(words, table)


def _option(words: Words, table: Table) -> str | None:
    """A name with no place after it."""
    placed = table.holds("determiner", words) or table.holds("place_relation", words)
    return None if placed or table.kind_of(words) else _name(words, table)


def _values(words: Words, table: Table) -> tuple[str, ...] | None:
    """One value, or a list. A lone "and" between unquoted words is the one in "Trinidad and Tobago"."""
    items = listed(words, table)
    if not (is_plain_list(words, table) or all(quoted(item, table) is not None for item in items)):
        items = [words]
    values = tuple(value for item in items if (value := _value(item, table)) is not None)
    return values if len(values) == len(items) else None


def _both(words: Words, table: Table) -> tuple[str, ...] | None:
    first, *others = (_value(item, table) for item in listed(words, table))
    return (first, others[0]) if first and len(others) == 1 and others[0] else None


def _all_quoted(words: Words, table: Table) -> tuple[str, ...] | None:
    return (
        _values(words, table)
        if all(quoted(item, table) is not None for item in listed(words, table))
        else None
    )


def _items(words: Words, table: Table) -> tuple[str, ...] | None:
    """The items of a menu path, or of what is left of one."""
    cuts = [-1, *(at for at, token in enumerate(words) if token.key in _ARROWS), len(words)]
    items = []
    for before, end in pairwise(cuts):
        item = words[before + 1 : end]
        if (
            not 0 < len(item) <= MAX_LABEL_WORDS
            or table.end_of("article", item)
            or table.end_of("button", item) == len(item)
        ):
            return None
        if (text := quoted(item, table)) is None and not all(token.key for token in item):
            return None
        items.append(" ".join(written(item).split()) if text is None else text)
    return tuple(items)


def _labels(words: Words, table: Table) -> tuple[str, ...] | None:
    """The same, where the words might go on to describe a place or a purpose."""
    described = table.holds("article", words) or table.holds("purpose", words) or words[0].text[0].islower()
    return None if described else _items(words, table)


def _path(words: Words, table: Table) -> tuple[str, ...] | None:
    items = _items(words, table)
    return items if items and len(items) > 1 else None


def _number(words: Words, table: Table) -> float | None:
    text = " ".join(token.key for token in words)
    return (
        float(text.replace(",", "."))
        if re.fullmatch(r"-?(?:\d{0,9}[.,])?\d{1,9}", text)
        else table.numbers.get(text)
    )


def _count(words: Words, table: Table) -> int | None:
    number = _number(words, table)
    return int(number) if number is not None and float(number).is_integer() else None


def _repeat(words: Words, table: Table) -> int | None:
    found = re.fullmatch(r"[x×] ?(\d{1,9})|(\d{1,9}) ?[x×]", written(words))
    return int(found[1] or found[2]) if found else None


def _seconds(words: Words, table: Table) -> float | None:
    """A number and its unit: 2s, 500 ms, half a minute."""
    if joined := re.fullmatch(r"([-\d.,]+)([a-z]+)", words[0].key) if len(words) == 1 else None:
        words = (words[0]._replace(key=joined[1]), words[0]._replace(key=joined[2]))
    number, unit = _number(words[:-1], table), table.units.get(words[-1].key)
    return None if number is None or unit is None else number * unit


def _shaped(shape: re.Pattern[str]) -> Callable[[Words, Table], str | None]:
    def read(words: Words, table: Table) -> str | None:
        text = words[0].text if words[0].content is None else words[0].content
        return text if len(words) == 1 and len(text) < 10_000 and shape.fullmatch(text) else None

    return read


def _variable(words: Words, table: Table) -> str | None:
    name = _shaped(re.compile(rf"{VARIABLE}|\w+"))(words, table)
    return name and name.strip("{}").strip()


def is_file(words: Words) -> bool:
    return len(words) == 1 and _FILE.fullmatch(words[0].text) is not None


def listed(words: Words, table: Table) -> list[Words]:
    """The items of "A, B and C"."""
    items, start, at = [], 0, 0
    while at < len(words):
        end = table.end_of("and", words, at)
        if end and start < at and end < len(words):
            items.append(words[start:at])
            start = end
        at = max(end, at + 1)
    return [*items, words[start:]]


def is_plain_list(words: Words, table: Table) -> bool:
    """Three short items or more, with commas between them and an "and" before the last."""
    items = listed(words, table)
    if len(items) < 3 or any(len(item) > 5 for item in items):
        return False
    return words[len(items[0])].key == "," and words[-len(items[-1]) - 1].key != ","


def _is_determined(words: Words, table: Table) -> bool:
    return bool(table.end_of("determiner", words)) or quoted(words[:1], table) is not None


DESCRIPTIONS: dict[str, Callable[[Words, Table], str | None]] = {
    "target": description,
    "on_label": _on_label,
    "subject": _subject,
    "object": _object,
    "control": _control,
    "named": _named,
    "articled": _articled,
    "program": _program,
    "source": _source,
    "unpathed": _unpathed,
    "caption": _caption,
    "where": _where,
}
VALUES: dict[str, Callable[[Words, Table], object]] = {
    "text": _value,
    "plain": _plain_value,
    "quoted": quoted,
    "literal": literal,
    "name": _name,
    "option": _option,
    "values": _values,
    "both": _both,
    "all_quoted": _all_quoted,
    "items": _items,
    "labels": _labels,
    "path": _path,
}
READERS: dict[str, Callable[[Words, Table], object]] = {
    **DESCRIPTIONS,
    **VALUES,
    "_": lambda words, table: written(words),
    "short": lambda words, table: written(words) if len(words) <= MAX_LABEL_WORDS else None,
    "in_quotes": lambda words, table: written(words) if quoted(words, table) else None,
    "closing": lambda words, table: written(words) if table.end_of("closing", words) == len(words) else None,
    "word": lambda words, table: written(words) if len(words) == 1 and words[0].key else None,
    "remark": _remark,
    "purpose": _purpose,
    **key_slots.READERS,
    "number": _number,
    "count": _count,
    "repeat": _repeat,
    "seconds": _seconds,
    "variable": _variable,
    "braced": lambda words, table: _variable(words, table) if words[0].is_variable else None,
    "placeholder": _shaped(re.compile(rf"{VARIABLE}\S*")),
    "address": _shaped(_ADDRESS),
    "file": _shaped(_FILE),
    "table_file": _shaped(_TABLE_FILE),
    "cell": _shaped(re.compile(rf"{_CELL}|[A-Za-z]{{0,3}}{VARIABLE}\d*")),
    "range": _shaped(re.compile(rf"{_CELL}[:-]{_CELL}")),
    "symbol": _shaped(re.compile(r"[^\w\s]{1,3}")),
    "bullet": _shaped(re.compile(r"\(?\d{1,2}\)|[a-z]\)|[-*•]")),
}
