"""Days and times as people write them in a step, and as fields show them."""

import datetime
import re
from typing import NamedTuple

MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_PART = r"(\d{1,4}|[^\W\d]{1,9})"
_THREE_PARTS = re.compile(rf"{_PART}( ?[./-] ?|,? ){_PART}( ?[./-] ?|,? ){_PART}")
_HINTS = {"d": "d", "dd": "d", "tt": "d", "jj": "d", "gg": "d", "m": "m", "mm": "m"}
_HINTS |= dict.fromkeys(("yy", "yyyy", "jjjj", "aaaa"), "y")
_TIME = re.compile(r"(\d{1,2})(?: ?: ?(\d\d)(?: ?: ?(\d\d))?)? ?(?:([ap])\.? ?m\.?)?", re.IGNORECASE)


class DateFormat(NamedTuple):
    order: str = "ymd"
    separators: tuple[str, str] = ("-", "-")
    has_century: bool = True
    month_letters: int = 0  # 3 for Mar, more for March, and none for a number

    def written(self, day: datetime.date) -> str:
        name = MONTHS[day.month - 1].title()
        parts = {
            "d": f"{day.day:02}",
            "m": (name[:3] if self.month_letters == 3 else name) if self.month_letters else f"{day.month:02}",
            "y": f"{day.year:04}" if self.has_century else f"{day.year % 100:02}",
        }
        first, second, third = (parts[each] for each in self.order)
        return f"{first}{self.separators[0]}{second}{self.separators[1]}{third}"

    def is_shown(self, day: datetime.date, text: str) -> bool:
        return _parts(text) == _parts(self.written(day))


def month_named(word: str) -> int | None:
    word = word.lower().strip(".,")
    return next((at for at, name in enumerate(MONTHS, 1) if len(word) >= 3 and name.startswith(word)), None)


def day_in(text: str) -> datetime.date | None:
    """Only what can mean one day: 2027-03-05, 5 March 2027 or March 5th, 2027."""
    found = _THREE_PARTS.fullmatch(re.sub(r"(?<=\d)(st|nd|rd|th)( of)?\b", "", text.strip()))
    formats = formats_of(found[0]) if found else []
    if not (found and len(formats) == 1 and formats[0].has_century):
        return None
    if not (formats[0].month_letters or (formats[0].order == "ymd" and formats[0].separators == ("-", "-"))):
        return None
    parts = dict(zip(formats[0].order, found.groups()[::2], strict=True))
    try:
        return datetime.date(int(parts["y"]), month_named(parts["m"]) or int(parts["m"]), int(parts["d"]))
    except ValueError:
        return None


def is_date(text: str) -> bool:
    """Also one that could be several days, such as 01/02/26."""
    return bool(_THREE_PARTS.fullmatch(text.strip()) and formats_of(text))


def is_same_date(written: str, shown: str) -> bool:
    """Part for part, though a field may put in zeros and the century."""
    wanted, found = _parts(written), _parts(shown)
    if len(wanted) != len(found) or re.search(r"\b00\d\d\b", shown):
        return False
    return all(
        one is not None and other in (one, one + 2000) for one, other in zip(wanted, found, strict=True)
    )


def formats_of(text: str) -> list[DateFormat]:
    """Each format that a field's value or hint may be in: 01/02/2026 has two."""
    for start in re.finditer(r"\b\w", text):
        if found := _THREE_PARTS.match(text, start.start()):
            parts, marks = [each.lower() for each in found.groups()[::2]], found.groups()[1::2]
            first, second = (each.strip() if each.strip() in ("/", "-", ".") else each for each in marks)
            formats = []
            is_dotted = first == "." and parts[0].isdecimal()  # no country has that with the month first
            for order in ("dmy", "ymd") if is_dotted else ("dmy", "mdy", "ymd"):
                named = dict(zip(order, parts, strict=True))
                if all(_may_be(kind, part) for kind, part in named.items()):
                    letters = len(named["m"]) if month_named(named["m"]) else 0
                    formats.append(DateFormat(order, (first, second), len(named["y"]) == 4, letters))
            if formats:
                return formats
    return []


def time_in(text: str) -> datetime.time | None:
    found = _TIME.fullmatch(text.strip())
    if not (found and (found[2] or found[4])):
        return None
    hour, minute, second = (int(each or 0) for each in found.groups()[:3])
    if found[4] and not 1 <= hour <= 12:
        return None
    hour = hour % 12 + 12 * (found[4].lower() == "p") if found[4] else hour
    return datetime.time(hour, minute, second) if hour < 24 and minute < 60 and second < 60 else None


def _may_be(kind: str, part: str) -> bool:
    if not part.isdecimal():
        return _HINTS.get(part) == kind or (kind == "m" and month_named(part) is not None)
    return (
        len(part) in (2, 4)
        if kind == "y"
        else len(part) <= 2 and 1 <= int(part) <= (31 if kind == "d" else 12)
    )


def _parts(text: str) -> list[int | None]:
    words = re.findall(r"\d+|[^\W\d]{3,}", text)
    return [int(each) if each.isdecimal() else month_named(each) for each in words]


def shows_seconds(text: str) -> bool:
    """Counting colons will not do: a caret or a border may be read as one."""
    return bool(re.search(r"[\w-]\s*:\s*[\w-]{2}\s*:\s*[\w-]{2}", text))
