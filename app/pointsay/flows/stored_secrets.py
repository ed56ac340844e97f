"""A flow's passwords in the system keyring. These calls may wait for it to be unlocked."""

from pointsay.flows.flow import Flow
from pointsay.settings.secrets import store_secret, stored_secret


def keyring_name(flow: Flow, key: str) -> str:
    return f"flow/{flow.name}/{key}"


def kept_secrets(flow: Flow, keys: list[str]) -> dict[str, str]:
    """Those of `keys` that are secrets and are in the keyring."""
    kept = {key: stored_secret(keyring_name(flow, key)) for key in keys if key in flow.secret_keys}
    return {key: value for key, value in kept.items() if value is not None}


def keep_secret(flow: Flow, key: str, value: str) -> bool:
    return store_secret(keyring_name(flow, key), value)


def forget_secrets(flow: Flow) -> None:
    for key in flow.secret_keys:
        store_secret(keyring_name(flow, key), None)
