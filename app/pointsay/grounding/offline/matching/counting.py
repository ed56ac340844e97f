"""Counting things as people do: along the row or down the list that they form."""

from dataclasses import dataclass

import numpy as np

from pointsay.grounding.offline.parsing.description import Phrase
from pointsay.grounding.offline.parsing.nouns import Axis
from pointsay.grounding.offline.screen.index import Numbers, Scores, ScreenIndex
from pointsay.perception.elements import Role

MIDDLE = 0  # as an ordinal
_ALIKE = 0.8  # the share of the best quality that a thing needs in order to be counted


@dataclass(frozen=True)
class Runs:
    """For each of some elements: which run it is in, its place there from 0, and that run's length."""

    run: Numbers
    place: Numbers
    length: Numbers


def counted(quality: Scores) -> Numbers:
    return np.flatnonzero(quality >= max(_ALIKE * quality.max(), 0.05))


def _bands(values: Scores, groups: Numbers, slack: float) -> Numbers:
    """Number the clusters of nearly equal values, rising, and apart for each group."""
    order = np.lexsort((values, groups))
    steps = (np.diff(values[order]) > slack) | (np.diff(groups[order]) != 0)
    bands = np.zeros(len(values), np.intp)
    bands[order[1:]] = np.cumsum(steps)
    return bands


def _runs(bands: Numbers, starts: Scores, ends: Scores, least_break: float) -> Runs:
    order = np.lexsort((starts, bands))
    gaps = starts[order[1:]] - ends[order[:-1]]
    joined = np.diff(bands[order]) == 0
    # A run ends at a gap much wider than the ones on either side of it.
    inner = np.concatenate([[np.inf], np.where(joined, np.maximum(gaps, 0), np.inf), [np.inf]])
    usual = np.minimum(inner[:-2], inner[2:])
    joined &= gaps < np.where(np.isinf(usual), 4 * least_break, 2 * usual + least_break)
    ordered = np.concatenate([[0], np.cumsum(~joined)])
    run, place = np.zeros((2, len(bands)), np.intp)
    run[order] = ordered
    place[order] = np.arange(len(bands)) - np.searchsorted(ordered, ordered)
    return Runs(run, place, np.bincount(run)[run])


def runs(members: Numbers, axis: Axis, index: ScreenIndex) -> Runs:
    window = index.window[members]
    if axis == "across":
        return _runs(_bands(index.y[members], window, 0.45), index.left[members], index.right[members], 5)
    least_break = 4 if index.inside(Role.MENU)[members].all() else 1.5  # a menu's dividers end nothing
    by_left, by_middle, by_right = (
        _runs(_bands(edge[members], window, slack), index.top[members], index.bottom[members], least_break)
        for edge, slack in ((index.left, 0.6), (index.x, 0.3), (index.right, 0.2))
    )
    best = by_left
    for other in (by_middle, by_right):
        longer = other.length > best.length
        best = Runs(
            np.where(longer, other.run + best.run.max() + 1, best.run),
            np.where(longer, other.place, best.place),
            np.where(longer, other.length, best.length),
        )
    return best


def _is_nth(place: Numbers, length: Numbers | int, ordinal: int) -> Scores:
    if ordinal == MIDDLE:
        return np.asarray(2 * place + 1 == length, np.float32)
    return np.asarray(place == (ordinal - 1 if ordinal > 0 else length + ordinal), np.float32)


def nth_overall(ordinal: int, quality: Scores, index: ScreenIndex) -> Scores:
    """The nth of all that qualify, in reading order."""
    members, found = counted(quality), np.zeros(index.count, np.float32)
    order = np.lexsort((index.x[members], _bands(index.y[members], np.zeros_like(members), 0.7)))
    found[members[order]] = _is_nth(np.arange(len(members)), len(members), ordinal)
    return found


def nth_in_run(ordinal: int, axis: Axis | None, quality: Scores, index: ScreenIndex) -> tuple[Scores, Scores]:
    """The nth of each run of things that qualify, and how its run's length compares with the longest."""
    members = counted(quality * ~index.has_role(Role.HEADER) if axis == "down" else quality)
    found, standing = np.zeros((2, index.count), np.float32)
    if not len(members):
        return found, standing
    both: dict[Axis, Runs] = {"across": runs(members, "across", index), "down": runs(members, "down", index)}
    for direction, each in both.items():
        usual = 1.0 if axis in (None, direction) else 0.5
        nth = _is_nth(each.place, each.length, ordinal) * (each.length > 1) * usual
        longest = max(
            other.length.max() for way, other in both.items() if way == direction or axis != direction
        )
        found[members] = np.maximum(found[members], nth)
        standing[members] = np.maximum(standing[members], nth * each.length / longest)
    return found, standing


def in_line(phrase: Phrase, axis: Axis, quality: Scores, index: ScreenIndex) -> Scores:
    """Which of the things that qualify are in "the second row" or "the left column"."""
    side = phrase.place[axis == "across"]
    ordinal = phrase.ordinal or (-side if side else None)
    members = counted(quality * ~index.has_role(Role.HEADER))
    if ordinal is None or not len(members):
        return np.ones(index.count, np.float32)
    lines = runs(members, axis, index)
    if lines.length.max() >= 3:  # stray things outside the table or the rows of tabs are not lines of it
        members = members[lines.length >= 2]
    levels = _bands((index.y if axis == "across" else index.x)[members], np.zeros_like(members), 1.0)
    found = np.zeros(index.count, np.float32)
    found[members] = _is_nth(levels, int(levels.max()) + 1, ordinal)
    return found
