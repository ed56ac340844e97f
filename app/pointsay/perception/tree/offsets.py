"""Moves nodes that are reported in the wrong place to where the pixels show them.

Some programs count from their window's corner, or in units that are not pixels. LibreOffice leaves its menu bar
out of the count for some controls and not for others.
"""

from collections import Counter, defaultdict
from dataclasses import replace

from pointsay.perception.tree.pixel_support import PixelSupport, plain
from pointsay.perception.tree.roles import is_leaf
from pointsay.screen.geometry import Box
from pointsay.screen.scene import Node

_SCALES = (1, 2, 1.5, 1.25, 0.5)
_SAMPLE = 12  # siblings are all wrong in the same way, so a few of them tell

Shift = tuple[int, int]


def mend(nodes: list[Node], evidence: PixelSupport) -> list[Node]:
    """`nodes` are those of one window, parents first."""
    nodes = _scale_browser(nodes, evidence)
    written = defaultdict(list)
    for piece in evidence.pieces:
        if len(key := plain(piece.text)) >= 3:
            written[key].append(piece.box)
    leaves = [node for node in nodes if is_leaf(node, evidence.unit)]
    named = [(node, places) for node in leaves if 0 < len(places := written[plain(node.name)]) <= 3]
    lost = [(node, places) for node, places in named if not any(node.box.contains(p.centre) for p in places)]
    if len(lost) >= 3 and len(lost) > 0.8 * len(named) and (whole := _place_window(lost, evidence.unit)):
        scale, shift = whole
        return [replace(node, box=node.box.scaled(scale).moved(*shift)) for node in nodes]
    return _mend_groups(nodes, leaves, _likely_shifts(nodes, lost, evidence.unit), evidence)


def _scale_browser(nodes: list[Node], evidence: PixelSupport) -> list[Node]:
    """On a scaled display Chromium reports what is in a page in pixels, and its own window in smaller units."""
    in_page: set[int | None] = set()
    pages = {node.id for node in nodes if node.role == "document web"}
    for node in nodes:
        if node.parent in pages or node.parent in in_page:
            in_page.add(node.id)
    frame = nodes[0].box
    beyond = [node for node in nodes if node.id in in_page and node.box.right > 1.1 * frame.right]
    seen = [node for node in beyond[:200] if evidence.verdict(node.name, node.box) > 0]
    if len(seen) < 2:
        return nodes
    reach = max(node.box.right for node in beyond if node.box.left < evidence.width) / max(frame.right, 1)
    scale = min(_SCALES, key=lambda scale: abs(scale - min(reach, evidence.width / max(frame.right, 1))))
    return [node if node.id in in_page else replace(node, box=node.box.scaled(scale)) for node in nodes]


def _place_window(lost: list[tuple[Node, list[Box]]], unit: int) -> tuple[float, Shift] | None:
    """The scale and shift that put most names on their writing, if any does."""
    lost = sorted(lost, key=lambda pair: pair[0].box.width / pair[1][0].width)[:24]  # snug boxes tell most
    best: tuple[float, float, Shift] | None = None
    for scale in _SCALES:
        boxes = [(node.box.scaled(scale), places) for node, places in lost]
        for box, places in boxes[:6]:
            shift = places[0].centre.x - box.centre.x, places[0].centre.y - box.centre.y
            misses = [
                min(
                    abs(p.centre.y - b.centre.y - shift[1])
                    + unit * (p.share_inside(b.moved(*shift).grown(2)) < 0.9)
                    for p in ps
                )
                for b, ps in boxes
            ]
            score = sum(1 - miss / unit for miss in misses if miss < unit)
            if score >= max(2.5, 0.6 * len(boxes)) and (best is None or score > best[0]):
                best = score, scale, shift
    return best[1:] if best else None


def _likely_shifts(nodes: list[Node], lost: list[tuple[Node, list[Box]]], unit: int) -> list[int]:
    """How far down some nodes may have to go: as far as names are from their writing, or boxes from their twins."""
    votes: Counter[int] = Counter()
    for node, places in lost:
        votes.update(
            p.centre.y - node.box.centre.y for p in places if node.box.left <= p.centre.x < node.box.right
        )
    boxes = {node.id: node.box for node in nodes}
    for node in nodes:
        parent = boxes.get(node.parent) if node.parent is not None else None
        if parent and (parent.left, parent.right, parent.height) == (
            node.box.left,
            node.box.right,
            node.box.height,
        ):
            votes[abs(parent.top - node.box.top)] += 2
    return [shift for shift, count in votes.most_common() if count > 1 and unit / 2 < abs(shift) < 8 * unit][
        :3
    ]


def _mend_groups(
    nodes: list[Node], leaves: list[Node], shifts: list[int], evidence: PixelSupport
) -> list[Node]:
    siblings = defaultdict(list)
    for node in leaves if shifts else ():
        siblings[node.parent].append(node)
    moves: dict[int | None, int] = {}
    for parent, group in siblings.items():
        sample = group[:: 1 + len(group) // _SAMPLE]
        fits = {
            shift: sum(evidence.fit(node.name, node.box.moved(0, shift)) for node in sample) / len(sample)
            for shift in (0, *shifts)
        }
        best = max(fits, key=lambda shift: fits[shift])
        # An empty field is rightly empty, so it is not moved onto something else.
        if (
            fits[0] < 0.3 < fits[best] - 0.1
            and fits[best] - fits[0] > 0.7
            and not all("editable" in n.states for n in group)
        ):
            moves.update({node.id: best for node in group} | {parent: best})
    return [
        replace(node, box=node.box.moved(0, moves[node.id]))
        if node.id in moves and node.parent is not None
        else node
        for node in nodes
    ]
