"""What was made of some pixels, kept so that only new pixels cost anything."""

import hashlib
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Generic, TypeVar

from pointsay.perception.boxes import Pixels

Answer = TypeVar("Answer")
Question = TypeVar("Question")


class CropCache(Generic[Answer]):
    """Keeps the `size` most recently used answers, and none of the pixels."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._answers: OrderedDict[Hashable, Answer] = OrderedDict()

    def __contains__(self, key: Hashable) -> bool:
        return key in self._answers

    def get(
        self, crops: Sequence[Pixels], compute: Callable[[list[Pixels]], Iterable[Answer]], way: Hashable = ""
    ) -> list[Answer]:
        """`compute` is given the crops that are new. `way` stands for whatever else its answers depend on."""
        return self.by_keys([fingerprint(crop, way) for crop in crops], crops, compute)

    def by_keys(
        self,
        keys: Sequence[Hashable],
        questions: Sequence[Question],
        compute: Callable[[list[Question]], Iterable[Answer]],
    ) -> list[Answer]:
        """If `compute` is cut short, the answers that it has yielded are kept."""
        new = {key: each for key, each in zip(keys, questions, strict=True) if key not in self._answers}
        try:
            if new:
                self._answers.update(zip(new, compute(list(new.values())), strict=True))
            for key in keys:
                self._answers.move_to_end(key)
            return [self._answers[key] for key in keys]
        finally:
            while len(self._answers) > self._size:
                self._answers.popitem(last=False)


def fingerprint(crop: Pixels, way: Hashable) -> Hashable:
    return crop.shape[1], way, hashlib.sha256(crop.tobytes()).digest()
