"""Windows, dialogs and menus in their stacking order, each with the nodes that it shows."""

from collections import defaultdict
from dataclasses import dataclass, field, replace

from pointsay.perception.boxes import enclose
from pointsay.perception.elements import Role
from pointsay.perception.layout import likeness
from pointsay.perception.tree.offsets import mend
from pointsay.perception.tree.pixel_support import PixelSupport
from pointsay.perception.tree.roles import DIALOGS, is_leaf
from pointsay.screen.geometry import Box
from pointsay.screen.scene import Node, Scene

_MAX_LAYERS = 60  # comparing every pair of more than this is slow, and no screen shows so many


@dataclass(eq=False)
class Layer:
    role: Role
    box: Box
    title: str = ""
    app: str = ""
    nodes: list[Node] = field(default_factory=list)
    active: bool = False
    modal: bool = False
    window: int | None = None
    furniture: bool = False  # a panel or the desktop: never in front, and never behind


def find_layers(scene: Scene, evidence: PixelSupport) -> list[Layer]:
    """From the back to the front."""
    trees: dict[int, list[Node]] = {}
    root_of: dict[int | None, int] = {}
    for node in scene.nodes:
        root_of[node.id] = root_of.get(node.parent, node.id)
        trees.setdefault(root_of[node.id], []).append(node)
    # A flat list has no windows, only controls.
    strays = [nodes[0] for nodes in trees.values() if len(nodes) == 1 and is_leaf(nodes[0], evidence.unit)]
    families = [_split(mend(nodes, evidence), evidence.unit) for nodes in trees.values() if len(nodes) > 1]
    families = sorted(filter(None, families), key=lambda family: -len(family[0].nodes))[:_MAX_LAYERS]
    layers = _stack_live(families, scene) if scene.windows else _stack_by_pixels(families, evidence)
    if strays:
        layers.insert(0, Layer(Role.PANEL, scene.frame.box, nodes=strays, furniture=True))
    return layers


def _split(nodes: list[Node], unit: int) -> list[Layer]:
    """A window, and then the menus and dialogs that its tree holds."""
    children = defaultdict(list)
    for node in nodes:
        children[node.parent].append(node)
    root = nodes[0]
    layers = [_layer(root, Role.DIALOG if root.role in DIALOGS else Role.WINDOW, root.box)]
    layer_of: dict[int | None, Layer] = {root.id: layers[0]}
    pages: dict[int | None, Box | None] = {}
    for node in nodes[1:]:
        layer = layer_of[node.id] = layer_of[node.parent]
        items = children[node.id]
        page = pages[node.id] = node.box if node.role == "document web" else pages.get(node.parent)
        if node.role == "menu" and page and items and _is_navigation(node.box, page, unit):
            layer.nodes.append(replace(node, role="list"))
        elif node.role in ("menu", "popup menu", "combo box") and (box := _popup(node, items, children)):
            if box.share_inside(node.box) < 0.5:  # the node is what was clicked, and the menu hangs from it
                layer.nodes.append(node)
            layers.append(
                _layer(node, Role.MENU, box.union(node.box) if box.share_inside(node.box) > 0.5 else box)
            )
            layer_of[node.id] = layers[-1]
        elif node.role in DIALOGS and items and node.box.height > 5 * unit:
            layers.append(_layer(node, Role.DIALOG, node.box))
            layer_of[node.id] = layers[-1]
        else:
            layer.nodes.append(node)
    return [layer for layer in layers if any(is_leaf(node, unit) for node in layer.nodes)]


def _is_navigation(menu: Box, page: Box, unit: int) -> bool:
    """Sites also call their sidebar or their row of links a menu, though it is always open and covers nothing."""
    at_side = menu.left - page.left <= 1.5 * unit and menu.height >= 0.4 * page.height
    return at_side or menu.width >= 0.5 * page.width


def _popup(node: Node, items: list[Node], children: dict[int | None, list[Node]]) -> Box | None:
    if node.role == "combo box":  # Qt hangs a list from it, where others have a menu
        items = [item for item in items if item.role == "list" and len(children[item.id]) > 1]
    return enclose(item.box for item in items) if items else None


def _layer(node: Node, role: Role, box: Box) -> Layer:
    active, modal = "active" in node.states, "modal" in node.states
    return Layer(role, box, node.name, node.app, active=active, modal=modal, window=node.window)


def _stack_live(families: list[list[Layer]], scene: Scene) -> list[Layer]:
    """The window system knows the order, and also the windows that have no tree."""
    waiting = [layer for family in families for layer in family]
    shown = {window.id: scene.frame.box_to_image(window.box) for window in scene.windows}
    popups = {window.id for window in scene.windows if window.popup}
    homes: dict[int | None, list[Layer]] = defaultdict(list)
    for layer in waiting:
        likest = max(reversed(shown), key=lambda number: likeness(shown[number], layer.box))
        alike = likeness(shown[likest], layer.box) > 0.6
        if alike and (layer.window not in shown or (layer.role is Role.MENU and likest in popups)):
            layer.window = likest
        homes[layer.window if layer.window in shown or layer.role is not Role.MENU else None].append(layer)
    layers = []
    for window in scene.windows:
        own = [] if window.own else homes[window.id]
        if not own or likeness(own[0].box, shown[window.id]) < 0.3:
            own.insert(0, Layer(Role.MENU if window.popup else Role.WINDOW, shown[window.id]))
        first = own[0]
        first.box, first.furniture = shown[window.id], window.furniture or window.own
        first.title, first.app = first.title or window.title, first.app or window.app
        if window.popup:
            first.role = Role.MENU
        layers += own
    return layers + [layer for layer in homes[None] if layer.role is Role.MENU]


def _stack_by_pixels(families: list[list[Layer]], evidence: PixelSupport) -> list[Layer]:
    def compare(a: Layer, b: Layer) -> float:
        common = a.box.intersection(b.box)
        seen = _showing(a, b, common, evidence) - _showing(b, a, common, evidence) if common else 0
        return seen + 0.1 * ((_rank(a) > _rank(b)) - (_rank(a) < _rank(b)))

    layers = sorted((layer for family in families for layer in family), key=_rank)[-_MAX_LAYERS:]
    windows = [layer for layer in layers if layer.role is not Role.MENU]
    # Overlap is no total order, so each window goes just under the lowest one that covers it.
    stacked: list[Layer] = []
    for layer in windows:
        covers = (at for at, other in enumerate(stacked) if compare(other, layer) > 0)
        stacked.insert(next(covers, len(stacked)), layer)
    menus = [layer for family in families for layer in family if layer.role is Role.MENU]
    return stacked + [menu for menu in menus if _showing(menu, menu, menu.box, evidence) > 0]


def _rank(layer: Layer) -> tuple[bool, bool, bool, int]:
    return layer.modal, layer.active, layer.role is Role.DIALOG, -layer.box.area


def _showing(layer: Layer, other: Layer, common: Box, evidence: PixelSupport) -> float:
    """How strongly the pixels in `common` belong to `layer`: by its names and by its outline."""
    named = [
        n for n in layer.nodes if n.name and is_leaf(n, evidence.unit) and n.box.share_inside(common) > 0.9
    ]
    verdicts = [evidence.verdict(node.name, node.box) for node in named[:: 1 + len(named) // 20]]
    return (
        (verdicts.count(1) - 0.5 * verdicts.count(-1)) / (len(verdicts) + 2)
        + evidence.outline(layer.box, other.box)
        - 0.5
    )
