"""The agent that carries out whole tasks."""

from typing import Literal

from pydantic import Field, field_validator

from pointsay.settings import addresses
from pointsay.settings.section import Section

AgentKind = Literal["claude", "openai", "planner"]
DEFAULT_MODELS: dict[AgentKind, str] = {
    "claude": "claude-sonnet-5-5",
    "openai": "gpt-5.5",
    "planner": "gpt-4o-mini",
}
MOST_STEPS = 1000


class AgentSettings(Section):
    kind: AgentKind | None = None  # None until one is chosen; a connected vision model then does the planning
    model: str = ""  # "" for the kind's default
    api_base: str = ""  # "" for the vendor's own server
    vision: bool = True  # False gives a planner a list of elements in place of a picture
    store: bool = True  # False asks OpenAI's Responses API not to keep the conversation
    max_steps: int = Field(default=40, ge=1, le=MOST_STEPS)

    @field_validator("api_base")
    @classmethod
    def _is_an_address(cls, address: str) -> str:
        return addresses.clean_address(address) if address.strip() else ""
