"""Whole tasks on a real window, through each real SDK."""

import asyncio
import json

import pytest

import pointsay
from pointsay import Agent, Environment, GroundedOpenAIChatAgent, GrounderConfig, create_agent
from pointsay.agents.loop_detection import HINT
from pointsay.control.log import ActionLog, entry_json
from pointsay.tools.observation import NOT_EXECUTED
from tests.agents.vendors import KEY, Anthropic, At, Chat, Responses, call, click, describe
from tests.llm.server import DROP, HANG, ModelServer, error
from tests.support.waiting import until

MODELS = {Anthropic: "claude-sonnet-5-5", Responses: "gpt-5.5", Chat: "gpt-4o"}


def agent_for(server, **options):
    return create_agent(MODELS[type(server)], api_key=KEY, base_url=server.url, **options)


async def run(server, **options):
    async with Environment("desk", prompt="Do the chore.") as env:
        return await agent_for(server).run(env, **options)


def press(form, name):
    return {"type": "click", "button": "left", "at": At(*form.centre(name))}


def logged():
    return [(entry.summary, entry.outcome) for entry in reversed(ActionLog().entries())]


def filling_in(kind, form):
    tick = At(form.box("subscribe").left + 8, form.centre("subscribe").y)  # the rest of its row is empty
    if kind is Anthropic:
        return [
            [{"action": "screenshot"}],
            [click(form, "name"), {"action": "type", "text": "Ada"}, {"action": "key", "text": "Tab"}],
            [{"action": "type", "text": "ada@example.com"}],
            [{"action": "left_click", "coordinate": tick}],
            [click(form, "save"), {"action": "zoom", "region": [0, 0, 400, 300]}],
        ]
    if kind is Responses:
        return [
            [call({"type": "screenshot"})],
            [
                call(press(form, "name"), {"type": "type", "text": "Ada"}),
                call({"type": "keypress", "keys": ["TAB"]}),
            ],
            [call({"type": "type", "text": "ada@example.com"})],
            [call({"type": "click", "button": "left", "at": tick})],
            [call(press(form, "save"))],
        ]
    return [
        [describe("the Name field", "type", text="Ada")],
        [{"action": "keypress", "keys": ["tab"]}],
        [{"action": "type", "text": "ada@example.com"}],
        [describe("Subscribe")],
        [describe("the Save button")],
    ]


@pytest.mark.parametrize("kind", MODELS)
async def test_each_agent_finishes_a_task(kind, form):
    env = Environment("desk")

    @env.scenario()
    async def add_customer():
        answer = yield "Add Ada and subscribe her."
        await form.until("click", "save")
        filled = [form.value(name) for name in ("name", "email", "subscribe")]
        yield answer == "Saved." and filled == ["Ada", "ada@example.com", True]

    with kind(*filling_in(kind, form), "Saved.") as server:
        async with pointsay.eval(env("add_customer")) as ctx:
            trace = await agent_for(server).run(ctx)
    assert (trace.content, trace.done, trace.isError, trace.reward, ctx.reward) == (
        "Saved.",
        True,
        False,
        1,
        1,
    )
    assert form.clicks == ["subscribe", "save"]
    assert (trace.info["turns"], trace.info["tokens_in"]) == (6, 5400)
    assert [outcome for _, outcome in logged()] == ["done"] * trace.info["steps"]
    assert trace.info["steps"] >= 5 and trace.messages


async def test_mistakes_go_back_to_the_model_and_into_the_log(form):
    turns = [
        [describe("Export")],
        [describe("Delete")],
        [{"action": "fly"}],
        [describe("Cancel")],
        "Gave up.",
    ]
    with Chat(*turns) as server:
        trace = await run(server)
    absent, ambiguous, unknown, done = server.results()
    assert "not on the screen" in absent and "2 things fit" in ambiguous and "Not a valid call" in unknown
    assert (done, trace.done, form.clicks) == ("Done.", True, ["cancel"])
    assert [outcome for _, outcome in logged()] == ["not_found", "ambiguous", "failed", "done"]


async def test_a_target_that_changed_while_the_model_thought_is_not_clicked(form):
    batch = [click(form, "save"), click(form, "cancel")]

    def meanwhile(request):
        form.set_text("save", "Erase everything")
        return batch

    with Anthropic(meanwhile, "Never mind.") as server:
        await run(server)
    changed, rest = (result["content"][0]["text"] for result in server.results())
    assert "the screen changed" in changed and rest == NOT_EXECUTED
    assert (form.events, [outcome for _, outcome in logged()]) == ([], ["failed"])


async def test_keys_for_a_menu_that_has_closed_are_not_sent(form, desk):
    async def approve(proposal):
        if proposal.menu_is_open:
            desk.press("esc")
            await until(lambda: not any(window.popup for window in desk.windows()))
        return True

    form.focus("name")
    with Anthropic([click(form, "file"), {"action": "type", "text": "stray"}], "Lost it.") as server:
        await run(server, approve=approve)
    assert "has closed" in server.results()[1]["content"][0]["text"]
    assert form.value("name") == ""


async def test_a_dropped_connection_repeats_no_action(form):
    faults = [DROP, [click(form, "cancel")], error(500, "down", headers={"x-should-retry": "false"})]
    with Anthropic([click(form, "save")], *faults) as server:
        trace = await run(server)
    assert (trace.isError, trace.done, trace.info["error_type"]) == (True, False, "ServerFault")
    assert server.requests[1].raw == server.requests[2].raw
    assert form.clicks == ["save", "cancel"]
    assert [outcome for _, outcome in logged()] == ["done", "done"]


async def test_running_out_of_steps_and_getting_stuck_are_reported(form, desk):
    desk.run("xdotool", "mousemove", *map(str, form.centre("status")))  # leaving a button would be a change
    with Anthropic([{"action": "screenshot"}]) as server:
        trace = await run(server, max_steps=1)
    assert (trace.info["ending"], trace.isError, trace.done) == ("out_of_steps", True, False)
    with Anthropic([click(form, "status")]) as server:
        trace = await run(server, max_steps=-1)
    assert (trace.info["ending"], trace.isError) == ("stuck", True)
    assert len(form.seen("down", "status")) == 3
    assert HINT in json.dumps(server.results())


async def test_the_same_step_is_no_fault_while_it_changes_something(form, desk):
    form.focus("name")
    with Anthropic(
        *[[{"action": "key", "text": "o"}]] * 4, [{"action": "left_mouse_down"}], "Done."
    ) as server:
        assert (await run(server)).done
    assert form.value("name") == "oooo"
    assert not desk.held(), "a task lets go of the button that it left down"


async def test_a_safety_check_reaches_the_person_before_anything_is_done(form):
    check = {"id": "sc_1", "code": "sensitive_domain", "message": "This is a bank."}
    flagged, asked = [call(press(form, "save"), checks=[check])], []

    def approve(proposal):
        asked.append((proposal.words, proposal.warning, form.clicks))
        return len(asked) > 1

    with Responses(flagged) as server:
        assert (await run(server)).info["error_type"] == "NeedsApproval"
    with Responses(flagged, flagged, "Done.") as server:
        assert (await run(server, approve=approve)).done
    assert all('"Save"' in words and "a bank" in warning and not clicks for words, warning, clicks in asked)
    _, after_refusal, after_consent = (request.body for request in server.requests)
    assert "previous_response_id" not in after_refusal and "skipped" in json.dumps(after_refusal["input"])
    assert after_consent["input"][0]["acknowledged_safety_checks"] == [check]
    assert (form.clicks, logged()) == (["save"], [('Click "Save"', "skipped"), ('Clicked "Save"', "done")])


async def test_a_password_reaches_no_log_entry(form):
    turn = [click(form, "password"), {"action": "type", "text": "hunter22"}]
    with Anthropic(turn, [click(form, "save")], "Done.", reason="The password is hunter22.") as server:
        await run(server)
    assert form.value("password") == "hunter22"
    assert "hunter22" not in json.dumps([entry_json(entry) for entry in ActionLog().entries()])


async def test_the_stop_key_cancels_a_request(form, desk):
    with Responses(HANG) as server:
        running = asyncio.ensure_future(run(server))
        await until(lambda: server.requests)
        desk.press("ctrl+shift+f12")
        assert (await running).info["ending"] == "stopped"
        await until(server.hung_up.is_set)


async def test_a_planner_that_cannot_see_gets_a_list_of_elements(form):
    form.set_text("name", "Grace")
    with Chat(error(400, "This model does not support image input"), [describe("Save")], "Done.") as server:
        assert (await run(server)).done
    assert b"image_url" not in server.requests[-1].raw
    assert '"Save"' in server.requests[1].text and "Grace" in server.requests[1].text
    assert form.clicks == ["save"]


async def test_a_planner_that_takes_no_tools_finishes_a_task(form):
    calls = [describe("the Name field", "type", text="Ada"), describe("the Save button")]
    written = [json.dumps({"name": "computer", "arguments": each}) for each in calls]
    with Chat(error(400, "qwen2.5vl:7b does not support tools"), *written, '{"answer": "Saved."}') as server:
        trace = await run(server)
    assert (trace.done, trace.content, form.value("name"), form.clicks) == (True, "Saved.", "Ada", ["save"])


async def test_the_planner_keeps_the_offline_answer_when_the_vision_model_fails(form, monkeypatch):
    with (
        ModelServer(error(401, "no")) as eyes,
        Chat([describe("a lighthouse")], [describe("Save")], "Done.") as server,
    ):
        monkeypatch.setenv("POINTSAY_API_BASE", eyes.url)
        monkeypatch.setenv("POINTSAY_MODEL", "eyes")
        assert (await run(server)).done
    assert "needs a key" in server.results()[0] and form.clicks == ["save"]


async def test_a_grounder_config_finds_the_planners_points(form):
    x, y = form.centre("cancel")
    with (
        ModelServer(f"({x * 999 // 1920}, {y * 999 // 1080})") as pointer,
        Chat([describe("the way out")], "Done.") as server,
    ):
        config = GrounderConfig(api_base=pointer.url, model="pointer", output_format="norm_0_999")
        agent = GroundedOpenAIChatAgent.create(grounder_config=config, api_key=KEY, base_url=server.url)
        async with Environment("desk", prompt="Leave.") as env:
            assert (await agent.run(env)).done
    assert "the way out" in pointer.requests[0].text
    assert form.clicks == ["cancel"]


@pytest.mark.parametrize("kind", MODELS)
async def test_the_environments_own_tools_are_offered(kind, form):
    env = Environment("desk", prompt="Add.")

    @env.tool()
    def add(a: int, b: int):
        """Add two numbers."""
        return a + b

    numbers = {"a": 1200, "b": 34}
    turn = {"type": "function_call", "name": "add", "arguments": json.dumps(numbers)}
    with kind([turn if kind is Responses else {"tool": "add", "input": numbers}], "Done.") as server:
        async with env:
            assert (await agent_for(server).run(env)).done
    assert b"Add two numbers." in server.requests[0].raw and b'"1234"' in server.requests[1].raw


async def test_env_run_tells_a_subclass_of_its_mistake(form):
    point = form.centre("save")._asdict()

    class Clumsy(Agent):
        async def fetch_response(self, observation):
            if observation.text == "Save it.":
                return [{"type": "click", "point": {"x": 9999, "y": 0}}], False
            return [{"type": "click", "point": point}, {"type": "response", "text": observation.text}], True

    async with Environment("desk", prompt="Save it.") as env:
        trace = await env.run(Clumsy(adapter=pointsay.Adapter()))
    assert trace.done and "off the screen" in trace.content
    assert form.clicks == ["save"]
