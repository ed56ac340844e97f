"""From a model's answers for known targets to the way that it counts."""

import dataclasses
import math
import statistics
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pointsay.grounding.vision.calibration import Ceiling
from pointsay.grounding.vision.sizing import Size
from pointsay.grounding.vision.spaces import ModelPoint, Space

# Misses are measured in shares of the picture's long side.
_NEAR = 0.05  # further off than this, an answer is wrong rather than rough, and weighs no more
_EXACT = 0.0004  # a way of counting must gain this much to displace a likelier one
_SLACK = 0.003  # the least that is taken off a measured scale, so that the server surely leaves it alone


class Sample(NamedTuple):
    written: ModelPoint
    sent: Size
    truth: tuple[float, float]  # in shares of the width and height


class SpaceFit(NamedTuple):
    space: Space
    scale: float  # how much of its size a picture has left when the model sees it
    misses: list[float]

    @property
    def explained(self) -> int:
        return sum(miss < _NEAR for miss in self.misses)

    @property
    def cost(self) -> float:
        return statistics.fmean(min(miss, _NEAR) for miss in self.misses)


def best_fit(samples: Sequence[Sample], expected: Space) -> SpaceFit:
    """The likeliest way of counting, for pictures of one size."""
    usual = [_fit(samples, space) for space in _usual_spaces(expected)]
    least = min(fit.cost for fit in usual)
    best = next(fit for fit in usual if fit.cost <= least + _EXACT)
    return _unless_beaten(best, min(_measured_fits(samples, expected), key=lambda fit: fit.cost))


def scale_fit(samples: Sequence[Sample], space: Space) -> SpaceFit:
    """Whether pictures of this size were shrunk, for a model known to count pixels."""
    return _unless_beaten(_fit(samples, space), _shrunk(samples, space))


def ceiling_over(fits: Sequence[tuple[Size, SpaceFit]]) -> Ceiling:
    """Limits that no picture passed on by the server exceeded.

    Servers limit the long side, the short side or the area. Staying within all three, as seen, is safe
    whichever it is, so there is no need to tell them apart.
    """
    seen = []
    for (width, height), fit in fits:
        doubt = _SLACK + statistics.median(fit.misses)
        scale = fit.scale * (1 - doubt) if fit.scale < 1 else 1
        seen.append((max(int(width * scale), 1), max(int(height * scale), 1)))
    return Ceiling(max(map(max, seen)), max(map(min, seen)), max(map(math.prod, seen)))


def _usual_spaces(expected: Space) -> Iterator[Space]:
    for padded in (False, True):
        for swapped in (False, True):
            # 0-1 is first since the others would also read its answers, as a slip.
            for span in (1, expected.span, None, 1000, 100, 999):
                yield Space(span, expected.y_first, swapped, padded and span is not None)


def _measured_fits(samples: Sequence[Sample], expected: Space) -> Iterator[SpaceFit]:
    for swapped in (False, True):
        pixels = Space(None, expected.y_first, swapped)
        yield _shrunk(samples, pixels)
        span = round(1000 * _stretch(samples, dataclasses.replace(pixels, span=1000)))
        yield _fit(samples, dataclasses.replace(pixels, span=max(span, 1)))


def _shrunk(samples: Sequence[Sample], space: Space) -> SpaceFit:
    return _fit(samples, space, min(max(_stretch(samples, space), 0.05), 1))


def _unless_beaten(plain: SpaceFit, measured: SpaceFit) -> SpaceFit:
    """A measured factor can always soak up some noise, so it has to do much better."""
    gains = [min(a, _NEAR) - 2 * min(b, _NEAR) for a, b in zip(plain.misses, measured.misses, strict=True)]
    return measured if statistics.median(gains) > _EXACT else plain


def _stretch(samples: Sequence[Sample], space: Space) -> float:
    """How far out the answers lie, as a multiple of how far out the targets do."""
    ratios = []
    for sample in samples:
        (x, y), (true_x, true_y) = space.position(sample.written, sample.sent), sample.truth
        ratios.append((x * true_x + y * true_y) / (true_x**2 + true_y**2))
    return statistics.median(ratios)


def _fit(samples: Sequence[Sample], space: Space, scale: float = 1) -> SpaceFit:
    def miss(sample: Sample) -> float:
        axes = zip(space.position(sample.written, sample.sent), sample.truth, sample.sent, strict=True)
        return math.hypot(*((said / scale - true) * side for said, true, side in axes)) / max(sample.sent)

    return SpaceFit(space, scale, [miss(sample) for sample in samples])
