"""The model-written ways to ask for common labels and icons, which are in `wordings/`."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from zlib import crc32

from pointsay.grounding.offline import words_of

FOLDER = Path(__file__).with_name("wordings")


@dataclass(frozen=True)
class Label:
    text: str
    rank: int  # the commonest come first
    goals: tuple[str, ...]
    near_misses: tuple[str, ...]  # labels that are like it, and mean another thing


def is_for_engine(wording: str) -> bool:
    """One in ten is kept from the word vectors, or the ranker would learn to trust those too far."""
    return crc32(wording.encode()) % 10 == 0


def _lines(name: str) -> list[str]:
    lines = (FOLDER / name).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


@cache
def labels() -> dict[tuple[str, ...], Label]:
    """By their words."""
    found: dict[tuple[str, ...], Label] = {}
    for name in ("desktop.txt", "web.txt", "programs.txt", "sites.txt"):
        for rank, line in enumerate(_lines(name)):
            said, _, misses = line.partition(" || ")
            text, *goals = said.split(" | ")
            earlier = found.get(words_of(text), Label(text, rank, (), ()))
            near_misses = (*earlier.near_misses, *filter(None, misses.split(" | ")))
            found[words_of(text)] = Label(
                text, min(rank, earlier.rank), (*earlier.goals, *goals), near_misses
            )
    return found


@cache
def icons() -> dict[str, list[str]]:
    """By the label of each of the icon model's concepts."""
    found: dict[str, list[str]] = {}
    for label, *said in (line.split(" | ") for line in _lines("icons.txt")):
        found.setdefault(label, []).extend(said)
    return found
