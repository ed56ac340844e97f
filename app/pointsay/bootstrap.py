"""Builds the objects from the settings, once, for every front end."""

import asyncio
from functools import cached_property, partial
from typing import TYPE_CHECKING, Self

from pointsay.control import summaries
from pointsay.control.controller import Controller
from pointsay.control.log import ActionLog
from pointsay.control.permission import Explain, say_nothing
from pointsay.control.scene_capture import OwnWindows
from pointsay.control.secrets import SecretMasker
from pointsay.desktop import open_desktop
from pointsay.grounding.memory.store import Memory, RememberingLocator
from pointsay.grounding.offline import OfflineLocator
from pointsay.grounding.result import Locator
from pointsay.settings import Settings, load_settings, save_settings
from pointsay.settings.models import Connection

if TYPE_CHECKING:
    from pointsay.grounding.cascade import Consent
    from pointsay.tables.reader import TableReader


async def _already_chosen(destination: str) -> bool:
    """A program that connects a model has decided where pictures go."""
    return True


class Services:
    """Each part is made on first use: locating in a picture needs no display.

    `consent` is asked before pictures leave the machine, and a yes is stored if it `stores_consent`. The
    other options are the Controller's.
    """

    def __init__(
        self,
        settings: Settings | None = None,
        *,
        consent: "Consent" = _already_chosen,
        stores_consent: bool = False,
        own_windows: OwnWindows | None = None,
        explain: Explain = say_nothing,
        will_act: bool = True,
    ) -> None:
        self.settings = settings or load_settings()
        self.log = ActionLog()
        self.memory = Memory()
        self.secrets = SecretMasker()
        self._ask_consent = consent
        self._stores_consent = stores_consent
        self._connect = partial(Controller, own_windows=own_windows, explain=explain, will_act=will_act)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @cached_property
    def offline(self) -> OfflineLocator:
        return OfflineLocator()

    @cached_property
    def tables(self) -> "TableReader":
        from pointsay.tables.reader import TableReader

        return TableReader(lambda scene: self.offline.read(scene))

    @cached_property
    def locator(self) -> Locator:
        """Remembered targets, then the offline locator, then the model if one is connected."""
        if self.connection is None:
            return RememberingLocator(self.memory, self.offline, self.offline)
        from pointsay.grounding.cascade import locator_for

        cascade = locator_for(self.settings.model, self.offline, consent=self.consent)
        return RememberingLocator(self.memory, self.offline, cascade)

    @property
    def connection(self) -> Connection | None:
        """The model that `locator` may ask."""
        return None if self.settings.model.mode == "offline_only" else self.settings.model.connection()

    @cached_property
    def controller(self) -> Controller:
        """Connects to the desktop and obeys the stop key until `close`."""
        controller = self._connect(open_desktop())
        controller.watch_hotkeys(self.settings.hotkeys)
        return controller

    async def consent(self, destination: str) -> bool:
        """Whether pictures of the screen may go to `destination`."""
        agreed = await self._ask_consent(destination)
        if agreed and self._stores_consent:
            self.settings.model.allowed_hosts.append(destination)
            await asyncio.to_thread(save_settings, self.settings)
        return agreed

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
        self.settings = settings
        vars(self).pop("locator", None)
        if "controller" in vars(self):
            self.controller.watch_hotkeys(settings.hotkeys)

    def close(self) -> None:
        if "controller" in vars(self):
            self.controller.close()
            del self.controller
