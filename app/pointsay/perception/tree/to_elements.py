"""Turns the nodes that really show into elements, and gives each the text and icon that it is drawn with."""

from collections import defaultdict

from rapidfuzz import fuzz

from pointsay.perception.boxes import inside, smallest_around, stack
from pointsay.perception.elements import INPUTS, TOGGLES, Element, Role, Source, State
from pointsay.perception.layout import Layout, around, is_level, likeness, reading_order
from pointsay.perception.pixels.glyphs import chance
from pointsay.perception.tree.layers import Layer, find_layers
from pointsay.perception.tree.pixel_support import PixelSupport, agrees, plain
from pointsay.perception.tree.roles import role_of
from pointsay.screen.geometry import Box
from pointsay.screen.scene import Node, Scene

_TREE = frozenset({Source.TREE})
_STATES = {"checked": State.CHECKED, "selected": State.SELECTED, "focused": State.FOCUSED}
_SHOW_THEIR_NAME = (Role.TEXT, Role.MENU_ITEM, Role.CELL, Role.HEADER)
_HOLDERS = (Role.CELL, Role.HEADER)
_CLIPPING = ("scroll pane", "document web")


def adopt_tree(layout: Layout, scene: Scene) -> list[Layer]:
    """Add the scene's windows and nodes to `layout`. The layers returned match `layout.stacking`."""
    evidence = PixelSupport(layout)
    layers = [layer for layer in find_layers(scene, evidence) if layer.box.intersection(layout.box)]
    for at, layer in enumerate(layers):
        covers = [other.box for other in layers[at + 1 :] if other.box.intersection(layer.box)]
        box = layer.box.intersection(layout.box) or layer.box
        role = Role.PANEL if layer.furniture else layer.role
        top = Element(box, role, name=layer.title, app=layer.app, sources=_TREE)
        layout.stacking.append(top)
        if not any(box.share_inside(cover) > 0.98 for cover in covers):
            layout.containers.append(top)
            _adopt_nodes(layout, layer, covers, evidence)
    _drop_twins(layout, evidence)
    _claim_pieces(layout)
    return layers


def _adopt_nodes(layout: Layout, layer: Layer, covers: list[Box], evidence: PixelSupport) -> None:
    owners: dict[int | None, Element | None] = {}  # the innermost control at or above each node
    views: dict[int | None, Box] = {}
    wrappers: dict[int | None, str] = {}
    whole = layout.box if layer.furniture else layer.box.intersection(layout.box) or layout.box
    for node in layer.nodes:
        owner = owners[node.id] = owners.get(node.parent)
        view = views[node.id] = views.get(node.parent, whole)
        wrappers[node.id] = wrappers.get(node.parent, "")
        if node.role in _CLIPPING:
            # Its height is taken loosely, since it is not moved along with misplaced controls.
            loose = node.box._replace(bottom=node.box.bottom + 3 * layout.unit)
            views[node.id] = loose.intersection(view) or view
        role = role_of(node, layout.unit)
        box = _visible_part(node.box, view, covers) if role else None
        if role is None or box is None:
            continue
        element = _element(node, role, box)
        if role in INPUTS and not element.name:
            element.name = wrappers[node.id]
        if role is Role.PANEL and box.height < 4 * layout.unit:  # it holds one control, and names it
            wrappers[node.id] = element.name
        elif role.is_container:
            if min(box.width, box.height) > layout.unit and not (owner and owner.role in INPUTS):
                layout.containers.append(element)
        elif owner and _is_part(element, owner):
            _fold(element, owner)
        elif not _is_contradicted(element, evidence):
            if owner and element.box.share_inside(owner.box) > 0.5:
                element.parent = owner
            layout.controls.append(element)
            owners[node.id] = element if role is not Role.TEXT else owner


def _element(node: Node, role: Role, box: Box) -> Element:
    states = {state for name, state in _STATES.items() if name in node.states}
    # Chromium calls a field that is only read-only for now not enabled, and a click may well change that.
    if not node.states & {"enabled", "readonly"} and not role.is_container and role is not Role.TEXT_AREA:
        states.add(State.DISABLED)
    name, description = (" ".join(text[:1000].split()) for text in (node.name, node.description))
    if name.endswith("-symbolic"):  # GTK names an image after its file, and often after the wrong one
        name = ""
    return Element(box, role, "", name, description, states=frozenset(states), sources=_TREE, app=node.app)


def _visible_part(box: Box, view: Box, covers: list[Box]) -> Box | None:
    """The largest rectangle of it that shows, unless that is too little to point at."""
    part = box.intersection(view)
    for cover in covers:
        if part and part.intersection(cover):
            sides = (
                part._replace(right=cover.left),
                part._replace(left=cover.right),
                part._replace(bottom=cover.top),
                part._replace(top=cover.bottom),
            )
            part = max(sides, key=lambda side: side.area)
    if not part or not part.area:
        return None
    enough = part.area >= 0.4 * box.area or min(part.width, part.height) >= min(box.height, 48)
    return part if enough else None


def _is_part(element: Element, owner: Element) -> bool:
    """Whether a node is only how its owner is drawn: its caption, its picture or its editing area."""
    if element.box.share_inside(owner.box) < 0.6:
        return False
    if element.role is Role.TEXT:
        return owner.role not in (Role.TEXT_AREA, Role.ITEM) or owner.box.height < 3 * element.box.height
    if element.role in (Role.ICON, Role.IMAGE):
        return owner.role in (Role.BUTTON, Role.LINK, Role.MENU_ITEM, *TOGGLES)
    if owner.role is Role.DROPDOWN:
        return element.box.width > 0.6 * owner.box.width
    return element.role is owner.role and (
        element.role is Role.CELL or likeness(element.box, owner.box) > 0.8
    )


def _fold(part: Element, owner: Element) -> None:
    owner.name = owner.name or part.name
    owner.description = owner.description or part.description
    owner.states |= part.states - {State.DISABLED}


def _is_contradicted(element: Element, evidence: PixelSupport) -> bool:
    if element.role in INPUTS or element.role is Role.SCROLL_BAR:
        return False
    if element.role is Role.MENU_ITEM:  # LibreOffice has a second, unseen menu bar with other spacing
        cut = set(evidence.shown(element.box, 0.1)) - set(evidence.shown(element.box, 0.8))
        if any(piece.text == element.name for piece in cut):
            return True
    # A script that the OCR cannot read says nothing against a name.
    legible = element.role in _SHOW_THEIR_NAME and len(plain(element.name)) > 3 and element.name.isascii()
    if legible and evidence.verdict(element.name, element.box) < 0:
        return True
    return evidence.is_blank(element.box) and (element.role is not Role.CELL or bool(element.name))


def _drop_twins(layout: Layout, evidence: PixelSupport) -> None:
    """Of controls that are reported twice, keep the one that sits best on the pixels."""
    by_name = defaultdict(list)
    for control in layout.controls:
        by_name[control.role, control.name].append(control)
    dropped: set[Element] = set()
    for (_, name), group in by_name.items():
        for at, one in enumerate(group):
            for other in group[at + 1 : at + 20]:
                if likeness(one.box, other.box) > (0.25 if name else 0.8) and one not in dropped:
                    worse = evidence.fit(name, one.box) < evidence.fit(name, other.box)
                    dropped.add(one if worse else other)
    layout.controls = [control for control in layout.controls if control not in dropped]
    for control in layout.controls:
        if control.parent in dropped:
            control.parent = None


def _claim_pieces(layout: Layout) -> None:
    controls = list(layout.controls)
    boxes = stack(control.box for control in controls)
    held = defaultdict(list)
    layout.split_texts(boxes)
    homes = smallest_around(stack(piece.box for piece in layout.loose), boxes, 0.55).tolist()
    for piece, index in zip(layout.loose, homes, strict=True):
        held[index].append(piece)
    parents = {control.parent for control in controls}
    for index, control in enumerate(controls):
        pieces = reading_order(held[index])
        # A label that holds only other nodes just wraps them.
        if control.role is Role.TEXT and (pieces or len(inside(boxes, control.box)) > 1):
            layout.controls.remove(control)
            _confirm_text(control, pieces)
            continue
        if control.role in _HOLDERS and control in parents and not any(piece.words for piece in pieces):
            layout.controls.remove(control)  # it only places a button or a checkbox in a table
            continue
        own = _own_pieces(control, pieces, layout.unit)
        if control.role in (Role.CHECKBOX, Role.RADIO) and len(own) > 1:
            control.box = around(own)  # the box often runs on to the panel's edge, where a click does nothing
        layout.claim(control, own)
        control.text = _corrected(control.text, control.name)
        for piece in pieces:
            if piece not in own:
                piece.parent = control
    kept = set(layout.controls)
    for element in layout.leaves:
        while element.parent and element.parent not in kept:
            element.parent = element.parent.parent


def _own_pieces(control: Element, pieces: list[Element], unit: int) -> list[Element]:
    """Which of the things drawn in a control are the control itself, and not parts that do something else."""
    texts = [piece for piece in pieces if piece.role is Role.TEXT]
    icons = [piece for piece in pieces if piece.role is not Role.TEXT]
    if control.role in (Role.TEXT_AREA, Role.IMAGE) or control.box.height > 16 * unit:
        return []
    if control.role in INPUTS:
        return texts
    if control.role in (Role.SLIDER, Role.SCROLL_BAR, Role.ICON, *TOGGLES):
        return pieces
    if texts and control.role in (Role.MENU_ITEM, Role.ITEM) and len(texts) > 1:
        named = [text for text in texts if agrees(control.name, text.text)]
        if control.role is Role.MENU_ITEM and is_level(texts[0].box, texts[-1].box):
            control.shortcut = texts[-1].text
            named = texts[:-1]
        texts = named or texts[:1]
    if control.role is Role.MENU_ITEM:
        return texts + icons
    if not texts:
        return sorted(icons, key=lambda icon: -icon.box.area)[:1]
    ticks = ("square", "ticked box", "chevron right", "chevron down", "play triangle", "triangle down")
    leading = [i for i in icons if i.box.left < texts[0].box.left or i.box.bottom <= texts[0].box.top]
    return (
        texts + [icon for icon in leading if chance(icon, *ticks) < 0.5 or control.role is Role.BUTTON][-1:]
    )


def _confirm_text(label: Element, pieces: list[Element]) -> None:
    """A label's box is often far wider than its words, so the words stand for it."""
    for piece in pieces:
        piece.parent = label.parent
        piece.description = label.description
        if piece.text and agrees(label.name, piece.text):
            piece.text = _corrected(piece.text, label.name)
            piece.name = label.name if len(pieces) == 1 else ""


def _corrected(text: str, name: str) -> str:
    """The program's own spelling, where the reading is a letter or two off."""
    close = text and fuzz.ratio(text, name) >= 75 and abs(len(text) - len(name)) <= 2
    return name if close and (plain(text) == plain(name) or not any(map(str.isdigit, name))) else text
