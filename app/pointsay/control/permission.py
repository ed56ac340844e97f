"""Where the desktop asks the person before it can be seen or controlled, having that over with first."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from pointsay.control.stop_token import StopToken
from pointsay.desktop.protocols import Backend

Explain = Callable[[str], Awaitable[None]]
"""Tells the person what the desktop is about to ask."""


async def say_nothing(explanation: str) -> None:
    pass


@dataclass(frozen=True)
class PermissionRequest:
    desktop: Backend
    stop_token: StopToken
    explain: Explain
    will_act: bool  # then the mouse and keyboard are asked for with the first look, so that it asks once

    async def obtain(self, *, control: bool = False) -> None:
        control = control or self.will_act
        if permission := self.desktop.permission:
            if explanation := await asyncio.to_thread(permission.explanation, control=control):
                await self.explain(explanation)
            await self.stop_token.in_thread(lambda stop: permission.obtain(control=control, stop=stop))
