"""Capital or small, for the letters whose two forms differ only in size. The OCR model often mistakes them."""

from collections.abc import Sequence

import numpy as np

from pointsay.perception.ocr.line_images import LineImage

_TWINS = "cosuvwxz"
_SHORT = "aemnr"


def with_measured_case(strip: LineImage, letters: Sequence[tuple[str, float]]) -> list[str]:
    """Each letter, given with its place in the patch, in the case that its height shows."""
    texts = [text for text, _ in letters]
    if strip.pixels[0].min() < 255:  # a photograph, where dark is not always ink
        return texts
    ink = strip.pixels < 128
    tops = np.where(ink.any(axis=0), ink.argmax(axis=0), len(ink))
    columns = [round((x - strip.left) * strip.zoom) for _, x in letters]
    heights = [int(tops[max(column - 2, 0) : column + 3].min(initial=len(ink))) for column in columns]
    short = [top for text, top in zip(texts, heights, strict=True) if text in _SHORT]
    if not short:
        return texts
    limit = np.median(short) - 0.11 * len(ink)
    # A line of small letters alone fills the strip as capitals would. Under a frame, any line looks level.
    has_gaps = (tops[columns[0] : columns[-1]] == len(ink)).any()
    small = [top for text, top in zip(texts, heights, strict=True) if text in _SHORT + _TWINS]
    if has_gaps and len(small) > 2 and max(small) - tops.min() <= 0.04 * len(ink):
        return [text.lower() if text in _TWINS.upper() else text for text in texts]
    # In running prose the model knows from the other words, and blur misleads a measurement more often.
    is_prose = sum(word[0].islower() and word[0] not in _TWINS for word in "".join(texts).split()) > 2
    for at, text in enumerate(texts):
        # Further into a word, a tall neighbour may lean into the columns that were measured.
        starts = at == 0 or (texts[at - 1] == " " and not is_prose)
        if starts and text in _TWINS:
            # The model may place a letter on its right edge, so the ink is followed to the left.
            before = tops[max(columns[at] - len(ink) // 4, 0) : max(columns[at], 0)][::-1]
            own = before[np.logical_and.accumulate(before < len(ink))]
            if own.min(initial=heights[at]) <= limit:
                texts[at] = text.upper()
    return texts
