"""A workbook's numbers and dates, written as their number formats say."""

import datetime
import math
import re
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

from pointsay.flows.values.cells import Quantity, Unshown
from pointsay.flows.values.region import Region

_TOKEN = re.compile(
    r'"[^"]*"|[\\_*].|\[[^\]]*\]|general|am/pm|a/p|e[+-]|y+|m+|d+|h+|s+|.', re.IGNORECASE | re.DOTALL
)
_DIGITS = ("0", "#", "?")
# The two built-in formats that stand for the computer's own short date, as openpyxl spells them.
_REGIONAL = {"mm-dd-yy": "", "m/d/yy h:mm": " hh:mm"}
_EXACT = Context(prec=700, rounding=ROUND_HALF_UP)
_DAY_ZERO = datetime.datetime(1899, 12, 30)
MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
_DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()  # noqa: SIM905

Moment = datetime.datetime | datetime.date | datetime.time | datetime.timedelta


def shown(value: object, code: str, region: Region) -> str:
    text = _text(value, code, region)
    return text if isinstance(text, Unshown) else standing_for(value, text)


def standing_for(value: object, text: str) -> str:
    """A cell's text, which keeps the date or number behind it. That of a percentage is the one that shows."""
    if isinstance(value, datetime.date):
        return Quantity(text, datetime.datetime.fromisoformat(value.isoformat()))
    if isinstance(value, int | float) and not isinstance(value, bool) and math.isfinite(value):
        return Quantity(text, _decimal(value) * (100 if "%" in text else 1))
    return text


def _decimal(value: float | Decimal) -> Decimal:
    return Decimal(f"{value:.15g}" if isinstance(value, float) else value)


def _text(value: object, code: str, region: Region) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float | Decimal):
        # openpyxl's own spelling of the built-in Accounting format has lost its semicolons.
        code = code if ";" in code else re.sub(r"(?<=\))(?=_\()", ";", code)
        return _number(_decimal(value), code, region)
    if isinstance(value, Moment):
        code = region.dates + _REGIONAL[code] if code in _REGIONAL else code
        return _moment(value, _sections(code)[0], region)
    return str(value)


def _sections(code: str) -> list[list[str]]:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return sections


def _literal(token: str) -> str:
    if token[0] == "[":
        return (
            token[2:-1].partition("-")[0] if token[1] == "$" else ""
        )  # [$€-407] is a currency, [Red] a colour
    return {'"': token[1:-1], "\\": token[1:], "_": "", "*": ""}.get(token[0], token)


def _unknown(code: str) -> Unshown:
    return Unshown(f"has the number format {code[:40]}, which Pointsay cannot write. Save the sheet as CSV.")


def _number(value: Decimal, code: str, region: Region) -> str:
    if not value.is_finite():
        return _unknown(code)
    tokens, signed = _section_for(value, _sections(code))
    sign, size = "-" if signed and value < 0 else "", abs(value) * 100 ** tokens.count("%")
    if not tokens or any(token.lower() in ("general", "@") for token in tokens):
        plain = f"{size.normalize(_EXACT):f}".replace(".", region.decimal)
        return sign + "".join(
            plain if each.lower() in ("general", "@") else _literal(each) for each in tokens
        )
    if found := re.fullmatch(r"(# )?\?+/(\?+|\d+)", "".join(tokens).replace("\\", "")):
        return sign + _fraction(size, mixed=bool(found[1]), under=found[2])
    exponent = ""
    if marks := [at for at, token in enumerate(tokens) if token.lower() in ("e+", "e-")]:
        tokens, after = tokens[: marks[0]], tokens[marks[0] + 1 :]
        if "".join(tokens).partition(".")[0] != "0":
            return _unknown(code)
        power = Context(prec=tokens.count("0"), rounding=ROUND_HALF_UP).plus(size).adjusted() if size else 0
        size, exponent = size.scaleb(-power), f"E{power:+0{len(after) + 1}d}"
    digits = _digits(size, tokens, region)
    is_zero = any(token in _DIGITS for token in tokens) and not re.search("[1-9]", digits)
    return ("" if is_zero else sign) + digits.strip() + exponent


def _section_for(value: Decimal, sections: list[list[str]]) -> tuple[list[str], bool]:
    """The tokens that apply, and whether a minus has to be added to them."""
    tests = [
        next(filter(None, (re.fullmatch(r"\[([<>=]+)(-?\d+\.?\d*)\]", t) for t in each)), None)
        for each in sections
    ]
    if any(tests):
        for tokens, test in zip(sections, tests, strict=True):
            if not test or "=><"[int(value.compare(Decimal(test[2])))] in test[1]:
                return tokens, True
    if value < 0 and len(sections) > 1:
        return sections[1], False
    return sections[2 if value == 0 and len(sections) > 2 else 0], True


def _digits(size: Decimal, tokens: list[str], region: Region) -> str:
    places = [at for at, token in enumerate(tokens) if token in _DIGITS]
    if not places:
        return "".join(map(_literal, tokens))
    point = tokens.index(".") if "." in tokens else len(tokens)
    whole_places, part_places = [at for at in places if at < point], [at for at in places if at > point]
    commas = [at for at, token in enumerate(tokens) if token == "," and at > places[0]]
    size = size.scaleb(-3 * sum(at > places[-1] for at in commas))
    whole, _, part = f"{size.quantize(Decimal(1).scaleb(-len(part_places)), context=_EXACT):f}".partition(".")
    out = ["" if at in places or at in commas else _literal(token) for at, token in enumerate(tokens)]
    zeros = [at for at in whole_places if tokens[at] == "0"]
    whole = whole.lstrip("0").zfill(sum(at >= zeros[0] for at in whole_places) if zeros else 0)
    if any(at < places[-1] for at in commas):
        whole = re.sub(r"(?<=\d)(?=(\d{3})+$)", region.grouping, whole)
    else:
        for at in whole_places[:0:-1]:  # digits go between the dashes of 000-0000
            whole, out[at] = whole[:-1], whole[-1:]
    kept = max([len(part.rstrip("0")), *(n for n, at in enumerate(part_places, 1) if tokens[at] == "0")])
    for at, digit in zip(part_places, part[:kept], strict=False):
        out[at] = digit
    if point < len(tokens):
        out[point] = region.decimal
    first = whole_places[0] if whole_places else point
    out[first] = whole + out[first]
    return "".join(out)


def _fraction(size: Decimal, *, mixed: bool, under: str) -> str:
    exact = Fraction(size)
    near = exact.limit_denominator(10 ** len(under) - 1)
    below = int(under) or 1 if under.isdigit() else near.denominator
    whole, above = divmod(round(exact * below), below) if mixed else (0, round(exact * below))
    return " ".join(filter(None, (str(whole or ""), f"{above}/{below}" if above else ""))) or "0"


def _moment(value: Moment, tokens: list[str], region: Region) -> str:
    if isinstance(value, datetime.timedelta):
        when = _DAY_ZERO + value
    elif isinstance(value, datetime.time):
        when = datetime.datetime.combine(_DAY_ZERO, value)
    else:
        when = (
            value
            if isinstance(value, datetime.datetime)
            else datetime.datetime.combine(value, datetime.time())
        )
    codes = [token.lower() for token in tokens]
    if "general" in codes or "@" in codes:  # a workbook that stores its dates as ISO text
        return _moment(when, _sections(region.dates)[0], region)
    if "0" not in codes and when.microsecond >= 500_000 and when.year < datetime.MAXYEAR:
        when += datetime.timedelta(seconds=1)
    if any(code.startswith("[$-f800") for code in codes) or (
        any(re.fullmatch("mmm+|ddd+", code) for code in codes) and not _is_english(codes, region)
    ):
        return Unshown(
            "shows a date in words, which depend on the language. Use digits, or save the sheet as CSV."
        )
    return "".join(_part(when, codes, at, region) or _literal(token) for at, token in enumerate(tokens))


def _is_english(codes: list[str], region: Region) -> bool:
    language = next((code for code in codes if code.startswith("[$-")), None)
    return language.endswith("09]") or language.startswith("[$-en") if language else region.decimal == "."


def _part(when: datetime.datetime, codes: list[str], at: int, region: Region) -> str:
    code, size = codes[at], len(codes[at])
    if found := re.fullmatch(r"\[([hms])\1*\]", code):
        seconds = int((when - _DAY_ZERO).total_seconds())
        return str(seconds // {"h": 3600, "m": 60, "s": 1}[found[1]]).zfill(size - 2)
    if code in ("am/pm", "a/p"):
        return code.upper().split("/")[when.hour >= 12]
    if code == "." and codes[at + 1 : at + 2] == ["0"]:
        return region.decimal
    if code == "0" and "." in codes[:at]:
        return f"{when.microsecond:06d}"[codes[:at].count("0") :][:1]
    if not re.fullmatch("y+|m+|d+|h+|s+", code):
        return ""
    if code[0] == "y":
        return f"{when.year:04d}"[-2 if size < 3 else 0 :]
    if code[0] in "md" and size > 2:
        name = MONTHS[when.month - 1] if code[0] == "m" else _DAYS[when.weekday()]
        return name if size == 4 else name[: 3 if size == 3 else 1]
    before, after = (
        [each.lstrip("[")[0] for each in side if re.fullmatch(r"\[?[ymdhs]+\]?", each)]
        for side in (codes[:at], codes[at + 1 :])
    )
    hour = (when.hour % 12 or 12) if {"am/pm", "a/p"} & set(codes) else when.hour
    month = when.minute if before[-1:] == ["h"] or after[:1] == ["s"] else when.month
    return str({"m": month, "d": when.day, "h": hour, "s": when.second}[code[0]]).zfill(min(size, 2))
