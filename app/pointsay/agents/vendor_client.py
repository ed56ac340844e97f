"""Requests through a vendor's own SDK, with its faults as typed errors."""

import asyncio
import inspect
from collections.abc import Callable
from types import ModuleType
from typing import Any

from pointsay.agents.vendors import Vendor
from pointsay.llm import errors
from pointsay.llm.error_mapping import ServerError, wrong_address
from pointsay.llm.worker import on_own_loop
from pointsay.settings import addresses

TIMEOUT = 300.0  # seconds; a model that reasons can take minutes over one step


def new_client(make: Callable[..., Any], vendor: Vendor, api_key: str | None, base_url: str | None) -> Any:
    address = vendor.address(base_url)
    return make(api_key=vendor.required_key(address, api_key), base_url=address, timeout=TIMEOUT)


class VendorClient:
    """`sdk` is the `anthropic` or the `openai` module. `owned` says that the client is from `new_client`."""

    def __init__(self, sdk: ModuleType, vendor: Vendor, *, owned: bool) -> None:
        self._sdk = sdk
        self._variable = vendor.key_variable
        self._owned = owned

    async def send(self, client: Any, create: Callable[[Any], Any], model: str, field: str) -> dict[str, Any]:
        """The reply to `create(client)` as plain data. It is no reply unless `field` holds a list."""
        host = addresses.host_of(str(client.base_url)) if hasattr(client, "base_url") else "The server"
        try:
            reply = await (self._apart(client, create) if self._owned else _with_given(client, create))
        except self._sdk.APIStatusError as error:
            raise self._refusal(error, client, host, model) from None
        except self._sdk.APITimeoutError:
            raise errors.NoAnswerInTime(f"{host} did not answer in time. Try again.") from None
        except self._sdk.APIConnectionError:
            raise errors.Unreachable(
                f"The connection to {host} failed or was dropped. Check the network, then try again."
            ) from None
        except (self._sdk.APIResponseValidationError, ValueError):
            reply = None
        dump = getattr(reply, "model_dump", None)
        body: dict[str, Any] = (
            dump(mode="json", by_alias=True, exclude_none=True, warnings=False) if dump else {}
        )
        if body.get("error"):
            raise ServerError.read(200, body, None, _key_of(client)).to_error(host, model, True)
        if not isinstance(body.get(field), list):
            raise errors.WrongAddress(wrong_address(host, f"its reply has no {field}"))
        return body

    async def _apart(self, client: Any, create: Callable[[Any], Any]) -> Any:
        """Off the caller's loop, on a connection of its own: a request is megabytes of JSON."""

        async def request() -> Any:
            async with client.with_options(http_client=self._sdk.DefaultAsyncHttpxClient()) as fresh:
                return await create(fresh)

        return await on_own_loop(request)

    def _refusal(self, error: Any, client: Any, host: str, model: str) -> errors.ModelError:
        retry_after = error.response.headers.get("retry-after")
        complaint = ServerError.read(error.status_code, error.body, retry_after, _key_of(client))
        if complaint.status == 401:
            return errors.WrongKey(
                f"{host} did not accept the key. Enter it again in Settings, or set {self._variable}."
            )
        if complaint.status == 404 and complaint.message.startswith("model:"):  # all that Anthropic says
            return errors.UnknownModel(f'{host} has no model "{model}". Choose one that is still served.')
        return complaint.to_error(host, model, True)


async def _with_given(client: Any, create: Callable[[Any], Any]) -> Any:
    """A blocking client does its work on the thread, and an async one only makes its coroutine there."""
    reply = await asyncio.to_thread(create, client)
    return await reply if inspect.isawaitable(reply) else reply


def _key_of(client: Any) -> str:
    key = getattr(client, "api_key", "")
    return key if isinstance(key, str) else ""
