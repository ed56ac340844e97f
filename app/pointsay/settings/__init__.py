"""What the person has chosen, and the file that keeps it. Keys and passwords are never in it."""

from pathlib import Path

from pydantic import Field, ValidationError

from pointsay import storage
from pointsay.settings.agents import AgentSettings
from pointsay.settings.hotkeys import HotkeySettings
from pointsay.settings.models import ModelSettings
from pointsay.settings.section import Section

FORMAT_VERSION = 1


class Settings(Section):
    hotkeys: HotkeySettings = Field(default_factory=HotkeySettings)
    model: ModelSettings = Field(default_factory=ModelSettings)
    agent: AgentSettings = Field(default_factory=AgentSettings)
    embeddings_folder: str = ""  # unused, and kept so that older settings open whole


def settings_path() -> Path:
    return storage.config_dir() / "settings.json"


def load_settings() -> Settings:
    """The stored settings, or the defaults when there are none. Raises `DamagedFile` or `NewerFile`."""
    content = storage.read_versioned(settings_path(), FORMAT_VERSION) or {}
    content.pop("version", None)
    try:
        return Settings.model_validate(content)
    except ValidationError as error:
        first = error.errors()[0]
        raise storage.damaged(
            settings_path(), f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
        ) from None


def save_settings(settings: Settings) -> None:
    storage.write_versioned(settings_path(), FORMAT_VERSION, settings.model_dump(mode="json"))
