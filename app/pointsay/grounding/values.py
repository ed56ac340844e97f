"""The value that a description asks for: what a field holds, a table's cell, or what follows a caption."""

import re

from rapidfuzz import fuzz

from pointsay.grounding.memory.fingerprint import Fingerprint
from pointsay.grounding.memory.placement import placement
from pointsay.grounding.offline import captions_in, words_of
from pointsay.grounding.result import Candidate
from pointsay.grounding.screen_text import candidate_of, element_of
from pointsay.perception.elements import INPUTS, TEXT_INPUTS, TOGGLES, Element, Reading, Role, Source, State
from pointsay.screen.scene import Scene

VALUE_ROLES = (Role.TEXT, Role.CELL, Role.ITEM, Role.LINK)
_HIDDEN = {State.BEHIND, State.BLOCKED}
_SAME_TEXT = 80  # percent of likeness between what was read from pixels and what the tree says
_FARTHEST_VALUE = 25  # lines of text, from its caption
_CELL_WORDS = frozenset("the a in of for with on under at from row line column cell value text".split())  # noqa: SIM905
_PASSAGES = frozenset(
    words_of("message text line sentence heading title label link note notice banner error warning")
)
_CODES = frozenset(words_of("number no id code reference ref"))
_VALUE_END = re.compile(
    r"(?:(?<=\d\d)|(?<=[a-z]{4}))[.!](?:\s+(?=[A-Z][a-z])|$)|\s*[|·•]\s|[,;]\s+(?=[\w ]+: )"
)


def value_at(description: str, target: Candidate, reading: Reading, scene: Scene | None = None) -> str | None:
    """What a field holds, or what follows the caption that `description` names. None if nothing does."""
    element = element_of(target, reading)
    if element is None or element.role is Role.PASSWORD:
        return None
    if element.role is Role.SLIDER:
        return _number_of_slider(element, reading, scene)
    if element.role in (*TOGGLES, *INPUTS):
        return _held_by(element, scene)
    said, text = set(words_of(description)), _text_of(element)
    if not text or not set(words_of(text)) <= said:
        return _after_caption(text, said) if text else None
    value = None if _heads_column(element, reading) else _beside(element, reading)
    if value is None:
        return None
    return _held_by(value, scene) if value.role in INPUTS else _text_of(value)


def after_marker(marker: str, target: Candidate | None, reading: Reading) -> str | None:
    """The word or number that follows `marker`, on the line of `target` or else in the one text that has it."""
    pattern = re.compile(rf"{re.escape(marker)}[\s:]*(\w(?:[\w.,/-]*\w)?)", re.IGNORECASE)
    texts = [
        each
        for each in reading.elements
        if not each.role.is_container and not each.states & _HIDDEN
        if target is None
        or each.box.top <= target.point.y < each.box.bottom
        or each.box.share_inside(target.box) > 0.5
    ]
    found = {value for each in texts for value in pattern.findall(_text_of(each))}
    return found.pop() if len(found) == 1 else None


def cells_named(description: str, reading: Reading) -> list[Candidate]:
    """Where the column and the row that it names cross, as in "the ID in the row for Bob New"."""
    said = words_of(description)
    texts = [each for each in reading.elements if _text_of(each) and not each.role.is_container]
    spans = {each: span for each in texts if (span := _span(words_of(_text_of(each)), said))}
    cells: dict[Element, None] = {}
    for heading, across in spans.items():
        for key, down in spans.items():
            rest = {word for at, word in enumerate(said) if at not in across and at not in down}
            is_pair = set(across).isdisjoint(down) and rest <= _CELL_WORDS and key.window is heading.window
            if is_pair and key.box.top >= heading.box.bottom and (cell := _crossing(heading, key, texts)):
                cells[cell] = None
    return [candidate_of(each) for each in cells]


def texts_captioned(description: str, reading: Reading) -> list[Candidate]:
    """Those with a value after these very words, as in "Saved. Order number: 12", unless a control has them too."""
    said = words_of(description)
    said = said[said[:1] == ("the",) :]
    if any(said in (words_of(each.label), words_of(each.text)) for each in reading.elements):
        return []
    texts = (each for each in reading.elements if each.role is Role.TEXT and not each.states & _HIDDEN)
    return [candidate_of(each) for each in texts if said in map(words_of, captions_in(_text_of(each)))]


def in_place_of(target: Fingerprint, reading: Reading) -> Candidate | None:
    """The text that stands where a value was pointed at. It says something else in every row."""
    texts = [each for each in reading.elements if not each.role.is_container]
    place = placement(target, texts, reading.text_height, str.__eq__, 1)
    if place is None or 2 * place.votes < len(target.neighbours):
        return None
    _, x, y, line = place
    to_left_edge = (target.size[0] / target.line_height - 1) * line / 2
    under = (reading.at((x + shift, y)) for shift in (0, -to_left_edge, to_left_edge))
    neighbours = {each.text for each in target.neighbours}
    return next(
        (
            candidate_of(each)
            for each in under
            if each and each.text and each.text not in neighbours and each.role in (target.role, *VALUE_ROLES)
        ),
        None,
    )


def _text_of(element: Element) -> str:
    """The tree's text is exact, and whole where the picture's is cut short."""
    name, text = element.name.strip(), element.text.strip()
    if not (name and text and Source.TREE in element.sources and element.role in (*VALUE_ROLES, Role.HEADER)):
        return text or name
    # Some programs name a thing for its place or purpose, as a spreadsheet does its cells.
    is_address = re.fullmatch(r"[A-Z]+\d+", name) and element.role is Role.CELL
    return name if fuzz.partial_ratio(text, name) >= _SAME_TEXT and not is_address else text


def _held_by(control: Element, scene: Scene | None) -> str:
    if control.role in TOGGLES:
        return "yes" if State.CHECKED in control.states else "no"
    nodes = (
        [n for n in scene.nodes if n.value is not None and n.box.contains(control.box.centre)]
        if scene
        else []
    )
    node = min(nodes, key=lambda each: each.box.area, default=None)
    if node and control.box.area > node.box.area / 4:  # not the document that the control stands in
        return (node.value or "").strip()
    return "" if control.text == control.placeholder else control.text.strip().strip("|").strip()  # the caret


def _number_of_slider(slider: Element, reading: Reading, scene: Scene | None) -> str | None:
    """The one beside it comes first: Chromium does not tell its tree of a drag. The ends of a scale are none."""
    box, reach = slider.box, 4 * reading.text_height
    nodes = [n for n in scene.nodes if n.range and n.box.contains(box.centre)] if scene else []
    shown = [
        each.text
        for each in reading.elements
        if box.top < each.box.centre.y < box.bottom and 0 <= _gap(each, slider) < reach
        if not each.role.is_container and re.fullmatch(r"\D?\d[\d.,]*\D{0,3}", each.text)
    ]
    ends = {f"{end:g}" for node in nodes for end in node.range or ()}
    told = _held_by(slider, scene)
    return shown[0] if len(shown) == 1 and not (told and shown[0] in ends) else told or None


def _span(words: tuple[str, ...], said: tuple[str, ...]) -> range | None:
    starts = (at for at in range(len(said)) if words and said[at : at + len(words)] == words)
    return next((range(at, at + len(words)) for at in starts), None)


def _line_of(element: Element, texts: list[Element]) -> list[Element]:
    y = element.box.centre.y
    return [each for each in texts if each.box.top <= y < each.box.bottom and each.window is element.window]


def _gap(one: Element, other: Element) -> int:
    """Across. It is negative by as much as they overlap."""
    return max(one.box.left, other.box.left) - min(one.box.right, other.box.right)


def _crossing(heading: Element, key: Element, texts: list[Element]) -> Element | None:
    headings, row = _line_of(heading, texts), _line_of(key, texts)

    def heading_of(cell: Element) -> Element | None:
        nearest = min(headings, key=lambda each: _gap(each, cell))
        return nearest if _gap(nearest, cell) < cell.box.height else None

    if heading_of(key) in (None, heading):
        return None
    cells = [each for each in row if heading_of(each) is heading and not (each.parent and each.parent in row)]
    return cells[0] if len(cells) == 1 else None


def _heads_column(caption: Element, reading: Reading) -> bool:
    """It and its neighbour each stand over two or more values."""
    if caption.role is Role.HEADER:
        return True
    texts = [each for each in reading.elements if each.text and not each.role.is_container]
    others = [each for each in _line_of(caption, texts) if each is not caption]
    if caption.text.endswith(":") or len(others) < 2:
        return False

    def stands_over_values(top: Element) -> bool:
        reach = 8 * reading.text_height
        return sum(_gap(top, each) < 0 < each.box.top - top.box.bottom + 2 < reach for each in texts) >= 2

    nearest = min(others, key=lambda each: _gap(each, caption))
    is_worded = nearest.role not in INPUTS and not any(map(str.isdigit, nearest.text))
    return is_worded and stands_over_values(caption) and stands_over_values(nearest)


def _after_caption(text: str, said: set[str]) -> str | None:
    """`1043`, of "Saved. Order number: 1043. Thank you" when asked for the order number."""
    pieces = list(re.finditer(r"[^\s:#]+", text))
    named = [at for at, piece in enumerate(pieces) if (words := words_of(piece[0])) and set(words) <= said]
    named = [at for at in named if at - 1 in named or not _CELL_WORDS.issuperset(words_of(pieces[at][0]))]
    for at in named:
        rest = text[pieces[at].end() :]
        if at + 1 not in named and (
            found := re.fullmatch(r"\.?\s*[:#]+\s*(.+)|(?: is|\.)?\s+(\S*\d.*)", rest, re.DOTALL)
        ):
            return (found[1] or found[2]) if said & _PASSAGES else _first_value(found[1] or found[2], said)
    # "Total tax" has the words of "the Total", and is the caption of something else.
    return None if named and not said & _PASSAGES else text


def _first_value(text: str, said: set[str]) -> str:
    """A line may go on, with another sentence or another caption. A code is one word."""
    value = _VALUE_END.split(text, maxsplit=1)[0]
    code = re.match(r"(\S*\d\S*?)[.,;!]?(?:$| [a-z])", value) if said & _CODES else None
    return code[1] if code else value


def _beside(caption: Element, reading: Reading) -> Element | None:
    """The nearest text to the right of it, or else just under it."""
    box, line = caption.box, reading.text_height
    others = [
        each
        for each in reading.elements
        if (each.text or each.role in TEXT_INPUTS)
        and not each.role.is_container
        and each.window is caption.window
        if each.role not in (Role.BUTTON, Role.PASSWORD) and not each.box.contains(box.centre)
    ]
    end = max((word.box.right for word in caption.words), default=box.right)
    right = [
        e
        for e in others
        if e.box.top < box.centre.y < e.box.bottom and -2 <= e.box.left - end < _FARTHEST_VALUE * line
    ]
    under = [
        e for e in others if abs(e.box.left - box.left) < line and -2 <= e.box.top - box.bottom < 1.2 * line
    ]
    across, below = (min(each, key=lambda e: e.box[:2], default=None) for each in (right, under))
    if across and below and not caption.text.endswith(":") and not any(map(str.isdigit, across.text)):
        # Captions in a row, as on a summary's tiles, each have their value beneath them.
        has_own = any(
            abs(e.box.left - across.box.left) < line and abs(e.box.top - below.box.top) < 3 for e in others
        )
        across = None if has_own and any(map(str.isdigit, below.text)) else across
    nearest = across or below
    return None if nearest and nearest.text.endswith(":") else nearest
