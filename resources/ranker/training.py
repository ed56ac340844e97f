"""Training the ranker on examples, and calibrating its confidence."""

from collections.abc import Iterator, Sequence
from random import Random

import numpy as np
import torch
from torch import Tensor

from resources.ranker.examples import ROWS, Example
from resources.ranker.model import Ranker, Sizes

BATCH = 96
DECAY = 0.4
SLIP = 0.003  # the share of labels taken to be beyond any network, so that these do not bend it
CALIBRATION_PULL = 10.0
_RUN = 30 * BATCH  # examples that are sorted by length together, so that a batch has little padding


def new_ranker(example: Example, names: Sequence[str], design: str, seed: int) -> Ranker:
    torch.manual_seed(seed)
    return Ranker(Sizes(*(each.shape[-1] for each in example.inputs[:3]), len(names)), design)


def train(
    ranker: Ranker, examples: Sequence[Example], names: Sequence[str], rate: float, seed: int
) -> Ranker:
    """One pass. To learn more from an example, give it several times."""
    # Muon learns the wide layers in far fewer steps than Adam does.
    wide = {each for each in ranker.parameters() if each.ndim == 2 and min(each.shape) > 16}
    muon, adam = ([e for e in ranker.parameters() if (e in wide) == is_wide] for is_wide in (True, False))
    optimisers = (
        torch.optim.Muon(muon, rate, DECAY, momentum=0.9, ns_steps=4, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(adam, rate, weight_decay=DECAY, fused=True),
    )
    shuffled = Random(seed).sample(examples, len(examples))
    steps = len(examples) / BATCH
    for step, batch in enumerate(_batches(shuffled, Random(seed))):
        alone, final = (_losses(each, batch) for each in ranker.train()(*_inputs(batch, names)))
        ranker.zero_grad()
        (final + 0.3 * alone).mean().backward()
        torch.nn.utils.clip_grad_norm_(ranker.parameters(), 2)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = rate * max(min((step + 1) / 30, 1 - step / steps), 0)
            optimiser.step()
    return ranker


@torch.no_grad()
def measure(ranker: Ranker, examples: Sequence[Example], names: Sequence[str]) -> tuple[float, float]:
    """How often the best row is right where one is, and the mean loss."""
    firsts, losses = [], []
    for batch in _batches(examples, Random(0)):
        inputs = _inputs(batch, names)
        scores = ranker.eval()(*inputs)[1]
        losses += _losses(scores, batch).tolist()
        best = (scores - inputs[-1].clamp(min=0))[:, 0].argmax(1)
        firsts += [each.answers[row] for each, row in zip(batch, best, strict=True) if each.answers.any()]
    return float(np.mean(firsts)), float(np.mean(losses))


def calibrate(signs: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Logistic regression by Newton's method, pulled towards taking the best choice's own chance as it is."""
    prior = np.eye(signs.shape[1])[1]
    weights = 0 * prior
    for _ in range(12):
        chances = 1 / (1 + np.exp(-signs @ weights))
        curve = signs.T * (chances * (1 - chances)) @ signs + CALIBRATION_PULL * np.eye(len(prior))
        weights -= np.linalg.solve(curve, signs.T @ (chances - right) + CALIBRATION_PULL * (weights - prior))
    return weights


def _batches(examples: Sequence[Example], random: Random) -> Iterator[Sequence[Example]]:
    for start in range(0, len(examples), _RUN):
        run = sorted(examples[start : start + _RUN], key=lambda each: len(each.inputs.words))
        batches = [run[first : first + BATCH] for first in range(0, len(run), BATCH)]
        yield from random.sample(batches, len(batches))


def _inputs(batch: Sequence[Example], names: Sequence[str]) -> list[Tensor]:
    first, length = batch[0].inputs, max(len(each.inputs.words) for each in batch)
    words = np.zeros((len(batch), length, first.words.shape[-1]), np.float16)
    pairs = np.zeros((len(batch), ROWS, length, first.pairs.shape[-1]), np.float16)
    rows = np.zeros((len(batch), 1, ROWS, len(names) + 1), np.float16)  # the last is for features not in use
    columns = {name: column for column, name in enumerate(names)}
    for number, each in enumerate(batch):
        said = len(each.inputs.words)
        words[number, :said], pairs[number, :, :said] = each.inputs.words, each.inputs.pairs
        rows[number][..., [columns.get(name, -1) for name in each.names]] = each.inputs.rows
    elements, offsets = (np.stack([each.inputs[part] for each in batch]) for part in (2, 4))
    return [torch.from_numpy(each).float() for each in (words, pairs, elements, rows[..., :-1], offsets)]


def _losses(scores: Tensor, batch: Sequence[Example]) -> Tensor:
    """Any right row will do, and "not there" is one more row. Equals have to share their chance."""
    chances = torch.nn.functional.pad(scores[:, 0], (0, 1)).softmax(1)
    answers = torch.from_numpy(np.array([np.append(each.answers, not each.answers.any()) for each in batch]))
    any_one = -((chances * answers).sum(1) + SLIP).log()
    each_one = -((chances + SLIP).log() * answers).sum(1) / answers.sum(1) - answers.sum(1).log()
    return torch.where(torch.tensor([each.is_ambiguous for each in batch]), (any_one + each_one) / 2, any_one)
