"""Gather the exemplars: each description or reported name, with the glyph and the label of its target."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pointsay.evaluation.case_set import Case
from pointsay.grounding.offline.matching.exemplars import Exemplars, centred_logs
from pointsay.grounding.offline.screen.index import ScreenIndex
from pointsay.grounding.offline.translation.descriptions import translate
from pointsay.grounding.offline.words.english import english, unit
from pointsay.grounding.offline.words.text import words_of
from pointsay.perception.icons import vocabulary
from resources.ranker.readings import by_picture, readings_of

AXES = 64
_SAME = 0.97  # the cosine at which two glyphs or labels are kept as one


class _Target(NamedTuple):
    application: str
    said: np.ndarray
    icon: np.ndarray | None
    label: np.ndarray


class Gathered(NamedTuple):
    exemplars: Exemplars
    applications: np.ndarray  # of each description

    def without(self, application: str) -> Exemplars:
        """What a screen of that program may be shown in training, since users' programs will be new too."""
        kept, whole = self.applications != application, self.exemplars
        return replace(
            whole, said=whole.said[kept], glyph_of=whole.glyph_of[kept], label_of=whole.label_of[kept]
        )

    def save(self, file: Path) -> None:
        arrays = asdict(self.exemplars)
        for name in ("said", "glyphs", "labels"):
            arrays[name] = np.round(31 * arrays[name] / np.abs(arrays[name]).max(1, keepdims=True)).astype(
                np.int8
            )
        np.savez_compressed(file, **arrays)


def gather(written: Sequence[Case], generated: Sequence[Case], kept: Path) -> Gathered:
    """A generator's descriptions would only teach its own phrasings, so of its screens just the trees are used."""
    found = (*_described(written, kept), *_reported([*written, *generated], kept))
    targets = [each for each in found if each.said.any()]
    pictured = np.array([each.icon is not None for each in targets])
    logs = centred_logs(np.array([each.icon for each in targets if each.icon is not None]))
    mean = logs.mean(axis=0)
    spreads, axes = np.linalg.eigh(np.cov(logs.T))
    axes = (axes[:, -AXES:] / spreads[-AXES:] ** 0.25).astype(np.float16)
    looks = np.zeros((len(targets), AXES), np.float32)
    looks[pictured] = unit((logs - mean) @ axes)
    (glyphs, glyph_of), (labels, label_of) = _distinct(looks), _distinct(np.array([e.label for e in targets]))
    said = np.array([each.said for each in targets])
    exemplars = Exemplars(said, glyph_of, label_of, glyphs, labels, mean, axes)
    return Gathered(exemplars, np.array([each.application for each in targets]))


def _described(cases: Iterable[Case], kept: Path) -> Iterator[_Target]:
    for picture, its_cases in by_picture(cases).items():
        index = ScreenIndex(next(readings_of(picture, kept)))
        names = index.names
        for case in its_cases:
            hit = index.where(lambda each: case.is_hit_by(each.box.centre))  # noqa: B023
            icons = index.icons[hit[index.pictured]]
            labels = index.name_meanings[(hit & (index.worded | index.labelled))[names.owner]]
            labels = labels[labels.any(axis=1)]
            if len(icons) or len(labels):
                translation = translate(case.instruction, names.labels)
                yield _Target(
                    case.application,
                    english().meaning(words_of(translation.text if translation else case.instruction)),
                    max(icons, key=vocabulary().iconness, default=None),
                    labels[0] if len(labels) else np.zeros(labels.shape[1], np.float32),
                )


def _reported(cases: Iterable[Case], kept: Path) -> Iterator[_Target]:
    """The glyphs that their programs have a name for, once for each program."""
    seen = set()
    for picture, (case, *_) in by_picture(cases).items():
        for each in (element for reading in readings_of(picture, kept) for element in reading.elements):
            key = case.application, words_of(each.name or each.description)
            if each.icon is not None and not each.text and key[1] and key not in seen:
                seen.add(key)
                said = english().meaning(key[1])
                yield _Target(case.application, said, each.icon, np.zeros_like(said))


def _distinct(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """One for each group of nearly equal vectors, and the group of each; -1 for zeros."""
    groups, firsts = np.full(len(vectors), -1, np.int16), []
    for row in np.flatnonzero(vectors.any(axis=1)):
        if groups[row] < 0:
            groups[(groups < 0) & (vectors @ vectors[row] > _SAME)] = len(firsts)
            firsts.append(row)
    return vectors[firsts], groups
