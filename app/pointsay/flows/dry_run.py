"""Runs that leave no journal: a dry run, and trying one step."""

import asyncio

from pointsay.bootstrap import Services
from pointsay.control import summaries
from pointsay.flows.instructions import IfValue
from pointsay.flows.observer import FlowObserver, RunPosition
from pointsay.flows.plan import Plan
from pointsay.flows.row_runner import Abandoned, RowRunner
from pointsay.flows.run import RunEnding
from pointsay.language.step import Step
from pointsay.runner.step_result import doubt_in


class DryRun:
    """Both use the plan's first row."""

    def __init__(self, services: Services, plan: Plan, observer: FlowObserver) -> None:
        self.row_runner = RowRunner(services, plan.flow, observer)
        self._stop_token = services.controller.stop_token
        self._plan = plan
        self._observer = observer
        self._values = dict.fromkeys(plan.flow.outputs, "…") | dict(plan.records[0].values)
        self._ending: RunEnding | None = None

    async def dry_run(self) -> RunEnding | None:
        """Look for every target on the screen as it is, and send nothing. Returns the first that is missing."""
        return await self._stop_token.guard(self._through(dry=True))

    async def try_steps(self) -> RunEnding | None:
        """Do the enabled steps, each once the person has approved it."""
        self.row_runner.step_by_step = True
        return await self._stop_token.guard(self._through(dry=False))

    async def _through(self, *, dry: bool) -> RunEnding | None:
        async with self.row_runner.running():
            for number, step in self._plan.flow.enabled():
                place = RunPosition(0, self._plan.records[0].number, number, step.sentence)
                self._observer.reached(place)
                try:
                    words, ok = (
                        await self._look(place)
                        if dry
                        else (await self.row_runner.take(place, self._values), True)
                    )
                except Abandoned as abandoned:
                    return RunEnding(abandoned.error, place)
                self._observer.step_ended(place, words, ok=ok)
                await asyncio.sleep(0)
        return self._ending

    async def _look(self, place: RunPosition) -> tuple[str, bool]:
        rows, said = self.row_runner, []
        instruction = self._plan.flow.steps[place.step - 1].instruction
        if instruction.condition and not await rows.holds(instruction.condition, place, self._values):
            is_value = isinstance(instruction.condition, IfValue)
            return f"Not needed {'for this row' if is_value else 'as the screen is now'}", True
        for clause in instruction.clauses:
            for step in await rows.steps_of(clause):
                words, ok = await self._would(rows.filled(step, self._values), place)
                said.append(words)
                if not ok:
                    return ", then ".join(said), False
        return ", then ".join(said), True

    async def _would(self, step: Step, place: RunPosition) -> tuple[str, bool]:
        if step.verb in ("wait for", "expect", "read") or step.until:
            return "Checked in a real run only", True
        preview = await self.row_runner.runner.preview(step)
        if preview.status == "found":
            words = summaries.proposal(preview)
            return f"Would {words[0].lower()}{words[1:]}", True
        error = doubt_in(preview).error
        self._ending = self._ending or RunEnding(error, place)
        return str(error), False
