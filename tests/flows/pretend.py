"""Whole runs without a screen: the step runner is replaced by one that notes what it is asked to do."""

import contextlib
from types import SimpleNamespace

from pointsay.control.secrets import SecretMasker
from pointsay.control.stop_token import StopToken
from pointsay.errors import TargetNotFound
from pointsay.flows.flow_file import load_flow
from pointsay.flows.observer import FlowObserver
from pointsay.flows.plan import make_plan, sheet_for
from pointsay.flows.run import Run
from pointsay.runner import StepResult


class Program:
    """`screen` has by target what is read there; a target that is in it shows. `missing` ones cannot be clicked."""

    def __init__(self, missing=(), **screen):
        self.done, self.screen, self.missing = [], screen, set(missing)

    async def steps_of(self, clause):
        return clause.steps

    async def run(self, step, options):
        target = step.target.strip('"')
        if options.is_condition:
            return StepResult("done", "", value=(target in self.screen) != step.gone)
        if target in self.missing:
            return StepResult("not_found", "", error=TargetNotFound(f"{target} is not on the screen."))
        if step.verb == "read":
            return StepResult("done", "Read", value=self.screen[target])
        await options.before_input() if options.before_input else None
        self.receive(step.text or target or step.keys[0])
        return StepResult("done", "Done")

    def receive(self, what):
        self.done.append(what)


class Answers(FlowObserver):
    def __init__(self, answer=None):
        self._answer = answer

    async def half_done(self, index, progress):
        return self._answer(progress)


def plan_of(folder, steps, rows="", head="", **given):
    (folder / "flow.yaml").write_text(f"version: 2\n{head}\nsteps:\n{steps}", encoding="utf-8")
    (folder / "rows.csv").write_text(rows, encoding="utf-8")
    flow = load_flow(folder / "flow.yaml")
    return make_plan(flow, sheet_for(flow, folder / "rows.csv") if rows else None, given)


async def pretend(plan, program, answer=None, **options):
    controller = SimpleNamespace(
        stop_token=StopToken(), scene_capture=SimpleNamespace(desktop=SimpleNamespace(places_windows=True))
    )
    run = Run(
        SimpleNamespace(controller=controller, secrets=SecretMasker()), plan, Answers(answer), **options
    )
    run.row_runner.runner, run.row_runner.running = program, contextlib.nullcontext
    await run.run()
    return run
