"""Tune the word vectors so that a wish lies near the label or the icon that grants it.

Run from the repository's root: python -m resources.words.tune_vectors
It needs torch. It learns from `resources/engine/wordings`, less the wordings that the engine's descriptions use.
"""

from random import Random

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from pointsay.grounding.offline.words.english import SHARPNESS, TUNED, English
from pointsay.grounding.offline.words.text import words_of
from pointsay.perception.icons import vocabulary
from resources.engine import phrasings
from resources.engine.wordings import icons, is_for_engine, labels

EPOCHS = 12
BATCH = 512
RATE = 0.006
PULL = 0.02  # of each word towards where it started, so that words with no examples still fit in
_FRAMES = [*phrasings.ORDERS, *(f"{{}} {reason}" for reason in phrasings.REASONS)]
_FRAMES += [f"the {{}} {noun}" for nouns in phrasings.NOUNS.values() for noun in nouns]
_FRAMES += [f"{{}} in the {area}" for areas in phrasings.AREAS.values() for area in areas]
_FRAMES += [f"{{}} at the {down} {across}" for down in ("top", "bottom") for across in ("left", "right")] * 3
_FRAMES += [frame.format(goal="{}", noun="button") for frame in phrasings.PURPOSED]

Pair = tuple[str, int]  # a wording, and the number of what it asks for: a concept, or after those a label


def pairs_of(names: list[str]) -> tuple[list[Pair], list[Pair]]:
    """Those to learn from, and those held back."""
    concepts = vocabulary().labels
    number = {words_of(name): place for place, name in enumerate(names, len(concepts))}
    said = [(wording, concepts.index(look)) for look, wordings in icons().items() for wording in wordings]
    said += [(goal, number[words]) for words, label in labels().items() for goal in label.goals]
    learnt = [pair for pair in said if not is_for_engine(pair[0])]
    learnt += [(name, place) for place, name in enumerate(names, len(concepts))]
    for place, phrases in enumerate(vocabulary().concepts):
        for phrase in (phrase for phrase, fit in phrases.items() if fit == 1):
            goals = labels()[words_of(phrase)].goals if words_of(phrase) in labels() else ()
            learnt += [
                (each, place) for each in (phrase, *goals) if not is_for_engine(each) or each == phrase
            ]
    return learnt, [pair for pair in said if is_for_engine(pair[0])]


class Model(nn.Module):
    def __init__(self, words: list[str], english: English) -> None:
        super().__init__()
        self.rows = {word: row for row, word in enumerate(words)}
        self.start = torch.tensor(english.vectors(words))
        self.shift = nn.Parameter(torch.zeros_like(self.start))
        self.log_importance = nn.Parameter(torch.tensor(english.importance(words)).log())
        phrases = [" ".join(each) or "icon" for each in vocabulary().concepts]
        self.concepts = nn.Parameter(torch.tensor(np.array([english.meaning(words_of(e)) for e in phrases])))

    def vectors(self) -> torch.Tensor:
        return functional.normalize(self.start + self.shift)

    def bags(self, texts: list[str]) -> tuple[torch.Tensor, torch.Tensor]:
        rows = [[self.rows[word] for word in words_of(text) if word in self.rows] for text in texts]
        return torch.tensor([row for each in rows for row in each]), torch.tensor(
            [0, *map(len, rows[:-1])]
        ).cumsum(0)

    def forward(self, wordings: list[str], names: tuple[torch.Tensor, torch.Tensor]) -> torch.Tensor:
        table = self.vectors() * self.log_importance.exp()[:, None]
        said, named = (functional.embedding_bag(rows, table, at) for rows, at in (self.bags(wordings), names))
        said = functional.dropout(said, 0.1, self.training)
        return (
            SHARPNESS * functional.normalize(said) @ functional.normalize(torch.cat([self.concepts, named])).T
        )


def among_their_kind(model: Model, pairs: list[Pair], names: tuple[torch.Tensor, torch.Tensor]) -> tuple:
    """The scores of icons for a wording of an icon, and of labels for one of a label; and the right answers."""
    scores, answers = (
        model([wording for wording, _ in pairs], names),
        torch.tensor([each for _, each in pairs]),
    )
    is_icon = torch.arange(scores.shape[1]) < len(model.concepts)
    return scores.masked_fill(is_icon != is_icon[answers, None], -1e4), answers


def report(model: Model, held_back: list[Pair], names: tuple[torch.Tensor, torch.Tensor]) -> None:
    scores, answers = among_their_kind(model.eval(), held_back, names)
    among_five, is_icon = (
        (scores.topk(5).indices == answers[:, None]).any(1).float(),
        answers < len(model.concepts),
    )
    print(
        f"Among the first five: {among_five[is_icon].mean():.1%} of icons, {among_five[~is_icon].mean():.1%} of labels"
    )


def main() -> None:
    torch.manual_seed(0)
    random, english = Random(0), English(tuned=False)
    texts = [text for label in labels().values() for text in (*label.near_misses, label.text)]
    names = list({words_of(text): text for text in texts}.values())
    learnt, held_back = pairs_of(names)
    every_text = [*_FRAMES, *(wording for wording, _ in (*learnt, *held_back))]
    words = sorted({word for text in every_text for word in words_of(text) if english.knows(word)})
    model = Model(words, english)
    bags, optimiser = model.bags(names), torch.optim.Adam(model.parameters(), RATE)
    report(model, held_back, bags)
    for epoch in range(EPOCHS):
        random.shuffle(learnt)
        optimiser.param_groups[0]["lr"] = RATE * (1 - epoch / EPOCHS)
        framed = [(random.choice(_FRAMES).format(w) if random.random() < 0.4 else w, n) for w, n in learnt]
        for start in range(0, len(framed), BATCH):
            loss = functional.cross_entropy(
                *among_their_kind(model.train(), framed[start : start + BATCH], bags)
            )
            optimiser.zero_grad()
            (loss + PULL * model.shift.square().sum() / BATCH).backward()
            optimiser.step()
    report(model, held_back, bags)
    with torch.no_grad():
        vectors = model.vectors().numpy()
        np.savez_compressed(
            TUNED,
            words=np.frombuffer(" ".join(words).encode(), np.uint8),
            vectors=np.round(63 * vectors / np.abs(vectors).max(axis=1, keepdims=True)).astype(np.int8),
            importance=model.log_importance.exp().half().numpy(),
            concepts=functional.normalize(model.concepts).half().numpy(),
        )


if __name__ == "__main__":
    main()
