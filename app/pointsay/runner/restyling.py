"""Whether what a field shows is the text that was typed, perhaps in the field's own style."""

import re
import unicodedata
from decimal import Decimal
from enum import Enum

from pointsay.grounding.screen_text import without_lookalikes

_QUOTES = str.maketrans("“”„«»‘’‚`´–—−", '"""""' + "'''''" + "---")
_NUMBER = re.compile(r"[^\w(-]{0,3}?(-?)\W?(\d[\d.,' ]*?|[.,]\d+) ?(?:[^\w\s.,]|[a-z]{2,3})?")
_MASK_SEPARATORS = frozenset(" -/.():+_")


class Likeness(Enum):
    SAME = "same"  # or restyled: in case, in spacing, with a mask's separators, or 12.5 as 12.50
    THINNED = "thinned"  # without some separators or final zeros, which is either a style or dropped keys
    DIFFERENT = "different"
    UNREAD = "unread"


def likeness(typed: str, shown: str, *, from_pixels: bool = False) -> Likeness:
    typed, shown = plain(typed), plain(shown)
    if typed == shown:
        return Likeness.SAME
    # From pixels, O and 0 are one letter. A number has only digits, so it is read as such.
    if from_pixels and not re.search(r"[^\W\d]", typed):
        shown = shown.translate(str.maketrans("oli|", "0111"))
    if (wanted := _numbers(typed)) and (seen := _numbers(shown)) and not re.search(r"\d \d", typed):
        keeps_zeros = _leading_zeros(typed) == _leading_zeros(shown) and _unit(typed) in ("", _unit(shown))
        if not (wanted <= seen and keeps_zeros):
            return Likeness.DIFFERENT
        return Likeness.THINNED if len(_letters(shown)) < len(_letters(typed)) else Likeness.SAME
    if _are_same_parts(typed, shown):
        return Likeness.SAME
    digits = re.sub(r"\D", "", typed)
    if from_pixels:
        typed, shown = without_lookalikes(typed), without_lookalikes(shown)
    if _letters(typed) != _letters(shown):
        return Likeness.DIFFERENT
    if _is_within(typed, shown):
        return (
            Likeness.SAME
            if set(shown) - set(typed) <= _MASK_SEPARATORS | set("$€£¥%")
            else Likeness.DIFFERENT
        )
    is_code = len(digits) >= 6 and not wanted  # a date, or a phone or account number
    bare = re.sub(r"[ \-/.():]" if is_code else " ", "", typed)
    # A postcode may lose its space. Words may not, though a picture of them may be read without it.
    may_be_thinned = from_pixels or digits
    return Likeness.THINNED if may_be_thinned and _is_within(bare, shown) else Likeness.DIFFERENT


def is_completed(typed: str, shown: str) -> bool:
    """Whether the field has added an ending of its own, as York becomes Yorkton."""
    typed, shown = (without_lookalikes(plain(text)) for text in (typed, shown))
    return bool(typed) and len(shown) > len(typed) and shown.startswith(typed)


def is_inserted(typed: str, before: str | None, after: str, *, may_rewrite: bool = False) -> bool:
    """Whether `after` is `before` with `typed` at the caret, or in place of a selection.

    An editor `may_rewrite` what is round it, as when it closes a bracket.
    """
    new, old, text = (plain(each).replace(" ", "") for each in (after, before or "", typed))
    if before is None or new == text or (may_rewrite and new.count(text) > old.count(text)):
        return text in new
    return after != before and any(
        old.startswith(new[:at]) and old[at:].endswith(new[at + len(text) :])
        for at in range(len(new))
        if new.startswith(text, at)
    )


def plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text.translate(_QUOTES)).casefold().split())


def _numbers(text: str) -> set[Decimal]:
    """Each value that it may have: 1,250 is a thousand and more, or little more than one."""
    found, values = _NUMBER.fullmatch(text), set()
    for mark, grouping in (".,", ",.") if found else ():
        assert found
        whole, _, fraction = found[2].strip().partition(mark)
        is_grouped = re.fullmatch(
            rf"\d*|[1-9]\d{{0,2}}(?:[{grouping}' ]\d{{2,3}})*[{grouping}' ]\d{{3}}", whole
        )
        if is_grouped and re.fullmatch(r"\d*", fraction):
            values.add(Decimal(f"{found[1]}{re.sub('[^0-9]', '', whole) or 0}.{fraction or 0}"))
    return values


def _leading_zeros(number: str) -> str:
    return "".join(re.findall(r"^\D*(0+)\d", number))


def _unit(number: str) -> str:
    return "".join(re.findall(r"[a-z]+$", number))


def _are_same_parts(typed: str, shown: str) -> bool:
    """Of a date or a time: 5/3/2027 is 05/03/2027."""
    if not all(
        re.fullmatch(r"\d{1,4}([/:-]\d{1,4}){1,2}|\d{1,2}\.\d{1,2}\.\d{4}", text) for text in (typed, shown)
    ):
        return False
    ours, theirs = (re.findall(r"\d+", text) for text in (typed, shown))
    return len(ours) == len(theirs) and all(b in (a, a.zfill(2)) for a, b in zip(ours, theirs, strict=True))


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def _is_within(text: str, longer: str) -> bool:
    rest = iter(longer)
    return all(letter in rest for letter in text)
