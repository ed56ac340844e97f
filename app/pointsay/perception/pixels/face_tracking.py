"""The faces of a picture, kept up to date by looking at as little of it as each change allows."""

from collections.abc import Callable
from itertools import compress

import numpy as np

from pointsay.perception.boxes import Boxes, Flags, Indices, Pixels, crop, shared, stack, unstack
from pointsay.perception.pixels.edges import EDGE_REACH, Parts, find_parts
from pointsay.perception.pixels.filled_regions import FilledRegion, find_faces, is_sampled, leeway
from pointsay.screen.geometry import Box

MARGIN = 3  # of unchanged pixels, around all that is looked at


class FaceTracker:
    """`smooth` gives the mask of what is no border, for an area of the picture as it is now."""

    def __init__(self, pixels: Pixels, smooth: Callable[[Box], Pixels], unit: int) -> None:
        self.faces: list[FilledRegion] = []
        self._unit = unit
        self._whole = Box(0, 0, pixels.shape[1], pixels.shape[0])
        self._surfaces: Boxes = stack([])  # all that are large enough to be faces
        self._leeway: Indices = np.zeros(0, np.int64)
        self._replace(self._whole, find_parts(smooth(self._whole), connectivity=4), pixels)

    def update(self, pixels: Pixels, smooth: Callable[[Box], Pixels], change: Box, before: Pixels) -> None:
        """`before` is what `smooth` gave for the change with its margin."""
        view = self._view(change)
        parts = find_parts(smooth(view), connectivity=4)
        resized = (
            _resized(find_parts(before, connectivity=4), parts) if view == change.grown(MARGIN) else None
        )
        if resized is not None:
            # Only islands came or went, as when a letter is typed. What is around them is a little smaller.
            around = (shared(self._surfaces, np.array(change)) > 0) & ~self._is_within(self._surfaces, view)
            is_safe = not any(is_sampled(change, box, self._unit) for box in unstack(self._surfaces[around]))
            if is_safe and (self._leeway[around] > resized).all():
                self._leeway[around] -= resized
                self._replace(view, parts, pixels)
                return
        holders = [face.box for face in self.faces if change.share_inside(face.box.grown(EDGE_REACH)) == 1]
        nearest = min(holders, key=lambda box: box.area, default=self._whole)
        for view in (self._view(nearest.union(change)), self._whole):
            parts = find_parts(smooth(view), connectivity=4)
            touched = np.unique(crop(parts.labels, change.grown(1).moved(-view.left, -view.top)))
            if self._is_within(parts.boxes[touched[touched > 0] - 1] + np.array(view[:2] * 2), view).all():
                self._replace(view, parts, pixels)
                return

    def _replace(self, view: Box, parts: Parts, pixels: Pixels) -> None:
        """Of the surfaces in a view, only those that keep clear of its sides are known whole."""
        found = find_faces(crop(pixels, view), parts, self._unit)
        found = [face._replace(box=face.box.moved(view.left, view.top)) for face in found]
        is_old, is_new = (
            # A face's box starts one pixel before its surface.
            self._is_within(stack(face.box for face in faces) + np.array([1, 1, 0, 0]), view)
            for faces in (self.faces, found)
        )
        self.faces = sorted(
            [*compress(self.faces, ~is_old), *compress(found, is_new)], key=FilledRegion.place
        )
        boxes, room = leeway(parts, self._unit)
        boxes += np.array(view[:2] * 2)
        is_old, is_new = (self._is_within(some, view) for some in (self._surfaces, boxes))
        self._surfaces = np.concatenate([self._surfaces[~is_old], boxes[is_new]])
        self._leeway = np.concatenate([self._leeway[~is_old], room[is_new]])

    def _is_within(self, surfaces: Boxes, view: Box) -> Flags:
        inside = np.hstack([surfaces[:, :2] > np.add(view[:2], 1), surfaces[:, 2:] < view[2:]])
        return np.asarray((inside | np.equal(view, self._whole)).all(axis=1))

    def _view(self, box: Box) -> Box:
        return box.grown(MARGIN).intersection(self._whole) or box


def _resized(before: Parts, after: Parts) -> int | None:
    """The pixels that the surfaces in the margin gained and lost. None unless they join and reach as they did."""
    margin = before.labels > 0
    margin[2:-2, 2:-2] = False
    old, new = before.labels[margin].astype(np.int64), after.labels[margin]
    pairs = np.unique(old << 32 | new)
    is_one_to_one = len(pairs) == len(np.unique(old)) == len(np.unique(new))
    if not (is_one_to_one and np.array_equal(before.boxes[old - 1], after.boxes[new - 1])):
        return None
    return int(np.abs(before.counts[(pairs >> 32) - 1] - after.counts[(pairs & 0xFFFFFFFF) - 1]).sum())
