"""From a server's complaint to a typed error. Servers disagree on status codes, so the words count too."""

import email.utils
import re
import time
from dataclasses import dataclass
from typing import Any

from pointsay.llm import errors

_QUOTED_LENGTH = 300
_NO_CREDIT = re.compile(
    r"insufficient[_ ](quota|credit|balance|funds)|credit balance|more credits|credits? \w+ depleted", re.I
)
_BAD_KEY = re.compile(r"(invalid|incorrect|missing|valid)[\w -]{0,8}api.?key|api.?key.{0,12}valid", re.I)
_NO_VISION = re.compile(
    r"(not|n't|no endpoints found that) support.{0,20}(image|vision|multi-?modal)"
    r"|(image|vision).{0,20}(not|only) supported|not a (multi-?modal|vision)"
    r"|required for image input|unknown variant .image_url",
    re.I,
)
_NO_TOOLS = re.compile(
    r"(not|n't|no endpoints found that) support.{0,20}\b(tools?|function.?call)"
    r"|\b(tools?|function.?call).{0,40}(not (supported|enabled)|unsupported)"
    r"|\btool(s param|.choice) requires|(unsupported|unknown|unrecognized)[\w ]{0,20}\W{1,3}tools\b"
    r"|reasoning_effort.{0,20}not support",  # it is only ever sent to have tools accepted
    re.I,
)
_NO_PROVIDER = re.compile(r"endpoints.{0,80}data policy|no allowed providers", re.I)
_NO_MODEL = re.compile(
    r"model.{0,200}(not[ _]found|not exist)|(unknown|invalid|no such|not a valid) model|no endpoints found",
    re.I,
)
_TOO_LARGE = re.compile(
    r"context[ _](length|size|window)|maximum model length|too many (tokens|images)|\bn_ctx\b|truncate prompt"
    r"|(prompt|input|image|request|payload).{0,20}(too (long|large)|exceeds)",
    re.I,
)


@dataclass(frozen=True)
class ServerError:
    """An error as a server reported it. `status` is the one inside the body when that came in HTTP 200."""

    status: int
    message: str
    code: str = ""
    param: str = ""
    retry_after: float | None = None

    @classmethod
    def read(cls, status: int, body: Any, retry_after: str | None, key: str) -> "ServerError":
        if isinstance(body, list) and body:  # Gemini wraps its error in a list
            body = body[0]
        if isinstance(body, dict):
            body = body.get("error") or body
        fields = body if isinstance(body, dict) else {"message": body}
        code = str(fields.get("code") or fields.get("type") or "")
        if status == 200 and re.fullmatch(r"[45]\d\d", code):
            status = int(code)
        message = str(fields.get("message") or fields.get("detail") or "")
        if isinstance(metadata := fields.get("metadata"), dict):  # OpenRouter puts the provider's words here
            message += f" {metadata.get('raw', '')}"
        if key:
            message = re.sub(rf"(?<![^\W_]){re.escape(key)}(?![^\W_])", "[key]", message)
        if message.lstrip().startswith("<"):  # a proxy's HTML page
            message = ""
        message = "".join(filter(str.isprintable, " ".join(message[:2000].split())))
        wait = _seconds(retry_after or _retry_delay(fields.get("details")))
        return cls(status, message, code, str(fields.get("param") or ""), wait)

    def to_error(self, host: str, model: str, has_key: bool) -> errors.ModelError:
        kind, sentence = self._diagnose(host, model, has_key)
        said = f' The server said: "{self.message[:_QUOTED_LENGTH]}"' if self.message else ""
        return kind(sentence + said)

    def _diagnose(self, host: str, model: str, has_key: bool) -> tuple[type[errors.ModelError], str]:
        status, words = self.status, f"{self.code} {self.message}"
        if status == 402 or _NO_CREDIT.search(words):
            return errors.NoCredit, f"The account at {host} has no credit. Add some, or use another server."
        if status == 429:
            wait = f"{self.retry_after:.0f} s" if self.retry_after else "a moment"
            return errors.RateLimited, f"{host} is getting too many requests. Wait {wait}, then try again."
        if status == 401 or _BAD_KEY.search(words):
            cause = "did not accept the key" if has_key else "needs a key"
            return errors.WrongKey, f"{host} {cause}. Enter its key in Settings, or set POINTSAY_API_KEY."
        if _NO_VISION.search(words):
            return errors.NoVision, no_vision(model)
        if _NO_TOOLS.search(words):
            return (
                errors.NoTools,
                f"{model} at {host} does not take the tools it was given. Try another model.",
            )
        if _NO_PROVIDER.search(words):
            return errors.RequestRefused, (
                f"The privacy or provider settings of your account at {host} rule out every provider of "
                f"{model}. Choose another model, or change those settings there."
            )
        if _NO_MODEL.search(words):
            return errors.UnknownModel, f'{host} has no model "{model}". Pick one from its list in Settings.'
        if status == 403:
            return errors.WrongKey, f"{host} denied access. Check the key, and that it may use {model}."
        if status == 413 or _TOO_LARGE.search(words):
            return errors.TooLarge, (
                f"The request is more than {model} takes. Raise its context length, or send one monitor."
            )
        if status in (404, 405) or 300 <= status < 400:
            return errors.WrongAddress, wrong_address(host, f"HTTP {status}")
        if status == 200:
            return errors.ServerFault, f"{host} took the request but then reported a fault. Try again."
        if status >= 500 or status == 408:
            return errors.ServerFault, f"{host} failed (HTTP {status}). Try again, or look at its log."
        what = f'the parameter "{self.param[:60]}"' if self.param else f"the request (HTTP {status})"
        return errors.RequestRefused, f"{host} refused {what}. Try another model."


def no_vision(model: str) -> str:
    return f"{model} cannot see pictures. Choose a vision model, such as Qwen3-VL."


def wrong_address(host: str, sign: str) -> str:
    return f"{host} did not answer as a model server does ({sign}). Check the address; most end in /v1."


def _retry_delay(details: Any) -> str | None:
    """Gemini sends no Retry-After, but a RetryInfo among the error's details."""
    listed = details if isinstance(details, list) else []
    delays = (each.get("retryDelay") for each in listed if isinstance(each, dict))
    return next((str(delay).removesuffix("s") for delay in delays if delay), None)


def _seconds(retry_after: str | None) -> float | None:
    """Retry-After is a number of seconds or a date."""
    if not retry_after:
        return None
    if re.fullmatch(r"[0-9]{1,9}(\.[0-9]+)?", retry_after):
        return float(retry_after)
    try:
        return max(email.utils.parsedate_to_datetime(retry_after).timestamp() - time.time(), 0.0)
    except (ValueError, OverflowError):
        return None
