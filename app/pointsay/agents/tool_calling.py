"""What agents on a tool-calling model share: a limit on turns, and an answer for every call."""

import json
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from PIL import Image

from pointsay.actions import CLAAction, CustomAction
from pointsay.adapters import Adapter
from pointsay.adapters.base import fitted
from pointsay.agents.base import Agent
from pointsay.agents.errors import OutOfSteps
from pointsay.errors import BadInput
from pointsay.screen.images import png_base64
from pointsay.tools.observation import NOT_RUN, ActionOutcome, Observation, remarks
from pointsay.tools.toolbox import ToolSpec


@dataclass(frozen=True)
class Unusable:
    """Stands in for a call that cannot be read, so that it keeps its place among the others."""

    cause: str


class CallingAgent(Agent):
    """A bad action does not raise: `predict` returns those before it, and tells the model at its next turn.

    A request that fails changes nothing, so the same observation can be sent again.
    """

    def __init__(
        self, client: Any, adapter: Adapter | None, name: str, model: str, max_iterations: int
    ) -> None:
        super().__init__(client, adapter, name)
        self.model = model
        self.max_iterations = max_iterations
        self.start_task()

    def start_task(self, tools: Sequence[ToolSpec] = (), *, supervised: bool = False) -> None:
        super().start_task(tools, supervised=supervised)
        self.messages: list[dict[str, Any]] = []
        self.mistake = None
        self._tools = tools
        self._supervised = supervised
        self._iterations = 0
        self._open = self._usable = 0  # the actions that await an answer, and how many of them were returned

    async def fetch_response(self, observation: Observation) -> tuple[list[Any], bool]:
        if not (observation.screenshot or observation.text):
            raise BadInput("The observation is empty. Give it a screenshot, text, or both.")
        if 0 <= self.max_iterations <= self._iterations:
            raise OutOfSteps(
                f"The task is not finished: it ran out of steps (max_iterations is {self.max_iterations}). "
                "Raise max_iterations, or pass -1 for no limit."
            )
        # The outcomes' messages go to the model as the answers to its calls, and need not go twice.
        text = (observation.text or "").removeprefix(remarks(observation.outcomes or ()) or "").strip()
        outcomes = self._outcomes_in(observation)
        actions, done = await self._ask(replace(observation, text=text or None), outcomes)
        self._iterations = 0 if done else self._iterations + 1
        self._open = self._usable = 0 if done else len(actions)
        self.mistake = None
        return actions, done

    def postprocess(self, actions: list[Any]) -> list[Any]:
        adapted: list[Any] = []
        for action in actions:
            try:
                if isinstance(action, Unusable):
                    raise BadInput(action.cause)
                adapted += [action] if isinstance(action, CLAAction) else super().postprocess([action])
            except ValueError as mistake:
                self.mistake, self._usable = str(mistake), len(adapted)
                break
        return adapted

    @abstractmethod
    async def _ask(self, observation: Observation, outcomes: list[ActionOutcome]) -> tuple[list[Any], bool]:
        """One request. `outcomes` has an entry for each action of the last reply."""

    def _outcomes_in(self, observation: Observation) -> list[ActionOutcome]:
        told = observation.outcomes
        outcomes = [ActionOutcome("done")] * self._usable if told is None else list(told[: self._usable])
        if self.mistake and len(outcomes) == self._usable and all(outcome.ok for outcome in outcomes):
            outcomes.append(ActionOutcome("failed", self.mistake))
        return outcomes + [NOT_RUN] * (self._open - len(outcomes))

    def _count_tokens(self, sent: object, received: object) -> None:
        self.tokens_in += sent if isinstance(sent, int) else 0
        self.tokens_out += received if isinstance(received, int) else 0

    def _resized(self, image: Image.Image, *, enlarge: bool) -> str:
        """Another picture at the size of the screenshots. The adapter must not take it for the screen."""
        assert self.adapter
        size = fitted(image.size, (self.adapter.agent_width, self.adapter.agent_height), enlarge=enlarge)
        return png_base64(image.resize(size, Image.Resampling.LANCZOS))


def function_call(name: str, arguments: object, reason: str) -> CustomAction | Unusable:
    """A call with its arguments as JSON text or as an object."""
    try:
        fields = json.loads(arguments or "{}") if isinstance(arguments, str) else arguments
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        return Unusable("The call's arguments are not a JSON object. Send the call again.")
    return CustomAction(action=name, args=fields, reasoning=reason or None)


def without_oldest_turns(messages: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """A conversation less the older half of the model's turns and the answers to them. The task stays."""
    starts = [index for index, message in enumerate(messages) if message["role"] == "assistant"]
    return messages if len(starts) < 2 else messages[: starts[0]] + messages[starts[len(starts) // 2] :]
