"""The picture, with each grounder's marker on it and the true boxes, which can be drawn and adjusted."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPen

from pointsay.evaluation import box_snapping
from pointsay.evaluation.answers import TRUE_COLOUR, colour_of
from pointsay.evaluation.box_formats import Corners
from pointsay.evaluation.case import Case
from pointsay.grounding.result import Result
from pointsay.perception.elements import Reading
from pointsay.screen.frame import Frame
from pointsay.screen.geometry import Box, ImagePoint
from pointsay.ui.preview.markers import Marker
from pointsay.ui.preview.pane import ARROWS, ScreenPane
from pointsay.ui.verify.badges import paint_badge

_SHIFT, _CTRL, _ALT = (
    Qt.KeyboardModifier.ShiftModifier,
    Qt.KeyboardModifier.ControlModifier,
    Qt.KeyboardModifier.AltModifier,
)
_REACH = 6  # on the widget: how near an edge is grabbed, or snapped to
_PIN_PLACES = ((20, 28), (-20, 28), (0, 36), (40, 20), (-40, 20))


@dataclass
class _Drag:
    start: QPointF
    index: int | None  # of the box whose `sides` are being moved; None for a new box
    sides: tuple[int, ...]
    box: Box | None = None


class BoxPane(ScreenPane):
    """While `is_editing`, the left button and the arrow keys place boxes. The other buttons always pan."""

    boxes_changed = Signal(list, bool)  # all the boxes, and whether that only adjusts the last change
    hinted = Signal(str)

    def __init__(self, empty_text: str) -> None:
        super().__init__(empty_text)
        self.reading: Reading | None = None
        self.is_editing = False
        self.adds_next = False
        self._case: Case | None = None
        self._results: Mapping[int, Result] = {}
        self._spot: ImagePoint | None = None
        self._drag: _Drag | None = None
        self._early_click: tuple[ImagePoint, bool] | None = None
        self._is_aiming = False
        self.setAccessibleName("Picture being judged")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)

    @property
    def boxes(self) -> list[Corners]:
        return [*self._case.boxes, *self._case.rivals] if self._case else []

    def set_reading(self, reading: Reading | None) -> None:
        self.reading, click, self._early_click = reading, self._early_click, None
        if reading and click:
            self._click(*click)

    def show_case(self, case: Case | None, results: Mapping[int, Result], chosen: int | None) -> None:
        """The loupe is on the answer `chosen` if that is a point, and else on the last box."""
        if (case and case.id) != (self._case and self._case.id):
            self.adds_next, self._early_click = False, None
        self._case, self._results, self._is_aiming = case, results, False
        target = results[chosen].target if chosen is not None and chosen in results else None
        self._spot = target.point if target else _telling_part(_whole(self.boxes[-1])) if self.boxes else None
        self._show()

    def _show(self) -> None:
        boxes, drag = [_whole(box) for box in self.boxes], self._drag
        if drag and drag.box:
            boxes = [*(box for index, box in enumerate(boxes) if index != drag.index), drag.box]
        is_polygon = bool(self._case and self._case.outline)
        marks = [Marker(box, colour=TRUE_COLOUR, faint=is_polygon and not i) for i, box in enumerate(boxes)]
        for index, result in self._results.items():
            if result.target:
                marks.append(Marker(point=result.target.point, colour=colour_of(index)))
            elif result.status == "ambiguous":
                marks += [
                    Marker(each.box.grown(3), colour=colour_of(index), faint=True) for each in result.choices
                ]
        self.show_marks(marks)
        self.setCursor(Qt.CursorShape.CrossCursor if self.is_editing else Qt.CursorShape.ArrowCursor)

    def _focus(self) -> ImagePoint | None:
        return None if self._drag else self._spot

    def _paint_loupe(self, painter: QPainter, frame: Frame) -> None:
        if self._case and self._case.outline:
            painter.setPen(QPen(QColor(TRUE_COLOUR), 2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawPolygon(
                [QPointF(*corner) * self.scale + self.offset for corner in self._case.outline]
            )
        for index, result in self._results.items():
            if result.target:
                self._paint_pin(painter, index, self.to_widget(result.target.point))
        if not self._is_aiming:  # it may cover what the pointer is on its way to
            super()._paint_loupe(painter, frame)

    def _paint_pin(self, painter: QPainter, index: int, tip: QPointF) -> None:
        """Each number stands off in its own direction, so that those who agree can all be seen."""
        across, down = _PIN_PLACES[index % len(_PIN_PLACES)]
        across = across if 12 < tip.x() + across < self.width() - 12 else -2 * across
        head = tip + QPointF(across, down if tip.y() + down < self.height() - 12 else -down)
        painter.setPen(QPen(QColor(colour_of(index)), 2))
        painter.drawLine(tip, head)
        paint_badge(painter, index, head)

    def _place(self, box: Box, index: int | None, *, adding: bool = False, amends: bool = False) -> None:
        """In place of box `index`; without one, beside the others if `adding`, else in place of them all."""
        boxes = self.boxes
        if index is not None:
            boxes[index] = box
        elif adding or self.adds_next or (self._case and self._case.expected == "ambiguous"):
            boxes = [each for each in boxes if each != box] if box in boxes else [*boxes, box]
        else:
            boxes = [box]
        self.adds_next = False
        self.boxes_changed.emit(boxes, amends)

    def _click(self, point: ImagePoint, adding: bool) -> None:
        if not self.reading:
            self._early_click = (point, adding)
            self.hinted.emit("Still reading the picture…")
        elif not (under := box_snapping.boxes_at(point, self.reading)):
            self.hinted.emit("No element was seen there. Drag a box round it.")
        elif not adding and len(self.boxes) == 1 and self.boxes[0] in under and not self.adds_next:
            self._place(under[(under.index(_whole(self.boxes[0])) + 1) % len(under)], 0, amends=True)
        else:
            self._place(under[0], None, adding=adding)

    def _edges_at(self, position: QPointF) -> tuple[int | None, tuple[int, ...]]:
        for index, box in enumerate(self.boxes):
            rect = self._on_widget(_whole(box)).adjusted(-3, -3, 3, 3)  # as it is drawn
            if rect.adjusted(-_REACH, -_REACH, _REACH, _REACH).contains(position):
                x, y = position.x(), position.y()
                gaps = (x - rect.left(), y - rect.top(), rect.right() - x, rect.bottom() - y)
                nearest = (min((0, 2), key=gaps.__getitem__), min((1, 3), key=gaps.__getitem__))
                if sides := tuple(side for side in nearest if gaps[side] <= _REACH):
                    return index, sides
        return None, ()

    def _dragged_box(self, drag: _Drag, event: QMouseEvent) -> Box:
        first, last = self.to_image(drag.start), self.to_image(event.position())
        edges, sides = [*first, *last], drag.sides or range(4)
        if drag.index is not None:
            edges = list(_whole(self.boxes[drag.index]))
            for side in sides:
                edges[side] += last[side % 2] - first[side % 2]
        (left, right), (top, bottom) = sorted(edges[::2]), sorted(edges[1::2])
        box = Box(left, top, max(right, left + 1), max(bottom, top + 1))
        fitted = (
            box if event.modifiers() & _ALT else box_snapping.snapped(box, self.reading, _REACH / self.scale)
        )
        return Box(*(fitted[side] if side in sides else box[side] for side in range(4)))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.frame and self.is_editing and event.button() == Qt.MouseButton.LeftButton:
            self._drag = _Drag(event.position(), *self._edges_at(event.position()))
        else:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._is_aiming = self.is_editing
        if drag := self._drag:
            if drag.box or (event.position() - drag.start).manhattanLength() > 4:
                drag.box = self._dragged_box(drag, event)
                self._show()
        elif event.buttons():
            super().mouseMoveEvent(event)
        elif self.is_editing and self.frame:
            axes = [side % 2 for side in self._edges_at(event.position())[1]]
            shapes = Qt.CursorShape
            one_way = shapes.SizeVerCursor if axes == [1] else shapes.SizeHorCursor
            self.setCursor((shapes.CrossCursor, one_way, shapes.SizeAllCursor)[len(axes)])
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        drag, self._drag, adding = self._drag, None, bool(event.modifiers() & _SHIFT)
        if drag and drag.box:
            self._place(drag.box, drag.index, adding=adding)
        elif drag:
            self._click(self.to_image(drag.start), adding)
        if drag:
            self._show()

    def leaveEvent(self, event: QEvent) -> None:
        self._is_aiming = False
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        way = ARROWS.get(Qt.Key(event.key()))
        if not (self.is_editing and self.frame):
            super().keyPressEvent(event)
        elif way:
            self._step(way, event.modifiers(), self.frame.box)
        elif event.key() == Qt.Key.Key_M:
            self.adds_next = True
            self.hinted.emit("The next box that you place is added to the others.")
        elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.boxes_changed.emit(self.boxes[:-1], False)
        else:
            super().keyPressEvent(event)

    def _step(self, way: tuple[int, int], modifiers: Qt.KeyboardModifier, whole: Box) -> None:
        """To the next element; with Ctrl by a pixel; with Shift, only the far corner."""
        last = len(self.boxes) - 1 if self.boxes else None
        start = self._spot or whole.centre
        box = _whole([*self.boxes[-1:], *box_snapping.boxes_at(start, self.reading), Box.around(start, 8)][0])
        moved: Box | None = box.moved(*way)
        if modifiers & _SHIFT:
            moved = box._replace(right=box.right + way[0], bottom=box.bottom + way[1])
        elif not modifiers & _CTRL:
            moved = box_snapping.neighbour(box, way, self.reading)
        if moved and (moved := moved.intersection(whole)):
            self._place(moved, None if self.adds_next else last, amends=last is not None)
        else:
            self.hinted.emit(
                "There is nothing further that way." if self.reading else "Still reading the picture…"
            )


def _telling_part(box: Box) -> ImagePoint:
    """The middle of a wide field is blank, where its start has its text and its edge."""
    return ImagePoint(min(box.centre.x, box.left + 40), box.centre.y)


def _whole(box: Sequence[float]) -> Box:
    return Box(*map(round, box))
