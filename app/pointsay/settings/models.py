"""The vision models that help the offline locator."""

import os
from typing import Literal, NamedTuple

from pydantic import Field, field_validator

from pointsay.errors import BadInput
from pointsay.settings import addresses, secrets
from pointsay.settings.section import Section

Mode = Literal["offline_first", "offline_only", "model_only"]
DEFAULT_TIMEOUT = 120.0  # seconds; a local model on a CPU can take a minute
MAX_TIMEOUT = 3600


class Preset(NamedTuple):
    name: str
    api_base: str
    suggested: tuple[str, ...]  # models of families that were trained to point, best first


PRESETS = (
    Preset("OpenAI", addresses.OPENAI, ("gpt-5.4",)),
    Preset(
        "OpenRouter",
        addresses.OPENROUTER,
        ("qwen/qwen3-vl-235b-a22b-instruct", "qwen/qwen3-vl-8b-instruct", "bytedance/ui-tars-1.5-7b"),
    ),
    Preset("Gemini", addresses.GEMINI, ("gemini-flash-latest", "gemini-pro-latest")),
    Preset("Ollama", "http://localhost:11434/v1", ("qwen3-vl:8b-instruct", "qwen2.5vl:7b")),
    Preset("LM Studio", "http://localhost:1234/v1", ("qwen/qwen3-vl-8b", "qwen/qwen2.5-vl-7b")),
    Preset(
        "vLLM",
        "http://localhost:8000/v1",
        ("Tongyi-MAI/MAI-UI-8B", "Qwen/Qwen3-VL-8B-Instruct", "Qwen/Qwen2.5-VL-7B-Instruct"),
    ),
)


class Connection(Section):
    """One model on one server."""

    api_base: str
    model: str
    timeout: float = Field(default=DEFAULT_TIMEOUT, gt=0, le=MAX_TIMEOUT)

    @field_validator("api_base")
    @classmethod
    def _is_an_address(cls, address: str) -> str:
        return addresses.clean_address(address)

    @field_validator("model")
    @classmethod
    def _is_named(cls, model: str) -> str:
        if not model.strip():
            raise ValueError("the model needs a name")
        return model.strip()

    @property
    def destination(self) -> str | None:
        """Where pictures go, or None when they stay on this machine, as far as the names tell.

        `llm.destinations.destination_of` also asks the server.
        """
        if not addresses.is_local(self.api_base):
            return addresses.host_of(self.api_base)
        # A local Ollama hands its "cloud" models' requests on to its makers.
        return "ollama.com" if self.model.lower().endswith((":cloud", "-cloud")) else None


class ModelSettings(Section):
    connections: list[Connection] = Field(default_factory=list)
    active: int = Field(default=0, ge=0)  # an index into `connections`
    mode: Mode = "offline_first"
    zoom: bool = False
    allowed_hosts: list[str] = Field(default_factory=list)  # where the person has agreed to send pictures

    def connection(self) -> Connection | None:
        """The model in use: the active one, as changed by POINTSAY_API_BASE and POINTSAY_MODEL."""
        stored = self.connections[self.active] if self.active < len(self.connections) else None
        api_base = _variable("POINTSAY_API_BASE") or (stored.api_base if stored else "")
        model = _variable("POINTSAY_MODEL") or (stored.model if stored else "")
        if not api_base and not model:
            return None
        if not api_base or not model:
            missing = "POINTSAY_MODEL" if api_base else "POINTSAY_API_BASE"
            raise BadInput(f"A model needs both POINTSAY_API_BASE and POINTSAY_MODEL. Set {missing} too.")
        timeout = stored.timeout if stored else DEFAULT_TIMEOUT
        return Connection(api_base=addresses.clean_address(api_base), model=model, timeout=timeout)

    def key_for(self, address: str) -> str:
        """The key for a server, or "". POINTSAY_API_KEY goes to the server in use alone. It may block."""
        if key := _variable("POINTSAY_API_KEY"):
            in_use = self.connection()
            if in_use and addresses.origin_of(in_use.api_base) == addresses.origin_of(address):
                return key
        return secrets.key_for(address)


def _variable(name: str) -> str:
    return os.environ.get(name, "").strip()
