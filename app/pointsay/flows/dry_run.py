"""Runs that leave no journal: a dry run, and trying one step."""

from functools import partial

from pointsay.bootstrap import Services
from pointsay.control import summaries
from pointsay.flows.instructions import Section
from pointsay.flows.logic.program import Cursor
from pointsay.flows.observer import FlowObserver, RunPosition
from pointsay.flows.plan import Plan
from pointsay.flows.row_runner import Abandoned, RowRunner, Walk
from pointsay.flows.run import RunEnding
from pointsay.flows.values.cells import UNKNOWN
from pointsay.language.step import Step
from pointsay.runner.step_result import doubt_in


class DryRun:
    """Both use the plan's first row."""

    def __init__(self, services: Services, plan: Plan, observer: FlowObserver) -> None:
        self.row_runner = RowRunner(services, plan.flow, observer)
        self._stop_token = services.controller.stop_token
        self._plan = plan
        first = next(record for record in plan.records if not record.problem)
        self._row = first.number
        self._values = {**dict.fromkeys(plan.flow.outputs, UNKNOWN), **first.values}
        self._ending: RunEnding | None = None

    async def dry_run(self) -> RunEnding | None:
        """Look for every target on the screen as it is, and send nothing. Returns the first that is missing."""
        return await self._stop_token.guard(self._through(dry=True))

    async def try_steps(self) -> RunEnding | None:
        """Do the enabled steps, each once the person has approved it."""
        self.row_runner.step_by_step = True
        return await self._stop_token.guard(self._through(dry=False))

    async def _through(self, *, dry: bool) -> RunEnding | None:
        programs = self._plan.flow.programs
        sections: list[Section] = ["before", "rows", "after"] if dry else list(programs)
        async with self.row_runner.running():
            for section in sections:
                walk = Walk(Cursor(programs[section]), self._values, RunPosition(0, self._row, 0, ""))
                walk.instead = partial(self._would, walk) if dry else None
                try:
                    await self.row_runner.walk(walk)
                except Abandoned as abandoned:
                    return RunEnding(abandoned.error, walk.place)
        return self._ending

    async def _would(self, walk: Walk, step: Step) -> tuple[str, bool]:
        if step.verb in ("wait for", "expect", "read") or step.until:
            return "Checked in a real run only", True
        preview = await self.row_runner.runner.preview(step)
        if preview.status == "found":
            words = summaries.proposal(preview)
            return f"Would {words[0].lower()}{words[1:]}", True
        error = doubt_in(preview).error
        self._ending = self._ending or RunEnding(error, walk.place)
        return str(error), False
