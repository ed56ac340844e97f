"""Links inside a line of prose, which show only by their colour or their underline."""

from dataclasses import replace
from itertools import groupby

import numpy as np

from pointsay.perception.boxes import crop, enclose, unstack
from pointsay.perception.colours import NEUTRALS, name
from pointsay.perception.elements import Element, Role
from pointsay.perception.layout import Layout, is_guess

_COLOURED, _PLAIN = 0.4, 0.15  # how unequally the ink of a word changes red, green and blue
_SAME_HUE = 0.15


def find_links(layout: Layout) -> None:
    """The line stays whole, and each run of marked words in it becomes a part of it."""
    coloured: list[Element] = []
    for line in [e for e in layout.loose if e.role is Role.TEXT and e.words]:
        if line.parent and not line.parent.role.is_container and line.parent.role is not Role.TEXT_AREA:
            continue
        if found := _links_in(line, _coloured_words(layout, line)):
            coloured += found
            continue
        underlined = _links_in(line, _underlined_words(layout, line))
        if not underlined or underlined[0].words != line.words:
            layout.controls += underlined
        elif is_guess(line):
            line.role = Role.LINK
    keywords = [link for link in coloured if len(link.words) == 1 and link.text.islower()]
    is_code = len(keywords) >= 3
    layout.controls += [link for link in coloured if not (is_code and link in keywords)]


def _links_in(line: Element, marked: list[bool]) -> list[Element]:
    links = []
    for is_link, run in groupby(zip(marked, line.words, strict=True), key=lambda pair: pair[0]):
        words = tuple(word for _, word in run)
        text = " ".join(word.text for word in words).rstrip(".,;:")
        if is_link and sum(map(str.isalpha, text)) > 2:
            box = enclose(word.box for word in words)
            links.append(replace(line, box=box, role=Role.LINK, text=text, name="", words=words, parent=line))
    return links


def _coloured_words(layout: Layout, line: Element) -> list[bool]:
    """Those that stand out from plain ones, all in the same colour. Source code has several."""
    patch, none = crop(layout.pixels, line.box.grown(1)), [False] * len(line.words)
    paper = patch[0, 0].astype(int)
    if len(line.words) == 1 or name(tuple(paper.tolist())) not in NEUTRALS:
        return none
    # Summing over a whole word cancels the coloured fringes of sub-pixel smoothing.
    columns = np.cumsum(patch.sum(axis=0, dtype=np.int64) - paper * len(patch), axis=0)
    spans = np.array([(word.box.left - 1, word.box.right + 1) for word in line.words]) - line.box.left
    spans = spans.clip(0, len(columns) - 1)
    inks = np.abs(columns[spans[:, 1]] - columns[spans[:, 0]])
    hues = inks / np.maximum(inks.max(axis=1, keepdims=True), 1)
    spread = np.ptp(hues, axis=1)
    coloured = spread > _COLOURED
    if not coloured.any() or spread.min() > _PLAIN or np.ptp(hues[coloured], axis=0).max() > _SAME_HUE:
        return none
    return list(coloured.tolist())


def _underlined_words(layout: Layout, line: Element) -> list[bool]:
    """An underline is as dark as its letters, clear of their feet, and broken where their tails cross it."""
    unit, box, rules = layout.unit, line.box, layout.drawing.level_lines
    under = (rules[:, 1] > box.centre.y) & (rules[:, 1] <= box.bottom + 0.2 * unit)
    under &= (rules[:, 0] >= box.left - 0.4 * unit) & (rules[:, 2] <= box.right + 0.4 * unit)
    for rule in unstack(rules[under][:1]):
        patch = crop(layout.pixels, box._replace(top=box.top - 1, bottom=rule.bottom)).astype(int)
        contrast = np.abs(patch - np.median(patch[0], axis=0)).max(axis=2)
        ink = contrast > 0.35 * contrast.max()
        drawn = ink[-rule.height :].any(axis=0)
        over = ink[-rule.height - 2 : -rule.height, max(rule.left - box.left, 0) : rule.right - box.left]
        if over.size and over.mean(axis=1).min() < 0.3:
            spans = (drawn[max(w.box.left - box.left, 0) : w.box.right - box.left] for w in line.words)
            return [bool(span.sum() > 0.6 * len(span)) for span in spans]
    return [False] * len(line.words)
