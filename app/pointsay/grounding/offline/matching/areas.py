"""Parts of the screen: corners and edges, and areas such as "the toolbar"."""

import numpy as np

from pointsay.grounding.offline.matching.layout import foremost
from pointsay.grounding.offline.parsing import nouns
from pointsay.grounding.offline.parsing.description import NOWHERE, Place
from pointsay.grounding.offline.parsing.nouns import Noun
from pointsay.grounding.offline.screen.index import Scores, ScreenIndex
from pointsay.perception.elements import Role, State


def _shares(frame: Scores, index: ScreenIndex) -> tuple[Scores, Scores]:
    """Where each element is in its frame, from -1 to 1 each way."""
    left, top, right, bottom = frame
    return (
        2 * (index.x - left) / np.maximum(right - left, 1) - 1,
        2 * (index.y - top) / np.maximum(bottom - top, 1) - 1,
    )


def place_fit(place: Place, index: ScreenIndex) -> Scores:
    """How far each element is in that part of its window or of the screen, from 0 to 1."""
    if place == NOWHERE:
        return np.ones(index.count, np.float32)
    fits = []
    for frame in (index.frame, index.screen):
        fit = np.ones(index.count, np.float32)
        for side, position in zip(place, _shares(frame, index), strict=True):
            if side is not None:
                fit *= np.clip(0.45 + side * position * 0.9 if side else 1.3 - 1.6 * np.abs(position), 0, 1)
        fits.append(fit)
    best: Scores = np.max(fits, axis=0)
    return best


def outermost(place: Place, quality: Scores, index: ScreenIndex) -> Scores:
    """Which elements lie further that way than any other that qualifies as well."""
    across, down = place
    if not across and not down:
        x, y = _shares(index.frame, index)
        return foremost(np.hypot(x, y), quality)
    return foremost(-(across or 0) * index.x - (down or 0) * index.y, quality, slack=0.6)


def area_fit(noun: Noun, index: ScreenIndex) -> Scores:
    """How far each element is in an area of that kind. Where none was made out, its usual place counts."""
    left, top, right, bottom = index.frame
    high = np.clip(1.6 - (index.y - top) / 12, 0, 1)
    low = np.clip(1.5 - (bottom - index.y) / 5, 0, 1)
    aside = np.clip(1.8 - np.minimum(index.x - left, 1.2 * (right - index.x)) / 16, 0, 1)
    anywhere = np.ones(index.count, np.float32)
    in_front = anywhere * ~(index.has_state(State.BLOCKED) | index.has_state(State.BEHIND))
    listed = index.has_role(Role.ITEM, Role.CELL, Role.MENU_ITEM) | (index.row >= 0)
    areas: dict[Noun, tuple[tuple[Role, ...], Scores]] = {
        nouns.DIALOG: ((Role.DIALOG,), in_front),
        nouns.POPUP: ((Role.DIALOG, Role.MENU), in_front),
        nouns.OPEN_MENU: ((Role.MENU,), in_front),
        nouns.MENU: ((Role.MENU,), np.maximum(np.maximum(high, aside), 0.8 * listed)),
        nouns.MENU_BAR: ((Role.MENU_BAR,), high),
        nouns.TOOLBAR: ((Role.TOOLBAR,), np.maximum(high, 0.7 * ~index.worded)),
        nouns.SIDEBAR: ((Role.SIDEBAR,), aside * (1 - 0.5 * np.clip(2 - (index.y - top) / 3, 0, 1))),
        nouns.NAVIGATION: ((), np.maximum(high, aside)),
        nouns.HEADER: ((), np.maximum(high, index.has_role(Role.HEADER))),
        nouns.TITLE_BAR: ((Role.TITLE_BAR,), np.clip(2 - (index.y - top) / 2, 0, 1)),
        nouns.TAB_BAR: ((Role.TAB,), np.maximum(0.8 * high, index.has_role(Role.TAB))),
        nouns.FOOTER: ((Role.STATUS_BAR,), low),
        nouns.LIST: ((), np.where(listed, 1.0, 0.7)),
    }
    roles, usual = areas.get(noun, ((), anywhere))
    inside = index.inside(*roles)
    if not inside.any():
        return usual
    return np.asarray(
        np.maximum(inside, usual * (0.3 if Role.DIALOG in roles or Role.MENU in roles else 0.7))
    )


def acts_on(word: str, index: ScreenIndex) -> Scores | None:
    """Which controls act on a window, a dialog or a tab, if that is what the word names."""
    if word == "tab":
        return np.asarray(index.inside(Role.TAB), np.float32)
    if word not in ("window", "dialog", "popup", "modal", "app", "application", "program"):
        return None
    left, top, right, _ = index.frame
    in_corner = (index.y - top < 3) & (np.minimum(index.x - left, right - index.x) < 10)
    on_frame = (index.inside(Role.TITLE_BAR) | in_corner) & ~index.inside(Role.TAB, Role.MENU_BAR)
    return np.asarray(
        on_frame * np.where(index.has_state(State.BLOCKED) | index.has_state(State.BEHIND), 0.7, 1.0)
    )
