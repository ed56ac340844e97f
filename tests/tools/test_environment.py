import pytest

import pointsay
from pointsay import AnthropicComputerTool, ComputerTool, Environment
from pointsay.actions import ClickAction, CustomAction, KeyDownAction, Point, TypeAction
from pointsay.errors import NoDisplay, Stopped
from pointsay.screen.images import decode_image
from tests.support.waiting import until


async def test_functions_are_tools_and_need_no_display():
    env = Environment("sums")

    @env.tool()
    async def divide(a: float, b: float):
        return a / b

    async with env:
        assert (await env.call_tool("divide", a=1, b=4)).content[0].text == "0.25"
        assert (await env.call_tool(("divide", {"a": 1, "b": 0}))).isError
        assert (await env.call_tool("divide", a="one", b=1)).isError
        with pytest.raises(ValueError, match=r"no tool called 'add'.*divide"):
            await env.call_tool("add")


async def test_a_computer_tool_with_no_display_fails_on_entering():
    env = Environment("desk")
    env.add_tool(ComputerTool())
    with pytest.raises(NoDisplay):
        async with env:
            pass


async def test_entering_sets_up_and_leaving_evaluates():
    env, calls = Environment("x"), []

    @env.tool()
    def score(value: float):
        calls.append(value)
        return value

    env.setup_tool("score", value=9).evaluate_tool("score", value=1).evaluate_tool("score", value=0)
    async with env:
        assert calls == [9]
    assert (calls, env.reward, env.toolbox.specs()) == ([9, 1, 0], 0.5, [])


async def test_a_task_runs_afresh_each_time_and_is_not_scored_after_a_fault():
    env, story = Environment("x"), []

    @env.scenario()
    async def capital(city):
        try:
            answer = yield f"Spell {city}"
            story.append(answer)
            yield answer == city
        finally:
            story.append("tidied")

    task = env("capital", city="Oslo")
    for answer, reward in (("Oslo", 1.0), ("Olso", 0.0)):
        async with pointsay.eval(task) as ctx:
            assert ctx.prompt == "Spell Oslo"
            await ctx.submit(answer)
        assert ctx.reward == reward
    with pytest.raises(KeyError):
        async with pointsay.eval(task):
            raise KeyError
    assert story == ["Oslo", "tidied", "Olso", "tidied", "tidied"]
    for wrong, words in ((env("capitol"), "no scenario"), (env("capital", town="x"), "arguments")):
        with pytest.raises(ValueError, match=words):
            async with pointsay.eval(wrong):
                pass
    with pytest.raises(ValueError, match="generator"):
        env.scenario()(lambda: "prompt")


async def test_the_computer_tool_refuses_bad_calls_and_takes_claudes(desk):
    form, env = desk.launch("qt"), Environment("desk")
    env.add_tool(AnthropicComputerTool())
    async with env:
        for bad in (
            {"action": "click"},
            {"action": "click", "x": 1920, "y": 5},
            {"action": "click", "x": 5, "y": 5, "buton": "right"},
            {"action": "keypress", "keys": ["nope"]},
            {"action": "get_current_url"},
            {"action": "fly"},
            {},
        ):
            assert (await env.call_tool("computer", **bad)).isError, bad
        assert form.events == []
        result = await env.call_tool("computer", action="left_click", coordinate=form.centre("save"))
        assert [block.type for block in result.content] == ["text", "image"]
        await form.until("click", "save")
        said = [
            (await env.call_tool("computer", action=action)).content[0].text
            for action in ("cursor_position", "get_dimensions", "get_environment")
        ]
        assert said == ["X={},Y={}".format(*form.centre("save")), "1920x1080", "linux"]


async def test_step_ends_at_the_first_failure(desk):
    form = desk.launch("qt")
    x, y = form.centre("name")
    async with Environment("desk", prompt="Fill it in.") as env:
        observation, info = await env.reset()
        assert (observation.text, decode_image(observation.screenshot).size, info) == (
            "Fill it in.",
            (1920, 1080),
            {},
        )
        assert (
            (await env.step(None))[1:]
            == (await env.step(ClickAction(point=Point(x=x, y=y))))[1:]
            == (0, False, {})
        )
        observation, *_, info = await env.step(
            [TypeAction(text="A"), CustomAction(action="FAIL"), TypeAction(text="B")]
        )
    assert "FAIL" in info["error"] and observation.text == info["error"]
    assert form.value("name") == "A"


async def test_the_stop_key_releases_keys_and_lasts_until_resume(desk):
    form, env = desk.launch("qt"), Environment("desk")
    env.add_tool(ComputerTool())
    click = ("computer", {"action": "click", **form.centre("save")._asdict()})
    async with env:
        await env.step(KeyDownAction(keys=["shift"]))
        assert desk.held()
        desk.press("ctrl+shift+f12")
        controller = await env.computer.connect()
        await until(lambda: controller.stop_token.is_stopped and not desk.held())
    async with env:
        with pytest.raises(Stopped):
            await env.call_tool(click)
        assert form.clicks == []
        env.resume()
        await env.call_tool(click)
    await form.until("click", "save")
