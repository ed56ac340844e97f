"""A small model that reads clear lines of ASCII many times quicker than the full one, and gives up on all else."""

import re

import numpy as np
from numpy.typing import NDArray

from pointsay.perception.boxes import Pixels
from pointsay.perception.ocr import MODELS
from pointsay.perception.ocr.letters import Steps
from pointsay.perception.runtime import open_session

OTHER = "\ufffd"  # any character beyond ASCII, and whatever is not writing
ALPHABET = ("", *map(chr, range(32, 127)), OTHER)

_STRIDE = 4  # pixels of a strip for each answer
_SURE = 0.8  # the least chance at any step, in a line of known words
_CERTAIN = 0.98  # and in one with a number, a code or a name, where a mistake would not show
_REACH = 5  # steps from where a letter is seen to its far edge
_WORDED = re.compile(rf"(?=.*[A-Za-z]{{3}})[^{OTHER}]+")
_LAST_KEY = re.compile(r"\+[A-Z]$")  # of a shortcut


class WordModel:
    """Thread-safe. `resources/word_model` trains it."""

    def __init__(self) -> None:
        self._session = open_session(MODELS / "words.onnx", threads=1)
        self._known = frozenset(self._session.get_modelmeta().custom_metadata_map["words"].split())

    def read(self, strip: Pixels) -> Steps | None:
        """`strip` is a clean one, of the lesser height. None if there is any doubt."""
        (chances,) = self._session.run(None, {"strip": strip[None, None]})
        classes, steps = chances.argmax(axis=1), np.arange(len(chances))
        padded = np.concatenate([[0], classes, [0]])
        before, after = padded[:-2], padded[2:]
        text = "".join(ALPHABET[number] for number in classes[classes != before].tolist())
        if not _WORDED.fullmatch(text) or _skips_ink(strip, classes):
            return None
        # A letter may as well be seen for a step more or less, so long as it does not run into its double.
        longer = (classes == 0) & (before != after)
        shorter = (classes != 0) & ((before == classes) != (after == classes))
        sure = chances[steps, classes] + shorter * chances[:, 0]
        for beside in (before, after):
            sure += (longer & (beside != 0)) * chances[steps, beside]
        if sure.min() < (_SURE if self._is_known(text) else _CERTAIN):
            return None
        return Steps(classes.tolist(), sure.tolist(), ALPHABET, _STRIDE)

    def _is_known(self, text: str) -> bool:
        """A misread word is seldom another word."""
        words = re.findall("[A-Za-z]+|[0-9]", _LAST_KEY.sub("", text))
        return all(
            word.lower() in self._known and (word.islower() or word.istitle() or word.isupper())
            for word in words
        )


def _skips_ink(strip: Pixels, classes: NDArray[np.intp]) -> bool:
    """It may pass over a faint character beside dark ones, and be sure that nothing is there."""
    inked = (strip.min(axis=0) < 225).reshape(-1, _STRIDE).all(axis=1)
    near = np.convolve(classes > ALPHABET.index(" "), np.ones(2 * _REACH + 1))[_REACH:-_REACH]
    return bool((inked & (near == 0)).any())
