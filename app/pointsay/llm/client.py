"""Chat completions with bounded retries, a time limit and typed errors."""

import asyncio
import dataclasses
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any, TypeVar

from pointsay.llm import errors
from pointsay.llm.error_mapping import ServerError, wrong_address
from pointsay.llm.reply import Reply, error_in, read_reply
from pointsay.llm.request_fallbacks import Body, RequestFallback, mend_for, mended
from pointsay.llm.worker import on_own_loop
from pointsay.settings import addresses, secrets
from pointsay.settings.models import DEFAULT_TIMEOUT

T = TypeVar("T")

FIRST_PAUSE = 0.5  # seconds before the second try; it doubles after that
LONGEST_PAUSE = 30.0  # a server that asks for more is reported, not waited for
_LARGEST_BUDGET = 16_384
_PASSING = (errors.RateLimited, errors.ServerFault, errors.EmptyReply, errors.CutOffReply)


class _Complained(Exception):
    def __init__(self, complaint: ServerError) -> None:
        self.complaint = complaint


class ChatClient:
    """One model on an OpenAI-compatible server. It holds no connection, so any event loop can use it.

    With no key, OpenAI's own host gets OPENAI_API_KEY and every other host gets none.
    """

    def __init__(
        self, api_base: str, model: str, api_key: str | None = None, *, timeout: float = DEFAULT_TIMEOUT
    ) -> None:
        self.api_base = addresses.clean_address(api_base)
        self.host = addresses.host_of(self.api_base)
        self.model = model
        self.timeout = timeout
        key = "" if api_key in (None, "EMPTY") else api_key
        if not key and addresses.origin_of(self.api_base) == addresses.origin_of(addresses.OPENAI):
            key = secrets.vendor_key(self.api_base)
        self._key = secrets.checked_key(key or "")
        self._mends: tuple[RequestFallback, ...] = ()

    async def complete(
        self,
        messages: Sequence[Mapping[str, Any]],
        *,
        max_tokens: int,
        tries: int = 3,
        is_enough: Callable[[Reply], bool] = lambda reply: False,
        **parameters: Any,
    ) -> Reply:
        """The model's next turn. `parameters`, such as `tools` and `temperature`, go into the request.

        A passing fault is tried again, up to `tries` in all and within the time limit. A reply that was cut
        off is asked for again with more tokens, unless `is_enough` accepts it. A refused parameter is mended
        without using up a try, and stays mended for later calls.
        """
        body = {"model": self.model, "messages": list(messages), "max_tokens": max_tokens, "stream": False}
        return await self._in_time(lambda: self._keep_trying(body | parameters, tries, is_enough))

    async def get(self, path: str) -> dict[str, Any] | list[Any]:
        """The JSON at `path` under the server's address, in one try."""
        try:
            return await self._in_time(lambda: self._send(path, None))
        except _Complained as refusal:
            raise self._error_for(refusal.complaint) from None

    async def list_models(self) -> list[str]:
        """The names that the server offers, less those it says cannot see."""
        body = await self.get("/models")
        listed = body.get("data") if isinstance(body, dict) else body
        if not isinstance(listed, list):
            return []
        return sorted({str(each["id"]) for each in listed if _may_see(each)}, key=str.lower)

    async def _in_time(self, work: Callable[[], Awaitable[T]]) -> T:
        async def limited() -> T:
            from pointsay.llm import transport  # noqa: F401  (its import is not the server's time)

            try:
                async with asyncio.timeout(self.timeout):
                    return await work()
            except TimeoutError:
                raise errors.NoAnswerInTime(
                    f"{self.host} did not answer within {self.timeout:g} s. "
                    "Try again, or raise the time limit in Settings."
                ) from None

        return await on_own_loop(limited)

    async def _keep_trying(self, body: Body, tries: int, is_enough: Callable[[Reply], bool]) -> Reply:
        clock = asyncio.get_running_loop().time
        deadline = clock() + self.timeout
        tried = tokens_in = tokens_out = 0
        while True:
            pause = FIRST_PAUSE * 2 ** min(tried, 4)
            tried += 1
            try:
                reply = await self._send_mending(body)
                tokens_in, tokens_out = tokens_in + reply.tokens_in, tokens_out + reply.tokens_out
                self._check(reply, is_enough)
                return dataclasses.replace(reply, tokens_in=tokens_in, tokens_out=tokens_out, requests=tried)
            except _Complained as refusal:
                error = self._error_for(refusal.complaint)
                if refusal.complaint.retry_after is not None:
                    pause = refusal.complaint.retry_after
            except errors.CutOffReply as cut_off:
                error, pause = cut_off, 0
                larger = max(body["max_tokens"], min(4 * body["max_tokens"], _LARGEST_BUDGET))
                body = body | {"max_tokens": larger}
            except errors.ModelError as fault:
                error = fault
            too_long = pause > min(LONGEST_PAUSE, deadline - clock())
            if tried >= tries or too_long or not isinstance(error, _PASSING):
                raise error
            await asyncio.sleep(pause)

    async def _send_mending(self, body: Body) -> Reply:
        mends = self._mends
        while True:  # it ends, as each mend takes away the thing that it answers
            sent = mended(body, mends)
            try:
                answer = await self._send("/chat/completions", sent)
                break
            except _Complained as refusal:
                if not (mend := mend_for(refusal.complaint, sent)):
                    raise
                mends = (*mends, mend)
        if not isinstance(answer, dict) or "choices" not in answer:
            raise errors.WrongAddress(wrong_address(self.host, "its reply is not a chat completion"))
        self._mends = mends
        return read_reply(answer)

    async def _send(self, path: str, body: Body | None) -> dict[str, Any] | list[Any]:
        from pointsay.llm import transport

        status, content, retry_after = await transport.exchange(self.api_base, self._key, path, body)
        if status != 200 or error_in(content):
            raise _Complained(ServerError.read(status, error_in(content) or content, retry_after, self._key))
        if isinstance(content, dict | list):
            return content
        if not str(content).strip():
            raise self._said_nothing()
        raise errors.WrongAddress(wrong_address(self.host, "its reply is not JSON"))

    def _check(self, reply: Reply, is_enough: Callable[[Reply], bool]) -> None:
        if reply.cut_off and not is_enough(reply):
            raise errors.CutOffReply(
                f"The reply of {self.model} was cut off before its answer. "
                "Choose a model that thinks less, or raise its context length."
            )
        if reply.is_empty:
            raise self._said_nothing()

    def _said_nothing(self) -> errors.EmptyReply:
        return errors.EmptyReply(f"{self.model} sent an empty reply. Try again, or choose another model.")

    def _error_for(self, complaint: ServerError) -> errors.ModelError:
        return complaint.to_error(self.host, self.model, bool(self._key))


def _may_see(entry: Any) -> bool:
    if not isinstance(entry, dict) or "id" not in entry:
        return False
    architecture = entry.get("architecture")  # only OpenRouter says
    inputs = architecture.get("input_modalities") if isinstance(architecture, dict) else None
    return not isinstance(inputs, list) or "image" in inputs
