"""Connecting a vision model, and testing it."""

import asyncio
import contextlib
import os
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QDialog

from pointsay.errors import BadInput, PointsayError
from pointsay.grounding.vision import GrounderConfig
from pointsay.grounding.vision.calibration import Calibration, load_calibration
from pointsay.grounding.vision.calibration_run import MOST_PICTURES, calibrate
from pointsay.llm import ChatClient
from pointsay.llm.destinations import destination_of
from pointsay.settings import Settings, addresses, secrets
from pointsay.settings.models import Connection, Mode
from pointsay.ui.settings.model_form import ConnectionForm, Draft
from pointsay.ui.settings.page import SettingsPage
from pointsay.ui.widgets import button, column, framed, label, named, row, styled

if TYPE_CHECKING:
    from pointsay.ui.app_context import AppContext

_MODES: dict[Mode, str] = {
    "offline_first": "Offline first; ask the model when in doubt",
    "offline_only": "Offline only",
    "model_only": "Always ask the model",
}
_ADVICE = (
    "Pointsay works without a model; one helps with pictures and vague descriptions. Choose one trained to "
    "point, such as Qwen3-VL or UI-TARS. General chat models such as GPT-4o often miss."
)
_TEST, _STOP = "Test this model", "Stop"
_ABOUT_THE_TEST = "The test learns how this model counts pixels. It sends drawn pictures, not your screen."


class ModelPage(SettingsPage):
    def __init__(self, context: "AppContext") -> None:
        super().__init__()
        self._context = context
        self._settings = settings = context.services.settings.model
        self._drafts = [Draft.of(connection) for connection in settings.connections] or [Draft()]
        self._forgotten: set[str] = set()  # origins whose keys go on Save
        self._job: asyncio.Task[Any] | None = None
        self._lookup: asyncio.Task[Any] | None = None
        self.saved = named(QComboBox(), "Model in use")
        self.saved.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.add, self.remove = button("Add", self._add), button("Remove", self._remove)
        self.form = ConnectionForm()
        self.privacy = label(kind="muted", wrap=True)
        self.test = button(_TEST, self._test_or_stop)
        self.status = label(wrap=True)
        self.status.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.mode = named(QComboBox(), "When to ask the model")
        self.mode.addItems(list(_MODES.values()))
        self.mode.setCurrentText(_MODES[settings.mode])
        self.zoom = QCheckBox("Look twice, the second time up close (for large screens; two requests)")
        self.zoom.setChecked(settings.zoom)
        hosts = ", ".join(settings.allowed_hosts)
        self.allowed = QCheckBox(f"Go on sending pictures to {hosts} without asking")
        self.allowed.setChecked(True)
        self._lay_out()
        self.allowed.setVisible(bool(hosts))
        self.form.edited.connect(self._on_edit)
        self.form.forget.clicked.connect(self._forget_key)
        self.form.list_models.clicked.connect(lambda: self._start(self._list_models))
        self.saved.activated.connect(self._show)
        self._show(min(settings.active, len(self._drafts) - 1))

    def _lay_out(self) -> None:
        variables = [
            name
            for name in ("POINTSAY_API_BASE", "POINTSAY_MODEL", "POINTSAY_API_KEY")
            if os.environ.get(name)
        ]
        overruled = f"Set in the environment, and used instead of what is here: {', '.join(variables)}."
        card = column(
            self.form, self.privacy, row(self.test, self.status, stretch=self.status), margin=14, spacing=10
        )
        self.setLayout(
            column(
                label("Vision model", "heading"),
                label(_ADVICE, "muted", wrap=True),
                *([label(overruled, "warning", wrap=True)] if variables else []),
                row(self.saved, self.add, self.remove, stretch=self.saved),
                framed(card, "card"),
                row(label("Finding things"), self.mode, None, spacing=16),
                self.zoom,
                self.allowed,
                None,
                margin=20,
                spacing=12,
            )
        )

    def fill(self, settings: Settings) -> None:
        drafts = [draft for draft in self._drafts if not draft.is_blank]
        connections = []
        for draft in drafts:
            try:
                connections.append(draft.connection())
                secrets.checked_key(draft.key)
            except BadInput:
                self._show(self._index_of(draft))
                raise
        model = settings.model
        model.connections = connections
        model.active = next((n for n, draft in enumerate(drafts) if draft is self.form.draft), 0)
        model.mode, model.zoom = list(_MODES)[self.mode.currentIndex()], self.zoom.isChecked()
        if not self.allowed.isChecked():
            model.allowed_hosts = []

    async def commit(self) -> None:
        for origin in self._forgotten:
            await asyncio.to_thread(secrets.forget_key, origin)
        for draft in self._drafts:
            if (
                draft.key.strip()
                and await asyncio.to_thread(secrets.store_key, draft.address(), draft.key) == "memory"
            ):
                self._context.tell(
                    "No system keyring could take the key, so it is kept only until Pointsay closes. "
                    "To keep it, set POINTSAY_API_KEY."
                )

    def showEvent(self, event: QShowEvent) -> None:
        if isinstance(dialog := self.window(), QDialog):
            dialog.finished.connect(self._stop)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not (event.key() == Qt.Key.Key_Escape and self._stop()):
            super().keyPressEvent(event)

    def _index_of(self, draft: Draft) -> int:
        return next(n for n, each in enumerate(self._drafts) if each is draft)

    def _show(self, index: int) -> None:
        self.saved.clear()
        self.saved.addItems([_title(draft) for draft in self._drafts])
        self.saved.setCurrentIndex(index)
        self.form.show_draft(self._drafts[index])

    def _add(self) -> None:
        self._drafts = [*(draft for draft in self._drafts if not draft.is_blank), Draft()]
        self._show(len(self._drafts) - 1)
        self.form.preset.setFocus()

    def _remove(self) -> None:
        self._drafts = [draft for draft in self._drafts if draft is not self.form.draft] or [Draft()]
        self._show(0)

    def _forget_key(self) -> None:
        self._forgotten.add(addresses.origin_of(self.form.draft.address()))
        self.form.key.clear()
        self._on_edit()

    def _on_edit(self) -> None:
        self._stop()  # its answer would be about what was there before
        draft, connection = self.form.draft, None
        with contextlib.suppress(BadInput):
            connection = draft.connection()
        self.saved.setItemText(self._index_of(draft), _title(draft))
        self.remove.setEnabled(len(self._drafts) > 1 or not draft.is_blank)
        self.privacy.setText(_where_pictures_go(connection, connection.destination) if connection else "")
        self.privacy.setVisible(connection is not None)
        self._say(_ABOUT_THE_TEST, "muted")
        self._show_key(is_stored=False)
        if connection:
            self._lookup = self._context.spawn(self._show_what_is_stored(connection))

    def _show_key(self, *, is_stored: bool) -> None:
        self.form.forget.setVisible(is_stored)
        self.form.key.setPlaceholderText(
            "Stored. Type here to replace it" if is_stored else "If the server needs one"
        )

    async def _show_what_is_stored(self, connection: Connection) -> None:
        await asyncio.sleep(0.2)  # not for every letter typed
        with contextlib.suppress(PointsayError):  # a new test replaces a damaged file
            if calibration := await asyncio.to_thread(
                load_calibration, connection.api_base, connection.model
            ):
                self._say_verdict(calibration)
        if addresses.origin_of(connection.api_base) not in self._forgotten:
            self._show_key(is_stored=bool(await asyncio.to_thread(secrets.stored_key, connection.api_base)))

    def _test_or_stop(self) -> None:
        if not self._stop():
            self._start(self._test)

    def _start(self, work: Callable[[], Awaitable[None]]) -> None:
        async def run() -> None:
            try:
                await work()
            except PointsayError as error:
                self._say(str(error), "danger")
            self.test.setText(_TEST)

        self._stop()
        self.test.setText(_STOP)
        self._job = self._context.spawn(run())

    def _stop(self) -> bool:
        """End whatever is under way, and say whether the server was being asked something."""
        if self._lookup:
            self._lookup.cancel()
        job, self._job = self._job, None
        if not (job and job.cancel()):
            return False
        self.test.setText(_TEST)
        self._say("Stopped.", "muted")
        return True

    async def _key(self, address: str) -> str:
        if self.form.draft.key or addresses.origin_of(address) in self._forgotten:
            return self.form.draft.key
        return await asyncio.to_thread(self._settings.key_for, address)

    async def _list_models(self) -> None:
        address = self.form.draft.address()
        self._say(f"Asking {addresses.host_of(address)}…", "muted")
        names = await ChatClient(
            address, "", await self._key(address), timeout=self.form.draft.timeout
        ).list_models()
        if not names:
            raise BadInput("The server lists no models. Load one there, or type its name.")
        self._job = None  # or the edit below would stop this very job
        self.form.offer_models(names)
        self._stop()
        self._say(f"The server has {len(names)} {'model' if len(names) == 1 else 'models'} to choose from.")

    async def _test(self) -> None:
        connection = self.form.draft.connection()
        self.privacy.setText(_where_pictures_go(connection, await destination_of(connection)))
        key = await self._key(connection.api_base)
        config = GrounderConfig(
            api_base=connection.api_base, model=connection.model, api_key=key, timeout=connection.timeout
        )
        self._say_verdict(
            await calibrate(config, lambda n: self._say(f"Picture {n} of at most {MOST_PICTURES}…"))
        )

    def _say_verdict(self, calibration: Calibration) -> None:
        tone = "good" if calibration.hits == calibration.targets else "warning"
        self._say(calibration.verdict, tone if calibration.space else "danger")

    def _say(self, text: str, tone: str = "") -> None:
        styled(self.status, tone).setText(text)


def _title(draft: Draft) -> str:
    try:
        return f"{draft.connection().model} at {addresses.host_of(draft.address())}"
    except BadInput:
        return "No model yet: choose a server below" if draft.is_blank else "New model"


def _where_pictures_go(connection: Connection, destination: str | None) -> str:
    if not destination:
        return "Pictures of your screen stay on this computer."
    is_plain = connection.api_base.startswith("http:") and not addresses.is_local(connection.api_base)
    return f"Pictures of your screen will go to {destination}{', unencrypted' if is_plain else ''}."
