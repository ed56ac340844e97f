"""Where a request ends up. An Ollama on this machine hands some models' requests on to another."""

from pointsay.errors import BadInput
from pointsay.llm import errors
from pointsay.llm.client import ChatClient
from pointsay.settings import addresses
from pointsay.settings.models import Connection


async def destination_of(connection: Connection) -> str | None:
    """The other machine that pictures would go to, or None. Only a server on this machine is asked.

    A model made from one of Ollama's cloud models can have any name, and only Ollama's own list tells.
    """
    if connection.destination:
        return connection.destination
    root = ChatClient(connection.api_base.removesuffix("/v1"), connection.model, timeout=connection.timeout)
    try:
        body = await root.get("/api/tags")
    except errors.NoAnswerInTime:  # it may be a busy Ollama, so nothing can be sent
        raise
    except errors.ModelError:  # another kind of server, or none
        return None
    listed = body.get("models") if isinstance(body, dict) else None
    for entry in listed if isinstance(listed, list) else []:
        if isinstance(entry, dict) and _short(str(entry.get("name"))) == _short(connection.model):
            return _host(str(entry["remote_host"])) if entry.get("remote_host") else None
    return None


def _short(model: str) -> str:
    """Ollama ignores case, and fills in its registry, its namespace and the tag."""
    name = model.lower().removeprefix("registry.ollama.ai/").removeprefix("library/")
    return name.removesuffix(":latest")


def _host(address: str) -> str:
    try:
        return addresses.host_of(addresses.clean_address(address))
    except BadInput:
        return "another machine"
