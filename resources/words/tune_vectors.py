"""Tune the word vectors so that a wish lies near the label or the icon that grants it.

Run from the repository's root: python -m resources.words.tune_vectors
It needs torch. It learns from `resources/engine/wordings`, less the wordings that the engine's descriptions use.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from pointsay.grounding.offline.words.english import FILE, SHARPNESS, grams_of
from pointsay.grounding.offline.words.text import words_of
from pointsay.perception.icons import vocabulary
from resources.engine import phrasings
from resources.engine.wordings import icons, is_for_engine, labels

DISTILLED = Path(__file__).with_name("distilled.npz")  # by build_vectors
SYNONYMS = Path(__file__).with_name("synonyms.txt")
EPOCHS = 6
BATCH = 1024
RATE = 0.008
PULL = 0.05  # of each word towards where it started, so that words with no examples still fit in
LEAST_USES = 4  # of a new word or of two together, for a vector of their own
_COMMON = 300  # uses in programs' texts, at which a word starts out saying half as much as a rare one
_FRAMES = [*phrasings.ORDERS, *(f"{{}} {reason}" for reason in phrasings.REASONS)]
_FRAMES += [f"the {{}} {noun}" for nouns in phrasings.NOUNS.values() for noun in nouns]
_FRAMES += [f"{{}} in the {area}" for areas in phrasings.AREAS.values() for area in areas]
_FRAMES += [f"{{}} at the {down} {across}" for down in ("top", "bottom") for across in ("left", "right")] * 3
_FRAMES += [frame.format(goal="{}", noun="button") for frame in phrasings.PURPOSED]

Bags = tuple[Tensor, Tensor]


class Pair(NamedTuple):
    wording: str
    name: str  # of what it asks for
    is_icon: bool


def written_pairs() -> Iterator[Pair]:
    yield from (Pair(wording, look, True) for look, wordings in icons().items() for wording in wordings)
    yield from (Pair(goal, label.text, False) for label in labels().values() for goal in label.goals)


def implied_pairs() -> Iterator[Pair]:
    """A label asks for itself and for its synonyms, and what asks for a label asks for the icon of that name."""
    for label in labels().values():
        yield from (Pair(text, text, False) for text in (label.text, *label.near_misses))
    for line in SYNONYMS.read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            names, _, hints = (part.split(", ") for part in line.partition(" | "))
            yield from (Pair(said, name, False) for name in names[:3] for said in (*names, *hints) if said)
    for look, phrases in zip(vocabulary().labels, vocabulary().concepts, strict=True):
        for phrase in (phrase for phrase, fit in phrases.items() if fit == 1):
            goals = labels()[words_of(phrase)].goals[:8] if words_of(phrase) in labels() else ()
            yield from (
                Pair(each, look, True)
                for each in (phrase, *goals)
                if each == phrase or not is_for_engine(each)
            )


class Model(nn.Module):
    def __init__(self, learnt: Sequence[Pair]) -> None:
        super().__init__()
        with np.load(DISTILLED) as stored:
            words, vectors, uses = (
                stored["words"].tobytes().decode().split(),
                stored["vectors"],
                stored["uses"],
            )
        counts = Counter(gram for pair in learnt for gram in grams_of(words_of(pair.wording)))
        grams = list(
            dict.fromkeys([*words, *(gram for gram, count in counts.items() if count >= LEAST_USES)])
        )
        self.rows = {gram: row for row, gram in enumerate(grams)}
        self.uses = np.pad(uses, (0, len(grams) - len(words)))
        self.start = functional.normalize(
            torch.tensor(np.pad(vectors, ((0, len(grams) - len(words)), (0, 0)))).float()
        )
        self.shift = nn.Parameter(torch.zeros_like(self.start))
        self.log_importance = nn.Parameter(torch.tensor(_COMMON / (_COMMON + self.uses)).float().log())
        names = list({words_of(pair.name): pair.name for pair in learnt if not pair.is_icon}.values())
        self.numbers = {words_of(name): number for number, name in enumerate(names)}
        self.names = self.bags(names)
        phrases = [" ".join(each) or "icon" for each in vocabulary().concepts]
        self.concepts = nn.Parameter(functional.normalize(self.embed(self.bags(phrases))).detach())

    def table(self, rows: Tensor) -> Tensor:
        """A word has its importance for its length. New words and pairs start from nothing."""
        vectors = self.start[rows] + self.shift[rows]
        vectors = torch.where(self.start[rows].any(1, keepdim=True), functional.normalize(vectors), vectors)
        return vectors * self.log_importance[rows, None].exp()

    def bags(self, texts: Sequence[str]) -> Bags:
        rows = [[self.rows[gram] for gram in grams_of(words_of(text)) if gram in self.rows] for text in texts]
        starts = torch.tensor([0, *map(len, rows[:-1])]).cumsum(0)
        return torch.tensor([row for each in rows for row in each]), starts

    def embed(self, bags: Bags) -> Tensor:
        rows, places = bags[0].unique(return_inverse=True)
        return functional.embedding_bag(places, self.table(rows), bags[1], mode="sum")

    def forward(self, pairs: Sequence[Pair]) -> Iterator[tuple[Tensor, Tensor]]:
        """The scores of icons for the wordings of icons, and the right answers; then the same for labels."""
        for is_icon in (True, False):
            own = [pair for pair in pairs if pair.is_icon is is_icon]
            said = functional.dropout(
                self.embed(self.bags([pair.wording for pair in own])), 0.15, self.training
            )
            known = self.concepts if is_icon else self.embed(self.names)
            answers = [
                vocabulary().labels.index(pair.name) if is_icon else self.numbers[words_of(pair.name)]
                for pair in own
            ]
            yield (
                SHARPNESS * functional.normalize(said) @ functional.normalize(known).T,
                torch.tensor(answers),
            )

    @torch.no_grad()
    def save(self) -> None:
        table = np.pad(self.table(torch.arange(len(self.rows))).numpy(), ((0, 1), (0, 0)))
        np.savez(
            FILE,
            grams=np.frombuffer("\n".join(self.rows).encode(), np.uint8),
            uses=np.append(self.uses, np.uint16(0)),
            vectors=np.round(31 * table / (np.abs(table).max(axis=1, keepdims=True) + 1e-9)).astype(np.int8),
            importance=np.linalg.norm(table, axis=1).astype(np.float16),
            concepts=functional.normalize(self.concepts).half().numpy(),
        )


@torch.no_grad()
def report(model: Model, held_back: Sequence[Pair]) -> None:
    shares = (
        (scores.topk(5).indices == right[:, None]).any(1).float().mean()
        for scores, right in model.eval()(held_back)
    )
    print("Among the first five: {:.1%} of icons, {:.1%} of labels".format(*shares))


def main() -> None:
    torch.manual_seed(0)
    random = Random(0)
    held_back = [pair for pair in written_pairs() if is_for_engine(pair.wording)]
    learnt = [*(pair for pair in written_pairs() if not is_for_engine(pair.wording)), *implied_pairs()]
    model = Model(learnt)
    optimiser = torch.optim.Adam(model.parameters(), RATE, fused=True)
    report(model, held_back)
    for epoch in range(EPOCHS):
        framed = [
            pair._replace(wording=random.choice(_FRAMES).format(pair.wording))
            if random.random() < 0.3
            else pair
            for pair in random.sample(learnt, len(learnt))
        ]
        for start in range(0, len(framed) - BATCH, BATCH):
            optimiser.param_groups[0]["lr"] = RATE * (1 - (epoch + start / len(framed)) / EPOCHS)
            batch = model.train()(framed[start : start + BATCH])
            loss = sum(functional.cross_entropy(*each, reduction="sum") for each in batch)
            optimiser.zero_grad()
            ((loss + PULL * model.shift.square().sum()) / BATCH).backward()
            optimiser.step()
    report(model, held_back)
    model.save()


if __name__ == "__main__":
    main()
