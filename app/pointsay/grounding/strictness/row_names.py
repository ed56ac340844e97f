"""Whether the name that picks a row is in the candidate's row, exactly.

The name is taken as it was written. It often comes from a sheet, and the grammar would make a colour of May
Green's surname, and three words of ann@example.com.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz import fuzz

from pointsay.grounding.offline import words_of
from pointsay.grounding.result import Candidate, shortened
from pointsay.grounding.screen_text import candidate_of, element_of, without_lookalikes
from pointsay.grounding.strictness.labels import Wanted
from pointsay.perception.elements import Element, Reading, Role, Source

NEAR_MISS = 72  # percent of likeness, from which another name could have been taken for this one
ROW_WORDS = frozenset({"row", "line", "entry", "record"})
_ROW = "|".join(ROW_WORDS)
_DETERMINER = r"(?:the|an?|my|this|that|its|their)\b"
_NAME = rf"(?!{_DETERMINER})(?P<name>[\"“].+?[\"”]|.+?)(?=,? [a-z]+ {_DETERMINER}|, [a-z]|[.!]?$)"
_ROW_FOR = re.compile(rf"\b(?:{_ROW}) (?:for|of|named|called) {_NAME}")
_ROW_WITH = re.compile(
    rf"\b(?:{_ROW}) (?:with|containing|showing|(?:that|which) (?:says|has|shows|contains)|where .+? is) {_NAME}"
)
_NAMED_ROW = re.compile(rf"\b(?:in|on|of) (?:the )?(?P<name>[A-Z\d\"“](?:(?! (?:in|on) ).)*?) (?:{_ROW})\b")
_BESIDE = re.compile(rf"\b(?:next to|beside) {_NAME}")
_FOR = re.compile(rf"\bfor {_NAME}")
_PARTS = re.compile(r"[,;:] |[()|·•–—<>]| - ")
_NAMING_ROLES = (Role.TEXT, Role.CELL, Role.ITEM, Role.LINK, Role.HEADER)

Pieces = Sequence[str]  # of a text, between its spaces


class RowName(NamedTuple):
    pieces: Pieces
    is_certain: bool  # so its row must hold it. Other words may only describe the row


def row_name(wanted: Wanted, own: Element | None, reading: Reading) -> RowName | None:
    has_twins = bool(own and _twins(own, reading))
    for form in (_ROW_FOR, _ROW_WITH, _NAMED_ROW, _BESIDE, *([_FOR] if has_twins else [])):
        if found := form.search(wanted.description):
            pieces = _pieces(found["name"])
            if form is _NAMED_ROW and any(link.phrase.ordinal for link in wanted.parsed.links):
                return None
            is_written = found["name"][0] in '"“' or not all(map(_is_plain, pieces))
            is_certain = form is _ROW_FOR or (form in (_ROW_WITH, _NAMED_ROW) and is_written)
            return RowName(_trimmed(pieces), is_certain) if pieces else None
    if own is None or wanted.parsed.wordy or not has_twins:
        return None
    # As in "remove backup-old" and "Ann's Edit button".
    said = {term.word for term in wanted.parsed.terms if term.weight}
    said -= {word for text in texts_of(own) for word in words_of(text)}
    pieces = [piece for piece in _pieces(wanted.description) if said.intersection(words_of(piece))]
    is_command = bool(own.text) and wanted.description.casefold().startswith(own.text.casefold())
    is_name = bool(pieces) and (is_command or not all(map(_is_plain, pieces)))
    return RowName(_trimmed(pieces), False) if is_name else None


def is_in_row(name: RowName, candidate: Candidate, reading: Reading) -> bool:
    return _holds(_row_of(candidate, reading), name)


def wrong_row(name: RowName, candidate: Candidate, reading: Reading) -> str:
    """For a candidate whose row lacks the name: why that rules it out, or ""."""
    own, row = element_of(candidate, reading), _row_of(candidate, reading)
    if alike := next((each for each in row if each is not own and _is_near_miss(each, name.pieces)), None):
        return f'The closest is by "{shortened(texts_of(alike)[0])}", which is not the same.'
    # Words that another row has, or nearly has, are a name too.
    others = (_row_of(candidate_of(each), reading) for each in (_twins(own, reading) if own else ()))
    if name.is_certain or any(
        _holds(other, name) or any(_is_near_miss(each, name.pieces) for each in other) for other in others
    ):
        return f'The closest is not in a row with "{shortened(" ".join(name.pieces))}".'
    return ""


def shares_row(anchor: Element, candidate: Candidate, own: Element | None, reading: Reading) -> bool:
    if own and own.row and anchor.row:
        return own.row is anchor.row or own.row.box.top <= anchor.box.centre.y < own.row.box.bottom
    gap = max(anchor.box.top - candidate.box.bottom, candidate.box.top - anchor.box.bottom)
    return gap < 0.5 * reading.text_height


def texts_of(element: Element) -> list[str]:
    if element.role in (Role.ROW, Role.COLUMN):
        return []
    return [text for text in (element.text, element.name, element.label) if text]


def has_name(element: Element, name: Pieces) -> bool:
    """As whole words, and not as the start or end of a longer name: Tom Baker Jr is someone else."""
    spell, is_full_name = _spelling(element), len(name) > 1 and all(map(str.isalpha, name))
    wanted = spell(name)
    for part in _parts(element):
        for start in range(len(part)):
            for end in range(start + 1, min(start + len(name) + 2, len(part)) + 1):  # OCR adds spaces
                beside = (*part[:start][-1:], *part[end : end + 1])
                is_longer = any(each.istitle() and each not in ("The", "A", "An") for each in beside)
                if wanted in map(spell, _short_forms(part[start:end])) and not (is_full_name and is_longer):
                    return True
    return False


def _row_of(candidate: Candidate, reading: Reading) -> list[Element]:
    own, (_, y) = element_of(candidate, reading), candidate.point
    row = [
        each
        for each in reading.elements
        if texts_of(each) and not each.role.is_container and shares_row(each, candidate, own, reading)
        if own is None or each.window is own.window
    ]
    # In a close-set list, the lines above and below are as near as a row's own second line.
    others = [each.box for each in _twins(own, reading)] if own else []
    return [
        each
        for each in row
        if not any(abs(box.centre.y - each.box.centre.y) < abs(y - each.box.centre.y) - 2 for box in others)
    ]


def _twins(own: Element, reading: Reading) -> list[Element]:
    """Its like in other rows."""
    return [
        each
        for each in reading.elements
        if (each.role, each.text, each.window) == (own.role, own.text, own.window)
        if not each.box.top <= own.box.centre.y < each.box.bottom
        if each.box.left < own.box.right and own.box.left < each.box.right
    ]


def _holds(row: list[Element], name: RowName) -> bool:
    """In one text, or spread over cells and their headings: Ann | Lee, or 1043 under Order."""
    if any(has_name(each, name.pieces) for each in row):
        return True
    is_described = all(map(_is_plain, name.pieces)) and not name.is_certain
    headings = {each.column.name.casefold() for each in row if each.column}

    def is_there(pieces: Pieces) -> bool:
        if len(pieces) == 1 and (is_described or any(map(str.isdigit, pieces[0]))):
            return any(has_name(each, pieces) for each in row)
        return any(_spelling(e)(pieces) == _spelling(e)(part) for e in row for part in _parts(e))

    reached = {0}  # how many of the pieces are accounted for
    for start, piece in enumerate(name.pieces):
        if start in reached:
            ends = range(start + 1, len(name.pieces) + 1)
            reached |= {end for end in ends if is_there(name.pieces[start:end])}
            is_joint = _is_plain(piece) and not all(map(_is_plain, name.pieces))  # Ann Lee from Leeds
            if is_joint or (piece.casefold() in headings and start + 1 < len(name.pieces)):
                reached.add(start + 1)
    return len(name.pieces) in reached


def _is_near_miss(element: Element, name: Pieces) -> bool:
    if element.role not in _NAMING_ROLES:
        return False
    is_written = not all(map(_is_plain, name))
    for shown in (words_of(piece) for part in _parts(element) for piece in part):
        for said in map(words_of, name):
            ours, theirs = "".join(said), "".join(shown)
            is_alike = theirs.startswith(ours) or fuzz.ratio(ours, theirs) >= NEAR_MISS or {*said} & {*shown}
            if is_alike and len(ours) > 2 and (is_written or ours != theirs):
                return True
    return False


def _parts(element: Element) -> Iterable[Pieces]:
    return (_pieces(part) for text in texts_of(element) for part in _PARTS.split(text))


def _pieces(text: str) -> list[str]:
    pieces = (piece.strip("\"“”'‘’,;:") for piece in text.split())
    return [piece for piece in pieces if any(map(str.isalnum, piece))]


def _is_plain(piece: str) -> bool:
    return piece.isalpha() and piece.islower()


def _trimmed(pieces: Pieces) -> Pieces:
    """In "customer Ann Lee" and "order 1043", the plain word is the person's own."""
    written = [at for at, piece in enumerate(pieces) if not _is_plain(piece)]
    return pieces[written[0] : written[-1] + 1] if written else pieces


def _short_forms(pieces: Pieces) -> Iterable[Pieces]:
    """People leave out a number's prefix, a file's extension and an address's domain."""
    yield pieces
    if number := re.fullmatch(r"[^\W\d]+\W?(\d+)", pieces[0]):
        yield [number[1], *pieces[1:]]
    if stem := re.fullmatch(r"([^@]+)(?:@.+|\.[a-z][a-z\d]{1,3})", pieces[-1]):
        yield [*pieces[:-1], stem[1]]


def _spelling(element: Element) -> Callable[[Pieces], str]:
    """Without spaces and marks, which OCR drops. Numbers stay apart, so 1-23 is not 12-3."""

    def spell(pieces: Pieces) -> str:
        words = ["", *words_of(" ".join(pieces))]
        text = "".join("-" * (a[-1:].isdigit() and b[0].isdigit()) + b for a, b in pairwise(words))
        return text if Source.TREE in element.sources else without_lookalikes(text)

    return spell
