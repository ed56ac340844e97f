"""The dotted frame that Windows and Tk draw round what has the keyboard. It touches the letters inside it."""

import cv2
import numpy as np

from pointsay.perception.boxes import Pixels

_CONTRAST = 40  # between a dot and the pixel beside it
_LEAST_WIDTH, _LEAST_HEIGHT = 17, 7  # of a side, without its first and last pixel


def without_focus_frames(pixels: Pixels) -> Pixels:
    """`pixels` itself if it has none."""
    if min(pixels.shape[:2]) < 3 or not (across := _dotted_rows(pixels, _LEAST_WIDTH)):
        return pixels
    clean = pixels.copy()
    _erase(pixels, clean, across)
    rows, lefts, rights = zip(*across, strict=True)
    around = np.s_[min(rows) : max(rows) + 1, max(min(lefts) - 3, 0) : max(rights) + 3]
    turned = np.ascontiguousarray(pixels[around].swapaxes(0, 1))
    if turned.shape[1] > _LEAST_HEIGHT:
        _erase(turned, clean[around].swapaxes(0, 1), _dotted_rows(turned, _LEAST_HEIGHT))
    return clean


def _dotted_rows(pixels: Pixels, least: int) -> list[tuple[int, int, int]]:
    """The row, start and end of each run in which two colours take turns."""
    green = cv2.extractChannel(pixels, 1)
    before, middle, after = green[:, :-2], green[:, 1:-1], green[:, 2:]
    turns = ((before == after) & (cv2.absdiff(before, middle) > _CONTRAST)).view(np.uint8)
    cores = cv2.erode(turns, np.ones((1, least), np.uint8), borderValue=(0,))
    if not cv2.countNonZero(cores):
        return []
    rows = np.flatnonzero(cores.any(axis=1))
    at, edges = np.nonzero(np.diff(cores[rows], axis=1, prepend=0, append=0))
    starts, ends = edges[::2] - least // 2, edges[1::2] + least // 2 + 2
    return list(zip(rows[at[::2]].tolist(), starts.tolist(), ends.tolist(), strict=True))


def _erase(pixels: Pixels, clean: Pixels, runs: list[tuple[int, int, int]]) -> None:
    """The dots have the colour that is rare beside the run. In a dither or a row of ls, neither is."""
    for row, start, end in runs:
        beside = pixels[max(row - 1, 0) : row + 2, start:end, 1]
        first, second = pixels[row, start : start + 2]
        firsts, seconds = (
            np.count_nonzero(beside == each[1]) - (end - start) // 2 for each in (first, second)
        )
        if abs(firsts - seconds) > (end - start) // 2:
            clean[row, start:end] = first if firsts > seconds else second
