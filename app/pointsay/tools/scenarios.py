"""A scenario is a generator that yields a prompt, is sent the answer, and yields a reward."""

import inspect
from collections.abc import AsyncGenerator, Callable, Generator, Mapping
from typing import Any

from pointsay.errors import BadInput

Scenario = Callable[..., AsyncGenerator[Any, Any] | Generator[Any, Any, Any]]


def check_scenario(function: object) -> None:
    if not (inspect.isasyncgenfunction(function) or inspect.isgeneratorfunction(function)):
        raise BadInput("A scenario must be a generator: yield the prompt, then yield the reward.")


class ScenarioRun:
    """One run through a scenario."""

    def __init__(self, name: str, scenario: Scenario, arguments: Mapping[str, Any]) -> None:
        self._name = name
        self._steps = scenario(**arguments)

    async def prompt(self) -> str:
        prompt = await self._send(None)
        if not isinstance(prompt, str):
            raise BadInput(f"The scenario {self._name} must first yield its prompt, as text.")
        return prompt

    async def reward(self, answer: str) -> float:
        reward = await self._send(answer)
        return 0.0 if reward is None else as_reward(reward, f"The scenario {self._name}")

    async def close(self) -> None:
        if isinstance(self._steps, AsyncGenerator):
            await self._steps.aclose()
        else:
            self._steps.close()

    async def _send(self, value: str | None) -> Any:
        try:
            if isinstance(self._steps, AsyncGenerator):
                return await self._steps.asend(value)
            return self._steps.send(value)
        except (StopIteration, StopAsyncIteration):
            return None


def as_reward(value: Any, giver: str) -> float:
    try:
        return float(value["reward"] if isinstance(value, Mapping) else getattr(value, "reward", value))
    except (KeyError, TypeError, ValueError):
        raise BadInput(f"{giver} gave {value!r:.60} as its reward. Give a number.") from None
