"""From what was seen and what was reported to one list of elements."""

from functools import partial

from pointsay.perception.boxes import Pixels, crop, enclose, smallest_around, stack
from pointsay.perception.cache import CropCache
from pointsay.perception.colours import FAINT_HINT, NEUTRALS, Tint, tint
from pointsay.perception.elements import INPUTS, Element, Reading, Role, Source, State
from pointsay.perception.labels import attach_labels
from pointsay.perception.layout import Layout, is_guess
from pointsay.perception.pixels.glyphs import iconness
from pointsay.perception.pixels.pixel_detection import PixelDetection
from pointsay.perception.shapes.bars import find_bars
from pointsay.perception.shapes.captions import join_captions
from pointsay.perception.shapes.controls import find_controls, prefer_whole_icons
from pointsay.perception.shapes.detected_controls import add_detected_controls
from pointsay.perception.shapes.inputs import find_bare_dropdowns
from pointsay.perception.shapes.links import find_links
from pointsay.perception.shapes.panels import find_images, find_panels
from pointsay.perception.shapes.tables import find_tables
from pointsay.perception.shapes.title_bars import dress_windows
from pointsay.perception.shapes.toggles import find_toggles
from pointsay.perception.shapes.underlined_fields import find_underlined_fields
from pointsay.perception.shapes.windows import fill_menus, find_windows
from pointsay.perception.tree.layers import Layer
from pointsay.perception.tree.to_elements import adopt_tree
from pointsay.screen.geometry import Box
from pointsay.screen.scene import Scene

_OCR, _SHAPE = frozenset({Source.OCR}), frozenset({Source.SHAPE})
_FAINT_CONTROL = 0.45


class Assembler:
    """Not thread-safe."""

    def __init__(self) -> None:
        self._tints: CropCache[Tint] = CropCache(size=5000)

    def assemble(self, scene: Scene, survey: PixelDetection) -> Reading:
        layout = Layout(scene.frame.pixels, survey.drawing, _pieces(survey))
        prefer_whole_icons(layout, survey.frames)
        layers = adopt_tree(layout, scene)
        find_toggles(layout, survey.frames)
        find_controls(layout)
        join_captions(layout)
        find_underlined_fields(layout)
        find_bare_dropdowns(layout)
        add_detected_controls(layout, survey.controls)
        find_images(layout)
        find_windows(layout)
        fill_menus(layout)
        dress_windows(layout)
        find_bars(layout)
        find_panels(layout)
        layout.remove([piece for piece in layout.loose if _is_junk(piece, layout.unit)])
        _nest(layout)
        find_tables(layout)
        attach_labels(layout)
        find_links(layout)
        self._paint(layout)
        _mark_background(layout, layers)
        elements = sorted(layout.containers + layout.leaves, key=lambda e: (e.box.top, e.box.left))
        return Reading(tuple(elements), layout.box, float(layout.unit), survey.is_whole)

    def _paint(self, layout: Layout) -> None:
        elements = layout.leaves + [e for e in layout.containers if e.role not in (Role.ROW, Role.COLUMN)]
        written = [e for e in elements if e.words]
        drawn = [e for e in elements if not e.words or (e.icon is not None and e.role is Role.ITEM)]
        for group, area, text in ((written, _writing, True), (drawn, _drawing, False)):
            patches = [_thinned(crop(layout.pixels, area(element))) for element in group]
            tints = self._tints.get(patches, partial(map, partial(tint, text=text)), text)
            for element, colours in zip(group, tints, strict=True):
                _colour(element, colours, layout.unit)
        for link in layout.controls:
            if link.role is Role.LINK and (line := link.parent) and line.role is Role.LINK and is_guess(line):
                line.role = Role.TEXT  # it only has a link in it


def _pieces(survey: PixelDetection) -> list[Element]:
    looks = {glyph.box: glyph.icon for glyph in survey.letters}
    texts = [
        Element(
            p.box,
            Role.TEXT,
            p.text,
            words=p.words,
            sources=_OCR,
            confidence=p.confidence,
            icon=looks.get(p.box),
        )
        for p in survey.phrases
    ]
    return texts + [
        Element(glyph.box, Role.ICON, glyph.text, icon=glyph.icon, sources=_SHAPE, confidence=iconness(glyph))
        for glyph in survey.glyphs
    ]


def _is_junk(piece: Element, unit: int) -> bool:
    """A glyph that the icon model disowns, unless it has just the size and shape of an icon."""
    short, long = sorted((piece.box.width, piece.box.height))
    sized = 0.8 * unit <= short and long <= 1.2 * short
    return piece.role is Role.ICON and piece.confidence < 0.1 and not piece.text and not sized


def _nest(layout: Layout) -> None:
    """Put everything in the smallest container around it, of those in its own window."""
    tops = set(layout.stacking)
    members: dict[Element | None, list[Element]] = {}
    for element in layout.containers + layout.leaves:
        if element not in tops:
            members.setdefault(layout.window_at(element.box), []).append(element)
    for window, elements in members.items():
        boxes = sorted((e for e in elements if e.role.is_container), key=lambda e: -e.box.area)
        for at, container in enumerate(boxes):  # only in a larger one, so that no two hold each other
            holders = (
                other for other in reversed(boxes[:at]) if container.box.share_inside(other.box) >= 0.9
            )
            container.parent = next(holders, window)
        free = [e for e in elements if not e.role.is_container and not e.parent]
        boxes.reverse()
        homes = smallest_around(stack(e.box for e in free), stack(e.box for e in boxes), 0.7).tolist()
        for element, home in zip(free, homes, strict=True):
            element.parent = boxes[home] if home >= 0 else window
        for element in elements if window else ():
            element.app = element.app or (window.app if window else "")


def _mark_background(layout: Layout, layers: list[Layer]) -> None:
    windows = [top for top in layout.stacking if top.role in (Role.WINDOW, Role.DIALOG)]
    told = dict(zip(layout.stacking, layers, strict=False))
    active = [top for top in windows if top in told and told[top].active]
    front = (
        windows[-1]
        if windows and (not active or windows[-1].role is Role.DIALOG)
        else next(reversed(active), None)
    )
    menu_open = any(top.role is Role.MENU and (top not in told or told[top].nodes) for top in layout.stacking)
    modal = front is not None and front.role is Role.DIALOG and (front not in told or told[front].modal)
    for element in layout.containers + layout.leaves:
        window = element if element in windows else element.window
        if window is None or window.role is Role.MENU or element.role is Role.MENU:
            continue
        if window is not front:
            element.states |= {State.BEHIND}
        if menu_open if window is front else modal and front and window.app == front.app:
            element.states |= {State.BLOCKED}


def _writing(element: Element) -> Box:
    return enclose(word.box for word in element.words).grown(1)


def _drawing(element: Element) -> Box:
    framed = element.role is not Role.ICON and min(element.box.width, element.box.height) > 12
    tight = element.role in (Role.CHECKBOX, Role.RADIO, Role.SWITCH, Role.ITEM)
    return element.box.grown(-max(2, min(element.box.height // 8, 6)) if framed and not tight else 1)


def _thinned(patch: Pixels) -> Pixels:
    """Few enough pixels to be quick, and still enough to show its colours."""
    stride = 1 + int((patch.size / 60_000) ** 0.5)
    return patch[::stride, ::stride]


def _colour(element: Element, colours: Tint, unit: int) -> None:
    element.fill = element.fill or colours.fill
    if element.role.is_container:
        return
    again = bool(element.ink)
    element.ink = tuple(dict.fromkeys(element.ink + colours.ink))
    if again or not element.ink:
        return
    grey = element.ink[0] in NEUTRALS and element.fill in NEUTRALS
    if element.role in INPUTS and element.words:
        if (
            grey
            and colours.strength < FAINT_HINT
            and element.role is not Role.DROPDOWN
            and State.DISABLED not in element.states
        ):
            element.placeholder = element.text
    elif is_guess(element):
        in_editor = element.parent and element.parent.role is Role.TEXT_AREA and not is_guess(element.parent)
        if (
            element.role is Role.TEXT
            and element.box.height < 1.6 * unit
            and not in_editor
            and element.ink[0] == "blue"
            and element.fill in NEUTRALS
        ):
            element.role = Role.LINK
        elif element.role in (Role.BUTTON, Role.MENU_ITEM) and grey and colours.strength < _FAINT_CONTROL:
            element.states |= {State.DISABLED}
