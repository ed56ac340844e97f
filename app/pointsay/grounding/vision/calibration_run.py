"""Testing a model on generated pictures, to learn how it counts and how well it points."""

import asyncio
import dataclasses
import math
import statistics
from collections.abc import Callable

from pointsay.grounding.vision.calibration import Calibration, Ceiling, save_calibration
from pointsay.grounding.vision.calibration_cards import Card, draw_card
from pointsay.grounding.vision.config import GrounderConfig
from pointsay.grounding.vision.dialects import REVISION
from pointsay.grounding.vision.fitting import Sample, SpaceFit, best_fit, ceiling_over, scale_fit
from pointsay.grounding.vision.model import ModelAnswer, VisionModel
from pointsay.grounding.vision.sizing import Size
from pointsay.grounding.vision.spaces import Space
from pointsay.llm.errors import TooLarge

# Sides are multiples of 28, so that a server that rounds them to its grid does not seem to rescale.
_WIDE, _TALL = (1932, 1092), (1540, 1932)
_WIDE_4K, _TALL_4K = (3836, 2156), (2548, 3192)
# Off the diagonal, to tell the axes apart, and far from the origin where a scale is being measured.
_FIT_PLACES = ((0.83, 0.27), (0.21, 0.78), (0.68, 0.89), (0.37, 0.16))
_SCALE_PLACES = ((0.88, 0.64), (0.59, 0.86))
_CHECKS = (
    ((1920, 1080), (0.12, 0.31)),
    ((1920, 1080), (0.91, 0.72)),
    ((1920, 1080), (0.46, 0.58)),
    ((1280, 1024), (0.76, 0.19)),
    ((1280, 1024), (0.28, 0.87)),
    ((1280, 1024), (0.86, 0.66)),
)
MOST_PICTURES = len(_FIT_PLACES) + 2 * len(_SCALE_PLACES) + len(_CHECKS)


async def calibrate(
    config: GrounderConfig, progress: Callable[[int], None] = lambda number: None
) -> Calibration:
    """Test the model and store what was learnt. `progress` is told the number of each picture as it goes."""
    calibration = await _Trial(VisionModel(config), progress).run()
    await asyncio.to_thread(save_calibration, calibration)
    return calibration


class _Trial:
    def __init__(self, model: VisionModel, progress: Callable[[int], None]) -> None:
        self._model = model
        self._progress = progress
        self._shown = 0

    async def run(self) -> Calibration:
        failed = Calibration(
            self._model.chat.api_base, self._model.config.model, space=None, revision=REVISION
        )
        samples: list[Sample] = []
        for place in _FIT_PLACES:
            samples += await self._sample(_WIDE, place)
            explained = best_fit(samples, self._model.dialect.space).explained if samples else 0
            if self._shown - explained >= 2:  # each picture costs the person time or money
                return dataclasses.replace(failed, targets=self._shown)
        fit = best_fit(samples, self._model.dialect.space)
        ceiling = await self._find_ceiling(samples[0].sent, fit) if fit.space.span is None else None
        return await self._check(dataclasses.replace(failed, space=fit.space, ceiling=ceiling))

    async def _find_ceiling(self, sent: Size, first: SpaceFit) -> Ceiling | None:
        """Only a count of pixels is upset by a hidden resize, which may begin at any size up to 4K."""
        sizes = (_TALL,) if first.scale < 1 else (_WIDE_4K, _TALL_4K)
        trials = [await self._try_size(size, first.space) for size in sizes]
        fits = [(sent, first), *filter(None, trials)]
        return None if all(trials) and all(fit.scale == 1 for _, fit in fits) else ceiling_over(fits)

    async def _try_size(self, size: Size, space: Space) -> tuple[Size, SpaceFit] | None:
        """None when pictures of this size cannot be relied on."""
        try:
            samples = [each for place in _SCALE_PLACES for each in await self._sample(size, place)]
        except TooLarge:
            return None
        fit = scale_fit(samples, space) if samples else None
        return (samples[0].sent, fit) if fit and fit.explained == len(_SCALE_PLACES) else None

    async def _check(self, calibration: Calibration) -> Calibration:
        self._model = self._model.using(calibration)
        hits, misses = 0, []
        for size, place in _CHECKS:
            card, sighting = await self._show(size, place)
            if sighting.point:
                hits += card.target.contains(sighting.point)
                misses.append(math.dist(sighting.point, card.target.centre))
        error = statistics.median(misses) if misses else None
        checked = dataclasses.replace(calibration, hits=hits, targets=len(_CHECKS), error=error)
        return checked if 2 * hits >= len(_CHECKS) else dataclasses.replace(checked, space=None, ceiling=None)

    async def _sample(self, size: Size, place: tuple[float, float]) -> list[Sample]:
        _, sighting = await self._show(size, place)
        return [Sample(sighting.written, sighting.seen, place)] if sighting.written else []

    async def _show(self, size: Size, place: tuple[float, float]) -> tuple[Card, ModelAnswer]:
        self._shown += 1
        self._progress(self._shown)
        card = await asyncio.to_thread(draw_card, size, place)
        return card, await self._model.look(card.frame, card.description, insist=False)
