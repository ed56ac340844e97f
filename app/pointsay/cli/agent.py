"""`pointsay agent`: have a model carry out a task of many steps."""

import argparse
import asyncio
import json
from typing import TYPE_CHECKING

from pointsay.cli import terminal
from pointsay.errors import BadInput, PointsayError, Stopped

if TYPE_CHECKING:
    from pointsay.agents.base import Agent
    from pointsay.agents.factory import AgentChoice
    from pointsay.agents.loop import TaskRun
    from pointsay.agents.trace import Trace
    from pointsay.bootstrap import Services


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "Uses the agent chosen in Settings; else the connected model; else ANTHROPIC_API_KEY or "
        "OPENAI_API_KEY. Exits with 4 if the task is stopped, gets stuck or runs out of steps."
    )
    parser.add_argument("task", metavar="TASK", help="in quotes, such as 'rename report.txt to final.txt'")
    parser.add_argument("--model", help="a model in place of the one in Settings; its name picks the agent")
    parser.add_argument("--max-steps", type=int, metavar="N", help="the model's most turns; -1 for no limit")
    parser.add_argument(
        "--yes", action="store_true", help="run without asking, except before steps that look destructive"
    )
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def run(args: argparse.Namespace) -> int:
    from pointsay.agents.factory import AgentChoice
    from pointsay.agents.loop import checked_goal
    from pointsay.cli.task_observer import printable
    from pointsay.settings import load_settings

    goal = checked_goal(args.task)
    choice = AgentChoice.of(load_settings(), args.model)
    agent = choice.build()
    if not (args.yes or terminal.can_ask()):
        raise BadInput("Nothing was done: there is no terminal to ask on. Add --yes to run without asking.")
    with terminal.on_desktop() as services:
        task, trace = asyncio.run(_work(args, goal, choice, agent, services))
    terminal.say(f"{task.tally()}.")
    if args.json:
        print(json.dumps({"done": trace.done, "answer": task.answer, **trace.info}))
    elif trace.done:
        print(printable(task.answer or "Done."))
    if task.error:
        raise (
            task.error if isinstance(task.error, BadInput) else PointsayError(printable(trace.content or ""))
        )
    return 0


async def _work(
    args: argparse.Namespace, goal: str, choice: "AgentChoice", agent: "Agent", services: "Services"
) -> tuple["TaskRun", "Trace"]:
    from pointsay.agents.loop import TaskRun
    from pointsay.cli.task_observer import TerminalTaskObserver
    from pointsay.tools.local import LocalComputer

    limit = services.settings.agent.max_steps if args.max_steps is None else args.max_steps
    task = TaskRun(agent, LocalComputer("task", services), goal, limit, TerminalTaskObserver(services))
    task.stepper.ask_every_step = not args.yes
    choice = await choice.checked()
    terminal.say(choice.notice)
    if choice.unagreed_destination and not args.yes:
        answer = await services.controller.stop_token.guard(terminal.ask("Go ahead? [y/N]"))
        if answer.lower() not in ("y", "yes"):
            raise Stopped("Nothing was sent.")
    return task, await task.run()
