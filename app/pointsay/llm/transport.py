"""One HTTP exchange through the `openai` package. It is slow to import, so this module is imported late."""

import functools
import json
import ssl
from collections.abc import AsyncIterator
from typing import Any, NamedTuple

import httpx2
import openai

from pointsay.llm.error_mapping import wrong_address
from pointsay.llm.errors import ServerFault, Unreachable, WrongAddress
from pointsay.settings import addresses

MAX_REPLY_BYTES = 32 * 2**20
_CONNECT_SECONDS = 10
_ORDINARY_HEADERS = frozenset(
    ("accept", "accept-encoding", "authorization", "content-length", "content-type", "host", "user-agent")
)


class HttpResponse(NamedTuple):
    status: int
    body: Any  # JSON, or the text when it is not JSON
    retry_after: str | None


async def exchange(api_base: str, key: str, path: str, body: dict[str, Any] | None) -> HttpResponse:
    """POST `body` to `path`, or GET it when there is no body. The connection is closed on every way out."""
    host = addresses.host_of(api_base)
    try:
        async with _client(api_base, key) as client:
            if body is None:
                response = await client.get(path, cast_to=httpx2.Response)
            else:
                response = await client.post(path, cast_to=httpx2.Response, body=body)
    except openai.APIStatusError as error:
        response = error.response
    except openai.APIConnectionError as error:
        if not isinstance(error.__cause__, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError):
            raise ServerFault(f"{host} dropped the connection. Try again, or look at its log.") from None
        raise _unreachable(api_base, str(error.__cause__)) from None
    except (httpx2.InvalidURL, ImportError, ValueError) as error:  # such as a SOCKS proxy in the environment
        raise _unreachable(api_base, str(error)) from None
    try:
        content = json.loads(response.content)
    except (ValueError, RecursionError):
        content = response.text
    return HttpResponse(response.status_code, content, response.headers.get("retry-after"))


def _client(api_base: str, key: str) -> openai.AsyncOpenAI:
    is_openai = addresses.origin_of(api_base) == addresses.origin_of(addresses.OPENAI)
    key = key or "EMPTY"
    http = httpx2.AsyncClient(
        verify=_certificates() if api_base.startswith("https") else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
        # Neither a proxy nor a redirect may carry a picture further than the person was told.
        trust_env=not addresses.is_local(api_base),
        follow_redirects=False,
        event_hooks={"request": [] if is_openai else [_keep_ordinary_headers], "response": [_limit_size]},
    )
    return openai.AsyncOpenAI(
        base_url=api_base,
        api_key=key,
        default_headers={"Authorization": f"Bearer {key}"},
        max_retries=0,
        timeout=httpx2.Timeout(None, connect=_CONNECT_SECONDS),
        http_client=http,
    )


async def _keep_ordinary_headers(request: httpx2.Request) -> None:
    """The package adds OPENAI_ORG_ID, OPENAI_CUSTOM_HEADERS and the like, which are for OpenAI alone."""
    for name in set(request.headers) - _ORDINARY_HEADERS:
        del request.headers[name]


async def _limit_size(response: httpx2.Response) -> None:
    if isinstance(response.stream, httpx2.AsyncByteStream):
        response.stream = _Limited(response.stream, response.url.host)


class _Limited(httpx2.AsyncByteStream):
    def __init__(self, stream: httpx2.AsyncByteStream, host: str) -> None:
        self._stream, self._host = stream, host

    async def __aiter__(self) -> AsyncIterator[bytes]:
        size = 0
        async for chunk in self._stream:
            size += len(chunk)
            if size > MAX_REPLY_BYTES:
                raise WrongAddress(wrong_address(self._host, f"it sent over {MAX_REPLY_BYTES // 2**20} MB"))
            yield chunk

    async def aclose(self) -> None:
        await self._stream.aclose()


@functools.cache
def _certificates() -> ssl.SSLContext:
    return httpx2.create_ssl_context()


def _unreachable(api_base: str, cause: str) -> Unreachable:
    local = addresses.is_local(api_base)
    remedy = "Start the server, or check its address" if local else "Check the address and the network"
    host = addresses.host_of(api_base)
    return Unreachable(f"Could not connect to {host} ({cause[:200] or 'no answer'}). {remedy}.")
