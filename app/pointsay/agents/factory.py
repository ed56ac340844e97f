"""From a model's name, or from the settings, to an agent."""

import os
from dataclasses import dataclass, replace
from typing import Any

from pointsay.adapters import ClaudeAdapter, OperatorAdapter
from pointsay.agents import claude, operator, planner
from pointsay.agents.base import Agent
from pointsay.agents.vendors import ANTHROPIC, OPENAI
from pointsay.errors import BadInput
from pointsay.llm.destinations import destination_of
from pointsay.settings import Settings, addresses
from pointsay.settings.agents import DEFAULT_MODELS, AgentKind
from pointsay.settings.models import Connection
from pointsay.tools.local import PLATFORM

# The adapters' own 1024x768 leaves the text of a wide desktop hard to read.
_PICTURE_BOUND = (1440, 900)


def kind_of(model: str) -> AgentKind:
    if not isinstance(model, str) or not model.strip():
        raise BadInput(f"Name a model, such as {DEFAULT_MODELS['claude']} or {DEFAULT_MODELS['planner']}.")
    name = model.lower()
    if "claude" in name and "/" not in name:  # "anthropic/claude-..." is a router's name for a chat model
        return "claude"
    return "openai" if operator.has_computer_tool(name) else "planner"


def create_agent(model: str, **options: Any) -> Agent:
    """The agent that suits `model`; `options` go to its class. Only `run`'s `max_steps` limits it."""
    options = {"model": model, "max_iterations": -1, **options}
    match kind_of(model):
        case "claude":
            return claude.ClaudeAgent(**options)
        case "openai":
            options.setdefault("environment", PLATFORM)
            return operator.OperatorAgent(**options)
        case "planner":
            connected, its_model = os.environ.get("POINTSAY_API_BASE"), os.environ.get("POINTSAY_MODEL")
            if connected and not options.get("base_url") and _is_for_connected(model, its_model):
                options = {"api_key": os.environ.get("POINTSAY_API_KEY"), **options, "base_url": connected}
            options.setdefault("allowed_tools", None)
            return planner.GroundedOpenAIChatAgent(**options)


def _is_for_connected(model: str, connected_model: str | None) -> bool:
    """Whether a planner with no address of its own belongs on the connected server, not on OpenAI's."""
    return model == connected_model or not OPENAI.key_for(OPENAI.address())


@dataclass(frozen=True)
class AgentChoice:
    """The agent that the app would use. Working this out reads no keyring and sends nothing."""

    kind: AgentKind
    connection: Connection
    settings: Settings
    forwarded_to: str | None = None  # where a server on this machine says that it sends the model's requests

    @classmethod
    def of(cls, settings: Settings, model: str | None = None) -> "AgentChoice":
        """`model` takes the place of the one in the settings."""
        chosen, connected = settings.agent, settings.model.connection()
        kind = kind_of(model) if model is not None else chosen.kind or _at_hand(connected)
        address, name = (chosen.api_base, chosen.model) if kind == chosen.kind else ("", "")
        name = model or name
        if kind == "planner" and connected and not address:
            name = name or connected.model
            address = connected.api_base if _is_for_connected(name, connected.model) else ""
        address = address or (ANTHROPIC if kind == "claude" else OPENAI).address()
        return cls(kind, Connection(api_base=address, model=name or DEFAULT_MODELS[kind]), settings)

    async def checked(self) -> "AgentChoice":
        """This choice once its server, if on this machine, has said whether it hands requests on."""
        return replace(self, forwarded_to=await destination_of(self.connection))

    @property
    def destination(self) -> str | None:
        return self.forwarded_to or self.connection.destination

    @property
    def notice(self) -> str:
        """Where the screen goes, as a sentence."""
        what = "The text on" if self.kind == "planner" and not self.settings.agent.vision else "Pictures of"
        model, away = self.connection.model, self.destination
        place = f"at {away}" if away else f"on this machine ({addresses.host_of(self.connection.api_base)})"
        is_stored = (
            self.kind == "openai" and self.settings.agent.store and OPENAI.is_own(self.connection.api_base)
        )
        kept = " OpenAI stores them for at least 30 days, unless you turn that off in Settings." * is_stored
        return f"{what} your screen will be sent to {model} {place}.{kept}"

    @property
    def unagreed_destination(self) -> str | None:
        """The other machine that the screen would go to, if the person has yet to agree to that."""
        away = self.destination
        return None if away in self.settings.model.allowed_hosts else away

    def build(self) -> Agent:
        """This blocks, on the keyring and on importing an SDK."""
        address, vendor = self.connection.api_base, ANTHROPIC if self.kind == "claude" else OPENAI
        key = self.settings.model.key_for(address) or vendor.key_for(address)
        if not key and (self.kind != "planner" or vendor.is_own(address)):
            variable = f", or set {vendor.key_variable}" if address == vendor.address() else ""
            raise BadInput(
                f"There is no key for {addresses.host_of(address)}. Enter it in Settings{variable}."
            )
        common: dict[str, Any] = {
            "model": self.connection.model,
            "api_key": key,
            "base_url": address,
            "max_iterations": -1,
        }
        match self.kind:
            case "claude":
                return claude.ClaudeAgent(adapter=ClaudeAdapter(*_PICTURE_BOUND), **common)
            case "openai":
                adapter, store = OperatorAdapter(*_PICTURE_BOUND), self.settings.agent.store
                return operator.OperatorAgent(adapter=adapter, environment=PLATFORM, store=store, **common)
            case "planner":
                return planner.GroundedOpenAIChatAgent(vision=self.settings.agent.vision, **common)


def _at_hand(connected: Connection | None) -> AgentKind:
    if connected:
        return "planner"
    if ANTHROPIC.key_for(ANTHROPIC.address()):
        return "claude"
    if OPENAI.key_for(OPENAI.address()):
        return "openai"
    raise BadInput(
        "A task needs a model to plan it, and none is chosen. Choose an agent in Settings, "
        "or set ANTHROPIC_API_KEY or OPENAI_API_KEY."
    )
