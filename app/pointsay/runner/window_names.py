"""Which windows and installed programs some words name. Everything here is a pure function."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import TypeVar

from pointsay.desktop.programs import Program
from pointsay.grounding.offline import words_of
from pointsay.screen.scene import Window
from pointsay.screen.stacking import same_program

T = TypeVar("T")

_NAME = re.compile(
    r"(?:(?:the|this|that|my|an?|current|open|active)\s+)*(?P<name>.*?)\s*"
    r"(?:\b(?:(?P<dialog>dialog(?:ue)?(?: box)?|pop-?up|modal|message box)"
    r"|(?P<window>window|app|application|program)))?",
    re.IGNORECASE | re.DOTALL,
)
_TITLE_PARTS = re.compile(r"\s[-–—|·]\s|:\s")
_BROWSERS = frozenset(
    {"chrome", "chromium", "firefox", "msedge", "edge", "safari", "brave", "opera", "vivaldi"}
)


class Fit(IntEnum):
    NONE = 0
    KIND = 1  # "the text editor"
    WORDS = 2  # they are among those of its title or name
    PART = 3  # they are one part of its title, such as the document's name
    PROGRAM = 4
    WHOLE = 5


@dataclass(frozen=True)
class WindowName:
    """ "the Preferences dialog" has the words ("preferences",). "this window" has none."""

    words: tuple[str, ...]
    says_window: bool = False
    says_dialog: bool = False

    @classmethod
    def of(cls, description: str) -> "WindowName":
        found = _NAME.fullmatch(description.strip())
        assert found
        return cls(words_of(found["name"]), bool(found["window"] or found["dialog"]), bool(found["dialog"]))


def windows_named(
    name: WindowName, windows: Sequence[Window], programs: Sequence[Program]
) -> tuple[Fit, list[Window]]:
    """Those that fit best, in the order given."""
    by_name = [(program_fit(name, each), each) for each in programs]
    by_name = [(fit, each) for fit, each in by_name if fit]

    def fit_of(window: Window) -> Fit:
        fits = [
            _title_fit(name.words, window.title),
            Fit.PROGRAM if _is(name.words, window.app) else Fit.NONE,
        ]
        fits += [min(fit, Fit.PROGRAM) for fit, program in by_name if is_window_of(window, program)]
        fits.append(Fit.WORDS if _among(name.words, window.app) else Fit.NONE)
        is_browser_meant = name.words in (("browser",), ("web", "browser")) and is_browser(window)
        return max(*fits, Fit.KIND if is_browser_meant else Fit.NONE)

    return _best([each for each in windows if not each.own], fit_of)


def programs_named(name: WindowName, programs: Sequence[Program]) -> tuple[Fit, list[Program]]:
    return _best(list({each.name: each for each in programs}.values()), lambda each: program_fit(name, each))


def program_fit(name: WindowName, program: Program) -> Fit:
    if _is(name.words, program.name):
        return Fit.WHOLE
    if any(_is(name.words, each) for each in program.other_names):
        return Fit.PROGRAM
    if _among(name.words, program.name):
        return Fit.WORDS
    return Fit.KIND if any(_among(name.words, each) for each in program.kinds) else Fit.NONE


def is_window_of(window: Window, program: Program) -> bool:
    app, title_end = words_of(window.app), words_of(_TITLE_PARTS.split(window.title)[-1])
    return any(_is(app, each) for each in (program.name, *program.other_names)) or (
        _is(title_end, program.name) and not is_browser(window)
    )


def is_browser(window: Window) -> bool:
    return not _BROWSERS.isdisjoint(words_of(window.app))


def is_dialog(window: Window, windows: Sequence[Window]) -> bool:
    """Window systems do not all say. One lies over a much larger window of its own program."""
    if window.dialog is not None:
        return window.dialog
    return any(
        same_program(each, window) and not each.popup and window.box.area < 0.8 * each.box.area
        for each in windows[: next((at for at, one in enumerate(windows) if one.id == window.id), 0)]
        if window.box.intersection(each.box) and not each.hidden
    )


def _title_fit(words: tuple[str, ...], title: str) -> Fit:
    if _is(words, title):
        return Fit.WHOLE
    if any(_is(words, part) for part in _TITLE_PARTS.split(title)):
        return Fit.PART
    return Fit.WORDS if _among(words, title) else Fit.NONE


def _is(words: tuple[str, ...], text: str) -> bool:
    return bool(words) and "".join(words) == "".join(words_of(text))


def _among(words: tuple[str, ...], text: str) -> bool:
    own = words_of(text)
    return bool(words) and any(own[at : at + len(words)] == words for at in range(len(own)))


def _best(things: Sequence[T], fit_of: Callable[[T], Fit]) -> tuple[Fit, list[T]]:
    fits = [fit_of(each) for each in things]
    best = max(fits, default=Fit.NONE)
    return best, [each for each, fit in zip(things, fits, strict=True) if best and fit is best]
