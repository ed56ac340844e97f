"""The elements of a reading while it is being put together, and the questions that every step asks of them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from pointsay.perception.boxes import Boxes, Pixels, enclose, smallest_around, stack
from pointsay.perception.elements import Element, Role, Source, Word
from pointsay.perception.pixels.strokes import Drawing
from pointsay.screen.geometry import Box

TOP_LEVELS = (Role.WINDOW, Role.DIALOG, Role.MENU)


@dataclass
class Layout:
    """Text and icons start out `loose`. Each step claims those that it can explain for a control."""

    pixels: Pixels
    drawing: Drawing
    loose: list[Element]
    controls: list[Element] = field(default_factory=list)
    containers: list[Element] = field(default_factory=list)
    stacking: list[Element] = field(default_factory=list)  # the windows and menus, from the back to the front

    @property
    def unit(self) -> int:
        return self.drawing.unit

    @property
    def box(self) -> Box:
        return Box(0, 0, self.pixels.shape[1], self.pixels.shape[0])

    @property
    def leaves(self) -> list[Element]:
        return self.controls + self.loose

    def claim(self, control: Element, pieces: Sequence[Element]) -> None:
        """Make `pieces` the control's own text and icon. They cease to be elements."""
        pieces = reading_order(pieces) if len(pieces) > 1 else list(pieces)
        texts = [piece for piece in pieces if piece.role is Role.TEXT]
        icons = [piece for piece in pieces if piece.icon is not None]
        for piece in texts or pieces:
            control.text = f"{control.text} {piece.text}".strip()
            control.words += piece.words
        if icons and control.icon is None:
            control.icon = max(icons, key=lambda piece: piece.box.area).icon
        for piece in pieces:
            control.sources |= piece.sources
            self.loose.remove(piece)

    def remove(self, elements: Iterable[Element]) -> None:
        gone = set(elements)
        self.loose = [element for element in self.loose if element not in gone]
        self.controls = [element for element in self.controls if element not in gone]
        for element in self.leaves:
            while element.parent in gone:
                element.parent = element.parent.parent if element.parent else None

    def split_texts(self, boxes: Boxes) -> None:
        """Part each loose phrase wherever its words pass into or out of one of `boxes`."""
        words = [word for piece in self.loose for word in piece.words]
        homes = dict(
            zip(words, smallest_around(stack(w.box for w in words), boxes, 0.55).tolist(), strict=True)
        )
        pieces: list[Element] = []
        for piece in self.loose:
            runs = [tuple(run) for _, run in groupby(piece.words, key=homes.get)]
            pieces += [piece] if len(runs) < 2 else [with_words(piece, run) for run in runs]
        self.loose = pieces

    def window_at(self, box: Box) -> Element | None:
        """The window or menu nearest the front that holds a box."""
        middle = box.centre
        for top in reversed(self.stacking):
            if top.box.contains(middle) and box.area <= 1.3 * top.box.area:
                return top
        return None

    def add(self, role: Role, box: Box, pieces: Sequence[Element] = ()) -> Element:
        """A new control or container that was recognised by its shape."""
        element = Element(box, role, sources=frozenset({Source.SHAPE}))
        (self.containers if role.is_container else self.controls).append(element)
        self.claim(element, pieces)
        return element


def with_words(text: Element, words: tuple[Word, ...]) -> Element:
    return replace(text, box=enclose(w.box for w in words), text=" ".join(w.text for w in words), words=words)


def within(elements: list[Element], box: Box, share: float = 0.8) -> list[Element]:
    """Those that have at least `share` of their area in `box`."""
    left, top, right, bottom = box
    near = (e for e in elements if (b := e.box)[1] < bottom and b[3] > top and b[0] < right and b[2] > left)
    return [e for e in near if (common := e.box.intersection(box)) and common.area >= share * e.box.area]


def around(elements: Iterable[Element]) -> Box:
    return enclose(element.box for element in elements)


def is_level(a: Box, b: Box) -> bool:
    """Whether two things stand side by side on one line."""
    if a.top > b.bottom or b.top > a.bottom:
        return False
    return min(a.bottom, b.bottom) - max(a.top, b.top) >= 0.5 * min(a.height, b.height)


def likeness(a: Box, b: Box) -> float:
    """Intersection over union."""
    common = a.intersection(b)
    return common.area / (a.area + b.area - common.area) if common else 0.0


def rows_of(elements: Iterable[Element]) -> list[list[Element]]:
    """Things whose middles are level, from top to bottom and each from left to right."""
    rows: list[list[Element]] = []
    first_middle = last_height = 0
    for element in sorted(elements, key=lambda e: e.box.top + e.box.bottom):
        _, top, _, bottom = element.box
        middle, height = (top + bottom) // 2, bottom - top
        if rows and middle - first_middle <= 0.45 * max(min(height, last_height), 12):
            rows[-1].append(element)
        else:
            rows.append([element])
            first_middle = middle
        last_height = height
    return [sorted(row, key=lambda e: e.box.left) for row in rows]


def runs_of(row: list[Element], gap: float) -> list[list[Element]]:
    """A row, split wherever neighbours are more than `gap` apart."""
    runs: list[list[Element]] = []
    for element in row:
        if not runs or element.box.left - max(e.box.right for e in runs[-1][-3:]) > gap:
            runs.append([])
        runs[-1].append(element)
    return runs


def reading_order(elements: Iterable[Element]) -> list[Element]:
    return [element for row in rows_of(elements) for element in row]


def is_guess(element: Element) -> bool:
    """Whether its role comes from pixels alone, so that better evidence may change it."""
    return Source.TREE not in element.sources
