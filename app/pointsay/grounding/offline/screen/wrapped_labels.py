"""Labels that run over two lines."""

from collections.abc import Iterator, Sequence

import numpy as np

from pointsay.perception.elements import INPUTS, Element, Source

_LINE_GAP = 0.75  # lines of text
_LONGEST_LINE = 5  # words


def wrapped_labels(elements: Sequence[Element], unit: float) -> Iterator[tuple[Element, str]]:
    """A short text with the words close under it. In a ribbon, that line may have run into its neighbour's."""
    lines = [
        each
        for each in elements
        if each.words and each.role not in INPUTS and Source.TREE not in each.sources
    ]
    left, top, right, _ = np.array([each.box for each in lines]).reshape(-1, 4).T
    for upper in (each for each in lines if len(each.words) <= _LONGEST_LINE):
        gap = (top - upper.box.bottom) / unit
        close = (gap > -0.35) & (gap < _LINE_GAP) & (left < upper.box.right) & (right > upper.box.left)
        start, end = upper.words[0].box.left - unit, upper.words[-1].box.right + unit
        for number in np.flatnonzero(close)[:1].tolist():
            under = [word.text for word in lines[number].words if start < word.box.centre.x < end]
            if 0 < len(under) <= _LONGEST_LINE:
                yield upper, " ".join([upper.text, *under])
