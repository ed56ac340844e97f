"""The JSON objects in an annotation file, whether it is one array or has an object a line."""

import codecs
import json
import re
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from pointsay.errors import BadInput
from pointsay.storage import MAX_JSON_BYTES

MAX_BROKEN = 1000
_PIECE = 2**16
_REMARK = r"(?:#|//|```)[^\r\n]*+"  # a comment, or the fence round something copied from a page
_SPREAD = re.compile(rf"(?:\s|{_REMARK})*+(\[\s*[{{\]]|\{{\s*[\r\n])".encode())  # an array, or tall objects
_BETWEEN = re.compile(rf"(?:[\s,\[\]]|{_REMARK})*+")
_NOTHING = re.compile(rf"\s*(?:{_REMARK})?".encode())
_NEXT_OBJECT = re.compile(r"\n\s*(?=\{)|\}\s*,\s*(?=\{)")
_NOT_UTF8 = re.compile("[\udc80-\udcff]")


class JsonRecord(NamedTuple):
    """`fields` is None when it is not a JSON object. `number` is its line or, in an array, its position."""

    number: int
    place: str
    fields: dict[str, Any] | None


def read_bytes(path: Path) -> bytes:
    """The file as UTF-8, without a byte order mark."""
    try:
        with path.open("rb") as file:
            pieces = iter(partial(file.read, _PIECE), b"")  # one read would reserve the whole limit
            data = b"".join(islice(pieces, MAX_JSON_BYTES // _PIECE + 1))
    except OSError as error:
        raise BadInput(f"Could not open {path}: {error.strerror}. Name a set's folder or file.") from error
    if len(data) > MAX_JSON_BYTES:
        raise BadInput(f"{path} is larger than {MAX_JSON_BYTES // 2**20} MB. Split it into smaller sets.")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):  # what PowerShell's > writes
        data = data.decode("utf-16", errors="replace").encode()
    return data.removeprefix(codecs.BOM_UTF8)


def is_lines(data: bytes) -> bool:
    return not _SPREAD.match(data)


def records_in(data: bytes, path: Path) -> Iterator[JsonRecord]:
    broken = 0
    for record in _by_line(data) if is_lines(data) else _by_value(data):
        yield record
        broken += record.fields is None
        if broken > MAX_BROKEN:
            raise BadInput(
                f"{path} has over {MAX_BROKEN:,} lines that are not JSON objects, so it is no set."
            )


def fields_of(line: bytes) -> dict[str, Any] | None:
    try:
        value = json.loads(
            line.decode("utf-8-sig").strip().removesuffix(",")
        )  # joined files keep their marks
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def line_of(fields: dict[str, Any]) -> bytes:
    return json.dumps(fields, ensure_ascii=False).encode(errors="backslashreplace")


def _by_line(data: bytes) -> Iterator[JsonRecord]:
    for number, line in enumerate(data.splitlines(), start=1):
        if not _NOTHING.fullmatch(line):
            yield JsonRecord(number, f"line {number}", fields_of(line))


def _by_value(data: bytes) -> Iterator[JsonRecord]:
    """After a broken value it goes on at the next object, which `json.loads` cannot."""
    text, decoder = data.decode(errors="surrogateescape"), json.JSONDecoder()
    end = counted = number = 0
    line = 1
    while (gap := _BETWEEN.match(text, end)) and (start := gap.end()) < len(text):
        try:
            value, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError):
            following = _NEXT_OBJECT.search(text, start)
            value, end = None, following.end() if following else len(text)
        number, line, counted = number + 1, line + text.count("\n", counted, start), start
        is_sound = isinstance(value, dict) and not _NOT_UTF8.search(text, start, end)
        yield JsonRecord(number, f"line {line}, entry {number}", value if is_sound else None)
