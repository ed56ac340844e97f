"""Builds the objects from the settings, once, for every front end."""

from collections.abc import Awaitable, Callable
from functools import cached_property
from pathlib import Path
from typing import Self

from pointsay.control import summaries
from pointsay.control.controller import Controller
from pointsay.control.log import ActionLog
from pointsay.desktop import open_desktop
from pointsay.grounding.cascade import locator_for
from pointsay.grounding.memory.store import Memory, RememberingLocator
from pointsay.grounding.offline import OfflineLocator
from pointsay.grounding.result import Locator
from pointsay.settings import Settings, load_settings, save_settings
from pointsay.settings.models import Connection

Consent = Callable[[str], Awaitable[bool]]
"""Told where pictures of the screen are about to go; answers whether they may."""


async def _already_chosen(destination: str) -> bool:
    """A program that connects a model has decided where pictures go."""
    return True


class Services:
    """Each part is made on first use: locating in a picture needs no display."""

    def __init__(self, settings: Settings | None = None, *, consent: Consent = _already_chosen) -> None:
        self.settings = settings or load_settings()
        self.consent = consent
        self.log = ActionLog()
        self.memory = Memory()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @cached_property
    def offline(self) -> OfflineLocator:
        folder = self.settings.embeddings_folder
        return OfflineLocator(embeddings_folder=Path(folder).expanduser() if folder else None)

    @cached_property
    def locator(self) -> Locator:
        """Remembered targets, then the offline locator, then the model if one is connected."""
        cascade = locator_for(self.settings.model, self.offline, consent=lambda host: self.consent(host))
        return RememberingLocator(self.memory, self.offline, cascade)

    @property
    def connection(self) -> Connection | None:
        """The model that `locator` may ask."""
        return None if self.settings.model.mode == "offline_only" else self.settings.model.connection()

    @cached_property
    def controller(self) -> Controller:
        """Connects to the desktop and obeys the stop key until `close`."""
        controller = Controller(open_desktop(), self.locator, self.log)
        controller.watch_hotkeys(self.settings.hotkeys)
        return controller

    def key_words(self, hotkey: str) -> str:
        """What works from any program. Where no key is bound, that is not a key."""
        desktop = self.controller.desktop
        if keys := desktop.hotkeys.bound_key(hotkey):
            return summaries.chord_words(keys)
        if (hotkey, desktop.name) == ("stop", "Wayland"):
            return "Ending the screen sharing"
        return f"“pointsay {hotkey.replace('_', '-')}”"

    def save(self, settings: Settings) -> None:
        """Store new settings and put them into effect."""
        save_settings(settings)
        before, self.settings = self.settings, settings
        if before.embeddings_folder != settings.embeddings_folder:
            vars(self).pop("offline", None)
        vars(self).pop("locator", None)
        if "controller" in vars(self):
            self.controller.locator = self.locator
            self.controller.watch_hotkeys(settings.hotkeys)

    def close(self) -> None:
        if "controller" in vars(self):
            self.controller.close()
            del self.controller
