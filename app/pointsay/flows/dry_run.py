"""Runs that leave no journal: a dry run, and trying one step."""

import asyncio

from pointsay.bootstrap import Services
from pointsay.control import summaries
from pointsay.flows.instructions import Command, IfShows, IfValue
from pointsay.flows.observer import FlowObserver, RunPosition
from pointsay.flows.plan import Plan
from pointsay.flows.player import doubt_error, purpose_of, reason_in
from pointsay.flows.row_runner import Abandoned, RowRunner
from pointsay.flows.run import RunEnding
from pointsay.flows.variables import filled_description
from pointsay.language.step import Step


class DryRun:
    """Both use the plan's first row."""

    def __init__(self, services: Services, plan: Plan, observer: FlowObserver) -> None:
        self.row_runner = RowRunner(services, plan.flow, observer)
        self._brake = services.controller.stop_token
        self._plan = plan
        self._observer = observer
        self._values = dict.fromkeys(plan.flow.outputs, "…") | dict(plan.records[0].values)
        self._ending: RunEnding | None = None

    async def dry_run(self) -> RunEnding | None:
        """Look for every target on the screen as it is, and send nothing. Returns the first that is missing."""
        return await self._brake.guard(self._through(dry=True))

    async def try_steps(self) -> RunEnding | None:
        """Do the enabled steps, each once the person has approved it."""
        self.row_runner.step_by_step = True
        return await self._brake.guard(self._through(dry=False))

    async def _through(self, *, dry: bool) -> RunEnding | None:
        try:
            await self.row_runner.begin()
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
                    return RunEnding(abandoned.halt.error, place)
                self._observer.step_ended(place, words, ok=ok)
                await asyncio.sleep(0)
        finally:
            await self.row_runner.end()
        return self._ending

    async def _look(self, place: RunPosition) -> tuple[str, bool]:
        player, said = self.row_runner.player, []
        for part in self._plan.flow.steps[place.step - 1].parts:
            if isinstance(part, IfValue):
                if not part.holds(self._values):
                    return "Not needed for this row", True
            elif isinstance(part, IfShows):
                seen = await player.look(Step("hover", filled_description(part.target, self._values)), "see")
                if (seen.status == "found") == part.negated:
                    return "Not needed as the screen is now", True
            else:
                words, ok = await self._would(self.row_runner.filled(part, self._values), place)
                said.append(words)
                if not ok:
                    return ", then ".join(said), False
        return ", then ".join(said), True

    async def _would(self, command: Command, place: RunPosition) -> tuple[str, bool]:
        if not isinstance(command, Step):
            return "Checked in a real run only", True
        preview = await self.row_runner.player.look(command, purpose_of(command))
        if preview.status == "found":
            words = summaries.proposal(preview)
            return f"Would {words[0].lower()}{words[1:]}", True
        self._ending = self._ending or RunEnding(doubt_error(preview, reason_in(preview)), place)
        return reason_in(preview), False
