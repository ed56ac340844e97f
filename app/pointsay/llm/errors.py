"""What can go wrong between Pointsay and a model."""

from typing import Any

from pointsay.errors import PointsayError


class ModelError(PointsayError):
    """A model or its server failed."""

    fallback: Any = None  # the offline `Result`, when the cascade had one to offer instead


class WrongKey(ModelError):
    """The server wants a key, or another one."""


class UnknownModel(ModelError):
    """The server has no model of that name."""


class NoVision(ModelError):
    """The model does not take pictures."""


class NoCredit(ModelError):
    """The account cannot pay for the request."""


class RateLimited(ModelError):
    """The server wants fewer requests."""


class ServerFault(ModelError):
    """The server failed, or dropped the connection."""


class WrongAddress(ModelError):
    """Something answers at the address, but not as a model server does."""


class TooLarge(ModelError):
    """The pictures or the conversation are more than the model takes."""


class RequestRefused(ModelError):
    """The server refused the request, and no change of parameters helped."""


class NoTools(RequestRefused):
    """The model, or its server as it is set up, takes no tools."""


class EmptyReply(ModelError):
    """The model said nothing."""


class UnreadableReply(ModelError):
    """An agent's model kept replying with neither a call nor an answer."""


class CutOffReply(ModelError):
    """The model ran out of tokens before it had answered."""


class NoAnswerInTime(ModelError):
    """The time limit passed."""


class Unreachable(ModelError):
    """No connection could be made."""


class NotAllowed(ModelError):
    """The person has not agreed to send pictures to this server."""
