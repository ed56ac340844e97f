"""One reader for every shape of reply. A reply is only ever matched against patterns, never run."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from pointsay.grounding.vision.spaces import ModelPoint

_LONGEST = 20_000  # characters read, from the end, where the answer is

_THINK = r"(?:grounding_think|think|thinking|thought|reasoning)"
_THOUGHT_START = re.compile(rf"[<◁]{_THINK}[>▷]")
_THOUGHT_END = re.compile(rf"[<◁]/{_THINK}[>▷]")
_ECHO = re.compile(r"<\|object_ref_start\|>[^<]*<\|object_ref_end\|>|<ref>[^<]*</ref>")
_ANSWER_MARK = re.compile(r"<answer>|<\|begin_of_box\|>|\bAction:|(?i:\b(?:final answer|answer:))")
_CLOSED_ANSWER = re.compile(r"</(?:answer|tool_call|points?|bbox|box)>|<\|(?:box_end|end_of_box)\|>")
_CALLS = re.compile(r"(?:pyautogui\.\w+\([^\n()]*\)[;\s]*)+")
_TAG_OPEN = re.compile(r"<(?:point|bbox|box|answer)>|<\|(?:box_start|begin_of_box)\|>")
_TAG_CLOSE = re.compile(r"</(?:point|bbox|box|answer)>|<\|(?:box_end|end_of_box)\|>")
_QUOTED = re.compile(r"\"[^\"\n]*\"|“[^”\n]*”|(?<![\w=])'[^'\n]*'(?!\w)")
_INNER_TEXT = re.compile(r">[^<>]*</points?>")
_COORDS = re.compile(r"(?<=<points )coords=[\"']([0-9.\s;:,]*)[\"']")

_N = r"-?(?:[0-9]{1,9}(?:\.[0-9]{1,30})?|\.[0-9]{1,30})(?![0-9])"
_VALUE = rf"[\"']?({_N}) ?(?:px|%)?[\"']?"
_PAIR = rf"{_VALUE}(?: ?[,，] ?| ){_VALUE}"
# Brackets need not match, or even close: UI-TARS and GLM often break them.
_NUMBERS = re.compile(
    rf"(?:[(\[（]|^|(?:coordinates?|_box|_2d|point)[\"']? ?[:=]) ?{_PAIR}"
    rf"(?:(?: ?[)\]](?: ?(?:,|to|-) ?)?[(\[] ?| ?, ?| ){_PAIR})?"
    r"(?= ?(?:[)\]}）]|, ?\"?[a-z_]+\"? ?[=:]|\.?$))"
)
_KEY = r"(?:[xy]_?(?:min|max|[0-9]{1,2})?|left|top|right|bottom|width|height)"
_FIELD = re.compile(rf"(?<![a-z_])({_KEY})[\"']? ?[:=≈] ?{_VALUE}", re.I)
_FIELDS = re.compile(rf"(?:{_FIELD.pattern}[,; ]{{0,3}}(?:and )?[\"']?)+", re.I)
_BOX_KEYS = [("x1", "y1", "x2", "y2"), ("xmin", "ymin", "xmax", "ymax"), ("left", "top", "right", "bottom")]
_NEXT_IN_LIST = re.compile(r"[^{}]*\} ?, ?\{[^{}]*")
_OF_SIZE = re.compile(r"(?:size|resolution|dimensions)(?: is| of| are|\"?:)? ?$")
_RANGES = [(0, 1), (0, 100), (0, 999), (0, 1000)]

_SAYS_ABSENT = re.compile(r"found[\"']? ?: ?false|action[\"']? ?: ?[\"']?terminate", re.I)
_WORDS_OF_ABSENCE = re.compile(
    r"(?:not|n't|unable to) (?:be )?(?:find|found|locate|see\b|seen|visible|present|exist|shown)"
    r"|no such|there (?:is|are) (?:no|none)\b|\bno (?:match|element)|未找到|找不到",
    re.I,
)
_APOLOGY = re.compile(r"sorry|unable to|can(?:no|')t|^\W*(?:none|null|\[\])\W*$", re.I)


@dataclass(frozen=True)
class ParsedReply:
    """The first point is the answer, and any others are its rivals. `absent` is a refusal, not a muddle."""

    points: tuple[ModelPoint, ...] = ()
    absent: bool = False


class _Hit(NamedTuple):
    start: int
    end: int
    points: tuple[ModelPoint, ...]


def parse_reply(reply: str, pattern: re.Pattern[str] | None = None) -> ParsedReply:
    """The final answer in `reply`. The caller's `pattern` is tried before the shapes known here."""
    text = without_thoughts(reply)[-_LONGEST:]
    if pattern and (point := _by_pattern(pattern, text)):
        return _judged((point,), text)
    plain = " ".join(_TAG_CLOSE.sub(")", _TAG_OPEN.sub("(", _final_part(text))).split())
    hits = _hits(plain)
    if not hits:
        return ParsedReply(
            absent=any(sign.search(plain) for sign in (_SAYS_ABSENT, _WORDS_OF_ABSENCE, _APOLOGY))
        )
    if _is_withdrawn(hits[-1], plain):
        return ParsedReply(absent=True)
    return _judged(_last_list(hits, plain), text)


def is_whole_answer(reply: str) -> bool:
    """Whether a reply that was cut off had answered already, rather than named a point while thinking."""
    text = without_thoughts(reply)[:_LONGEST]
    opens_with_it = re.match(r"\s*(?:```\w*\s*)?(?:[(\[][^a-zA-Z]*[)\]]|\{[^{}]*\})", text)
    return bool(parse_reply(text).points and (opens_with_it or _CLOSED_ANSWER.search(text)))


def without_thoughts(reply: str) -> str:
    """Reasoning may be closed but never opened, or opened and never closed."""
    first, *rest = _THOUGHT_END.split(reply)
    before = _THOUGHT_START.split(first)
    if not rest:
        return before[0]
    return _THOUGHT_START.split(rest[-1])[0].strip() or (before[0] if len(before) > 1 else "")


def _final_part(text: str) -> str:
    text = _ECHO.sub("", text).replace('\\"', '"').replace("’", "'").replace("**", "")
    if marks := list(_ANSWER_MARK.finditer(text)):
        tail = text[marks[-1].start() :]
        # An action without a point is still the answer; a closing remark about "the answer" is not.
        if marks[-1][0] == "Action:" or re.search(r"[0-9]|false", tail) or _WORDS_OF_ABSENCE.search(tail):
            text = tail
    if "<|box_end|>" in text:  # Qwen2-VL rambles on after its box
        text = text[max(text.find("<|box_start|>"), 0) : text.index("<|box_end|>")] + ")"
    if scripts := _CALLS.findall(text):  # later calls are later steps
        text = next((call for call in scripts[-1].split("pyautogui.") if _hits(call)), text)
    if "<point " in text or "<points " in text:
        text = _COORDS.sub(_as_numbered_points, _INNER_TEXT.sub(">", text))
    return _QUOTED.sub(_unless_label, text)


def _as_numbered_points(coords: re.Match[str]) -> str:
    """Molmo2 writes each picture's number, then a number, x and y for each point in it."""
    pictures = [each.split() for each in re.split(r"[;:,\t]", coords[1])]
    numbers = [number for each in pictures for number in each[len(each) % 3 :]]
    points = enumerate(zip(numbers[1::3], numbers[2::3], strict=True), 1)
    return " ".join(f'x{n}="{x}" y{n}="{y}"' for n, (x, y) in points)


def _unless_label(quoted: re.Match[str]) -> str:
    """A quoted label may hold a pair of numbers or the words "not found"; keys and code must stay."""
    inner = quoted[0][1:-1]
    is_label = re.match(r"[^\W\d_]{2,}[^<>{}=\"]*[ (\[]", inner) or re.match(r"[(\[0-9].* [^\W\d_]{3}", inner)
    is_code = "{" in inner or re.match(r"[\w.]+\(", inner)
    return '""' if is_label and not is_code else quoted[0]


def _hits(text: str) -> list[_Hit]:
    found = [(match, _from_numbers(match.groups())) for match in _NUMBERS.finditer(text)]
    found += [(match, _from_fields(match[0], text[: match.start()])) for match in _FIELDS.finditer(text)]
    hits = sorted(_Hit(*match.span(), points) for match, points in found if points)
    return [hit for hit in hits if not _is_scale(hit, text)] or hits


def _is_scale(hit: _Hit, text: str) -> bool:
    """Whether the numbers tell the range of the coordinates or the size of the picture."""
    return hit.points[0][:2] in _RANGES or bool(_OF_SIZE.search(text, max(hit.start - 24, 0), hit.start))


def _from_numbers(groups: tuple[str | None, ...]) -> tuple[ModelPoint, ...]:
    numbers = [float(group) for group in groups if group is not None]
    if len(numbers) == 4:
        return (_centre(*numbers),)
    return (ModelPoint(numbers[0], numbers[1]),)


def _from_fields(text: str, before: str) -> tuple[ModelPoint, ...]:
    fields = {key.lower().replace("_", ""): float(value) for key, value in _FIELD.findall(text)}
    if before.endswith("<points "):  # Molmo numbers several points just as others number a box's corners
        numbered = [(fields.get(f"x{n}"), fields.get(f"y{n}")) for n in range(1, 10)]
        return tuple(ModelPoint(x, y, True) for x, y in numbered if x is not None and y is not None)
    if {"x", "y"} <= fields.keys():
        width, height = fields.get("width", 0), fields.get("height", 0)
        return (ModelPoint(fields["x"] + width / 2, fields["y"] + height / 2, True),)
    boxes = (keys for keys in _BOX_KEYS if set(keys) <= fields.keys())
    return tuple(_centre(*(fields[key] for key in keys))._replace(named=True) for keys in boxes)


def _centre(*edges: float) -> ModelPoint:
    if not any(edges):  # an empty box is a way of saying "nowhere"
        return ModelPoint(-1, -1)
    return ModelPoint((edges[0] + edges[2]) / 2, (edges[1] + edges[3]) / 2)


def _by_pattern(pattern: re.Pattern[str], text: str) -> ModelPoint | None:
    for match in reversed(list(pattern.finditer(text))):
        named = {"x", "y"} <= pattern.groupindex.keys()
        groups = (match["x"], match["y"]) if named else match.groups()
        numbers = tuple(group for group in groups if group and re.fullmatch(_N, group.strip()))
        if len(numbers) in (2, 4):
            return _from_numbers(numbers)[0]._replace(named=named)
    return None


def _is_withdrawn(hit: _Hit, text: str) -> bool:
    """Whether the reply, for all that it holds numbers, says that the thing is not there."""
    refusals = list(_SAYS_ABSENT.finditer(text))
    if refusals and "}" not in text[refusals[-1].end() : hit.start]:
        return True
    is_in_json = text.count("{", 0, hit.start) > text.count("}", 0, hit.start)
    is_in_code = text[: hit.start + 1].endswith(("_box='(", "_box='((", "click(", "<point ", "<points "))
    if is_in_json or is_in_code:
        return False
    # In prose, the sentence before counts as well: "I can't find it. The nearest thing is at (5, 9)."
    nearby = " ".join(re.split(r"(?<=[.!?]) ", text[: hit.start])[-2:]) + text[hit.start :]
    return bool(_WORDS_OF_ABSENCE.search(nearby))


def _last_list(hits: list[_Hit], text: str) -> tuple[ModelPoint, ...]:
    """The last answer; or, when that ends a JSON list of them, the whole list in its order."""
    first = len(hits) - 1
    while first and _NEXT_IN_LIST.fullmatch(text[hits[first - 1].end : hits[first].start]):
        first -= 1
    return tuple(point for hit in hits[first:] for point in hit.points)


def _judged(points: tuple[ModelPoint, ...], text: str) -> ParsedReply:
    x, y, _ = points[0]
    if (x, y) == (-1, -1) or ((x, y) == (0, 0) and _WORDS_OF_ABSENCE.search(text)):
        return ParsedReply(absent=True)
    return ParsedReply(points)
