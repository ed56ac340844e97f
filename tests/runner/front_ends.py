"""The six front ends behind one call: `await say(line)` gives whether it was done, and what was said of it."""

import asyncio
import contextlib
import io

from mcp.server.mcpserver.exceptions import ToolError

from pointsay import Agent, ComputerTool, Environment, GroundedComputerTool, McpError, PointsayError
from pointsay.bootstrap import Services
from pointsay.cli import _parser as command_parser
from pointsay.cli import do
from pointsay.flows.flow import Flow, FlowStep
from pointsay.flows.observer import FlowObserver
from pointsay.flows.plan import make_plan
from pointsay.flows.run import Run
from pointsay.mcp_server import make_server
from pointsay.screen.images import decode_image, png_base64


def calls(line):
    """For the front ends that take function calls and no sentences."""
    parts = [part.split(" ", 1) for part in line.split(", then ")]
    return [{"action": verb, "element_description": words} for verb, words in parts]


async def command_line(line):
    args, out = command_parser("do").parse_args(["do", line, "--yes"]), io.StringIO()
    with contextlib.redirect_stdout(out):
        return await asyncio.to_thread(do.run, args) == 0, out.getvalue()


class Unattended(FlowObserver):
    async def half_done(self, index, progress):
        return "again"


async def flow(line):
    with Services() as services:
        plan = make_plan(Flow("Scenario", (FlowStep(line),), timeout=0.3), None, {})
        ending = await Run(services, plan, Unattended()).run()
    return ending is None, str(ending and ending.error)


async def agent(line):
    class Scripted(Agent):
        async def fetch_response(self, observation):
            return [{"type": "custom", "action": "computer", "args": call} for call in calls(line)], True

    async with Environment("desk", prompt="Go.") as env:
        trace = await env.run(Scripted())
    return trace.done, trace.content or ""


async def mcp(line):
    with Services() as services:
        try:
            result = await make_server(services, allow_input=True).call_tool("act", {"sentence": line})
        except ToolError as error:
            return False, str(error)
    return not result.is_error, result.content[0].text


async def library(line):
    env = Environment("desk")
    env.add_tool(ComputerTool())
    async with env:
        tool = GroundedComputerTool(grounder=env.computer.services.offline, ctx=env)
        try:
            for call in calls(line):
                picture = decode_image((await tool("screenshot"))[0].data)
                await tool(screenshot_b64=png_base64(picture.resize((1600, 900))), **call)
        except McpError as error:
            return False, str(error)
    return True, ""


def window(app):
    """A person who confirms whatever is previewed without a warning, and the new preview after a change."""

    def is_warned():
        return bool(app.session.message) and "new preview" not in app.session.message

    async def say(line):
        await app.describe(line)
        while app.session.is_ready and not is_warned():
            await app.confirm()
        return app.session.tone == "good", app.words

    return say


def reporting(front_end):
    async def say(line):
        try:
            return await front_end(line)
        except PointsayError as error:
            return False, str(error)

    return say


UNWATCHED = {each.__name__: reporting(each) for each in (command_line, flow, agent, mcp, library)}
