"""The agent that carries out tasks, its model and its key."""

import asyncio
import contextlib
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QLineEdit, QSpinBox

from pointsay.errors import BadInput
from pointsay.settings import Settings, addresses, secrets
from pointsay.settings.agents import DEFAULT_MODELS, MOST_STEPS, AgentKind
from pointsay.ui.settings.page import SettingsPage
from pointsay.ui.widgets import add_row, button, column, label, named, row

if TYPE_CHECKING:
    from pointsay.ui.app_context import AppContext


class _Option(NamedTuple):
    kind: AgentKind | None
    title: str
    address: str
    about: str


_OPTIONS = (
    _Option(
        None,
        "Automatic",
        "",
        "Uses the model on the Model page. With none there, it uses Claude if ANTHROPIC_API_KEY is set, "
        "or OpenAI if OPENAI_API_KEY is. To type a key here, choose an agent above.",
    ),
    _Option(
        "claude", "Claude", addresses.ANTHROPIC, "Claude looks at the screen and picks each point itself."
    ),
    _Option(
        "openai",
        "OpenAI",
        addresses.OPENAI,
        "GPT-5.4 or later looks at the screen and picks each point itself.",
    ),
    _Option(
        "planner",
        "Any chat model",
        addresses.OPENAI,
        "The model says what to click, and Pointsay finds it. Any OpenAI-compatible server "
        "works, such as http://localhost:11434/v1 for Ollama.",
    ),
)


class AgentPage(SettingsPage):
    def __init__(self, context: "AppContext") -> None:
        super().__init__()
        chosen = context.services.settings.agent
        self.kind = named(QComboBox(), "Agent")
        self.kind.addItems([option.title for option in _OPTIONS])
        self.kind.setCurrentIndex([option.kind for option in _OPTIONS].index(chosen.kind))
        self.about = label(kind="muted", wrap=True)
        self.model = named(QLineEdit(chosen.model), "Model")
        self.address = named(QLineEdit(chosen.api_base), "Server")
        self.key = named(QLineEdit(echoMode=QLineEdit.EchoMode.Password), "Key")
        self.forget = button("Forget key", self._forget_key)
        self.vision = QCheckBox(
            "The model can see pictures (if not, it gets a list of what is on the screen)"
        )
        self.vision.setChecked(chosen.vision)
        self.store = QCheckBox("Let OpenAI store the task's pictures for 30 days or more (less to upload)")
        self.store.setChecked(chosen.store)
        self.max_steps = named(QSpinBox(minimum=1, maximum=MOST_STEPS), "Most steps")
        self.max_steps.setValue(chosen.max_steps)
        self.destination = label(kind="muted", wrap=True)
        self._context = context
        self._forgotten: set[str] = set()
        self._key_row = row(self.key, self.forget, stretch=self.key)
        self._form = QFormLayout(horizontalSpacing=16)
        add_row(self._form, "Agent", row(self.kind, None))
        self._form.addRow("", self.about)
        add_row(self._form, "Model", self.model)
        add_row(self._form, "Server", self.address)
        add_row(self._form, "Key", self._key_row)
        self._form.addRow("", self.vision)
        self._form.addRow("", self.store)
        add_row(self._form, "Most steps", row(self.max_steps, None))
        heading = label("Who plans the steps of a task", "heading")
        self.setLayout(column(heading, self._form, self.destination, None, margin=20))
        self.kind.currentIndexChanged.connect(self._change_kind)
        self.address.editingFinished.connect(self._show_server)
        self._show_kind()

    @property
    def _option(self) -> _Option:
        return _OPTIONS[self.kind.currentIndex()]

    def fill(self, settings: Settings) -> None:
        agent, kind = settings.agent, self._option.kind
        # The server is stored even when it is the usual one, so that the key is sure to be found again.
        address = self._server() if kind else ""
        if kind == "planner" and address != addresses.OPENAI and not self.model.text().strip():
            raise BadInput("The agent's model needs a name. Type it as its server lists it.")
        secrets.checked_key(self.key.text())
        agent.kind, agent.api_base = kind, address
        agent.model = self.model.text().strip() or (DEFAULT_MODELS[kind] if kind == "planner" else "")
        agent.vision, agent.max_steps = self.vision.isChecked(), self.max_steps.value()
        agent.store = self.store.isChecked()

    async def commit(self) -> None:
        for address in self._forgotten:
            await asyncio.to_thread(secrets.forget_key, address)
        key = self.key.text().strip()
        if key and await asyncio.to_thread(secrets.store_key, self._server(), key) == "memory":
            self._context.tell(
                "No system keyring could take the key, so it is kept only until Pointsay closes."
            )

    def _server(self) -> str:
        return addresses.clean_address(self.address.text().strip() or self._option.address)

    def _change_kind(self) -> None:
        for field in (self.model, self.address, self.key):  # they were typed for the other agent
            field.clear()
        self._show_kind()

    def _show_kind(self) -> None:
        option = self._option
        self.about.setText(option.about)
        self.model.setPlaceholderText(DEFAULT_MODELS[option.kind] if option.kind else "")
        self.address.setPlaceholderText(option.address)
        for field in (self.model, self.address):
            self._form.setRowVisible(field, option.kind is not None)
        self._form.setRowVisible(self._key_row, option.kind is not None)
        self._form.setRowVisible(self.vision, option.kind == "planner")
        self._form.setRowVisible(self.store, option.kind in (None, "openai"))
        self._show_server()

    def _show_server(self) -> None:
        self._show_key(is_stored=False)
        try:
            address = self._server() if self._option.kind else ""
        except BadInput as error:
            self.destination.setText(str(error))
            return
        self.destination.setText(
            address and f"During a task, what is on your screen goes to {addresses.host_of(address)}."
        )
        if address and address not in self._forgotten:
            looking = self._context.spawn(self._look_for_key(address))
            self.destroyed.connect(lambda: looking.cancel())

    async def _look_for_key(self, address: str) -> None:
        typed = (self._option, self.address.text())
        is_stored = bool(await asyncio.to_thread(secrets.stored_key, address))
        if typed == (self._option, self.address.text()):
            self._show_key(is_stored=is_stored)

    def _show_key(self, *, is_stored: bool) -> None:
        """A stored key is never shown."""
        self.key.setPlaceholderText(
            "Stored. Type a new one to replace it." if is_stored else "Kept in the system keyring"
        )
        self.forget.setEnabled(is_stored)

    def _forget_key(self) -> None:
        with contextlib.suppress(BadInput):  # an address that is half typed has no key
            self._forgotten.add(self._server())
        self._show_key(is_stored=False)
