"""Each agent against its vendor's protocol, through the real SDK, with no desktop."""

import typing

import anthropic
import openai
import pytest
from PIL import Image

from pointsay.actions import ClickAction, Point
from pointsay.adapters import Adapter, ClaudeAdapter
from pointsay.agents import claude_models, response_chain
from pointsay.agents.base import Agent
from pointsay.agents.claude import MOST_PICTURES, ClaudeAgent
from pointsay.agents.errors import NeedsApproval, OutOfSteps
from pointsay.agents.factory import create_agent
from pointsay.agents.operator import OperatorAgent
from pointsay.agents.planner import GroundedOpenAIChatAgent
from pointsay.llm import errors
from pointsay.screen.geometry import ImagePoint
from pointsay.screen.images import decode_image, png_base64
from pointsay.settings.agents import DEFAULT_MODELS
from pointsay.tools.observation import NOT_EXECUTED, ActionOutcome, Observation
from tests.agents.sdk_types import fault_in
from tests.agents.vendors import KEY, REASON, Anthropic, At, Chat, Responses, call, describe, size_of
from tests.llm.server import Response, error

SHOT = png_base64(Image.new("RGB", (1920, 1080), "teal"))
START, NEXT = Observation(SHOT, "Do the chore."), Observation(SHOT)
CLICK = {"action": "left_click", "coordinate": At(960, 540)}
PRESS = {"type": "click", "button": "left", "at": At(960, 540)}
CHECK = {"id": "sc_1", "code": "malicious_instructions", "message": "The page gives orders."}
TOO_LONG = error(400, "prompt is too long: 210000 tokens > 200000 maximum", code="context_length_exceeded")
KINDS = {Anthropic: "claude-sonnet-5-5", Responses: "gpt-5.5", Chat: "gpt-4o"}
ONE_STEP = {Anthropic: [CLICK], Responses: [call(PRESS)], Chat: [describe("Save")]}


def agent_for(server, model=None, **options):
    return create_agent(model or KINDS[type(server)], **({"api_key": KEY, "base_url": server.url} | options))


def after(*outcomes):
    return Observation(SHOT, outcomes=outcomes)


class Echo(Agent):
    async def fetch_response(self, observation):
        self.seen = observation
        return [{"type": "click", "point": {"x": 10, "y": 20}}], False


async def test_a_subclass_gets_three_stages_and_raw_actions_without_an_adapter():
    plain = Echo()
    assert await plain.predict(START) == ([{"type": "click", "point": {"x": 10, "y": 20}}], False)
    assert plain.seen is START
    adapter = Adapter()
    adapter.agent_width = 960
    scaled = Echo(adapter=adapter)
    assert await scaled.predict(START) == ([ClickAction(point=Point(x=20, y=40))], False)
    assert (decode_image(scaled.seen.screenshot).size, START.screenshot) == ((960, 540), SHOT)
    with pytest.raises(TypeError):
        Agent()


@pytest.mark.parametrize(
    ("model", "kind"),
    [
        *((name, ClaudeAgent) for name in ("claude-opus-5-5", "us.anthropic.claude-sonnet-4-6")),
        *(
            (name, OperatorAgent)
            for name in ("computer-use-preview", "gpt-5.4", "gpt-5.10-mini", "gpt-6-sol")
        ),
        *(
            (name, GroundedOpenAIChatAgent)
            for name in (
                "gpt-4o",
                "gpt-5",
                "gpt-5.4-nano",
                "gpt-35-turbo",
                "qwen3",
                "anthropic/claude-opus-5",
            )
        ),
    ],
)
def test_a_name_picks_its_agent_and_a_missing_key_is_a_value_error(model, kind):
    assert type(create_agent(model, api_key=KEY)) is kind
    with pytest.raises(ValueError, match="_API_KEY"):
        create_agent(model)


def test_the_key_in_the_environment_goes_to_no_other_server(monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    assert ClaudeAgent().client.api_key == KEY
    with pytest.raises(ValueError, match="no API key for localhost:1"):
        ClaudeAgent(base_url="http://localhost:1")


def test_the_default_models_are_listed_by_the_sdks():
    assert DEFAULT_MODELS["claude"] in typing.get_args(typing.get_args(anthropic.types.Model)[0])
    assert {DEFAULT_MODELS["openai"], DEFAULT_MODELS["planner"]} <= set(
        typing.get_args(openai.types.ChatModel)
    )


@pytest.mark.parametrize(
    ("tool", "models"),
    [
        ("computer_toolset_20260801", "opus-4-8 opus-5 sonnet-5 sonnet-5-6 haiku-5-5 fable-5-1"),
        ("computer_20251124", "opus-4-5-20251101 opus-4-7 sonnet-4-6"),
        ("computer_20250124", "haiku-4-5 sonnet-4-5 sonnet-4-20250514 3-7-sonnet-20250219"),
    ],
)
def test_each_claude_gets_a_tool_that_it_takes(tool, models):
    assert {claude_models.tool_version(f"claude-{model}").type for model in models.split()} == {tool}


def test_the_servers_own_check_can_fail():
    kind = anthropic.types.ToolUnionParam
    assert fault_in({"type": "computer_toolset_20260801"}, kind) is None
    assert fault_in({"type": "computer_toolset_20260801", "display_width_px": 1}, kind)
    assert fault_in({"role": "user", "content": [{"type": "tool_result"}]}, anthropic.types.MessageParam)


@pytest.mark.parametrize("model", Anthropic.TOOLS)
async def test_claude_in_each_protocol(model):
    with Anthropic([CLICK, {"action": "screenshot"}], "All done.") as server:
        agent = agent_for(server, model)
        actions, done = await agent.predict(START)
        assert (actions[0].point, actions[0].reasoning, done) == (Point(x=960, y=540), REASON, False)
        (answer,), done = await agent.predict(NEXT)
    assert (answer.type, answer.text, done) == ("response", "All done.", True)
    assert [[block["type"] for block in each["content"]] for each in server.results()] == [
        ["text"],
        ["image"],
    ]
    assert (server.shown, agent.tokens_in, agent.tokens_out) == ((1024, 576), 1800, 24)


@pytest.mark.parametrize("client", [anthropic.Anthropic, anthropic.AsyncAnthropic])
async def test_claude_uses_a_given_client_and_keeps_pictures_within_the_limit(client):
    with Anthropic("Done.") as server:
        client = client(api_key=KEY, base_url=server.url)
        await ClaudeAgent(client, ClaudeAdapter(4000, 4000), "claude-haiku-4-5").predict(START)
    assert server.shown == (1456, 819)


async def test_claude_is_answered_for_every_call_after_a_bad_one():
    with Anthropic([CLICK, {"action": "left_click", "coordinate": [5000, 1]}, CLICK], "Sorry.") as server:
        agent = agent_for(server)
        actions, _ = await agent.predict(START)
        await agent.predict(NEXT)
    good, bad, rest = server.results()
    assert (len(actions), good.get("is_error"), bad["is_error"], rest["is_error"]) == (1, None, True, True)
    assert "off the screen, which is 1024x576" in bad["content"][0]["text"]
    assert rest["content"] == [{"type": "text", "text": NOT_EXECUTED}]


async def test_claude_gets_the_pointer_and_a_zoom_in_its_own_pixels():
    calls = [{"action": "cursor_position"}, {"action": "zoom", "region": [0, 0, 100, 50]}]
    crop = png_base64(Image.new("RGB", (187, 93)))
    with Anthropic(calls, [CLICK]) as server:
        agent = agent_for(server)
        await agent.predict(START)
        outcomes = ActionOutcome("done", pointer=ImagePoint(960, 540)), ActionOutcome("done", image=crop)
        (click,), _ = await agent.predict(after(*outcomes))
    position, zoom = (result["content"][0] for result in server.results())
    assert (position["text"], size_of(zoom["source"]["data"])) == ("X=512,Y=288", (1024, 509))
    assert click.point == Point(x=960, y=540)


async def test_a_zoom_is_scaled_up_in_a_callers_own_loop_too():
    with Anthropic([{"action": "zoom", "region": [0, 0, 50, 100]}], "Done.") as server:
        agent = agent_for(server)
        await agent.predict(START)
        await agent.predict(NEXT)
    assert size_of(server.results()[0]["content"][0]["source"]["data"]) == (288, 576)


async def test_claude_has_room_to_think_and_its_reason_is_asked_for():
    def thoughtful(request):
        if request.body["max_tokens"] < 8000:
            return Anthropic.message([{"type": "thinking", "thinking": "", "signature": "s"}], "max_tokens")
        is_shown = request.body.get("thinking", {}).get("display") == "summarized"
        thoughts = [
            {"type": "thinking", "thinking": words * is_shown} for words in ("Hm, so.", "I press Tab.")
        ]
        tab = {"type": "tool_use", "id": "t", "name": "key", "toolset_name": "computer"}
        return Anthropic.message([*thoughts, tab | {"input": {"text": "Tab"}}], "tool_use")

    with Anthropic(thoughtful) as server:
        (action,), _ = await ClaudeAgent(anthropic.Anthropic(api_key=KEY, base_url=server.url)).predict(START)
        assert (action.reasoning, len(server.requests)) == ("I press Tab.", 1)
        with pytest.raises(errors.CutOffReply, match="not finished"):
            await agent_for(server, max_tokens=100).predict(START)
    assert server.last["max_tokens"] == 100


async def test_claude_does_without_thoughts_where_they_are_refused():
    with Anthropic(error(400, "adaptive thinking is not supported on this model"), "Done.") as server:
        assert (await agent_for(server).predict(START))[1]
    assert ["thinking" in each.body for each in server.requests] == [True, False]


async def test_no_text_of_ours_follows_claudes_tool_results():
    small = png_base64(Image.new("RGB", (1920, 8)))
    with Anthropic([{"action": "key", "text": "Down"}]) as server:
        agent = agent_for(server)
        await agent.predict(Observation(small, "Do the chore."))
        for _ in range(MOST_PICTURES + 1):
            await agent.predict(Observation(small, "No.\nTry another way.", [ActionOutcome("failed", "No.")]))
        later = [block for message in server.last["messages"][2::2] for block in message["content"]]
        assert {block["type"] for block in later} == {"tool_result", "image"}
        assert [block["text"] for block in server.results()[0]["content"]] == ["No.", "Try another way."]
        await agent.predict(Observation(small, "I have changed my mind."))
    assert server.last["messages"][-1]["content"][-1] == {"type": "text", "text": "I have changed my mind."}


async def test_claude_drops_old_pictures_and_the_thinking_that_was_signed_over_them():
    with Anthropic([{"action": "key", "text": "Down"}]) as server:
        agent, small = agent_for(server), png_base64(Image.new("RGB", (1920, 8)))
        for _ in range(MOST_PICTURES + 3):
            await agent.predict(Observation(small))
    counts = [len(server.pictures(request.body)) for request in server.requests]
    assert counts == [*range(1, MOST_PICTURES + 1), 3, 4, 5]


async def test_claude_does_not_act_on_a_call_that_was_cut_off():
    cut = {
        "type": "tool_use",
        "id": "t",
        "name": "type",
        "toolset_name": "computer",
        "input": {"text": "rm -"},
    }
    with Anthropic(Anthropic.message([cut], "max_tokens"), Anthropic.message([], "refusal")) as server:
        server._said["t"] = cut
        agent = agent_for(server)
        assert await agent.predict(START) == ([], False)
        with pytest.raises(errors.RequestRefused):
            await agent.predict(NEXT)
    assert "cut off" in server.results()[0]["content"][0]["text"]


@pytest.mark.parametrize("kind", KINDS)
async def test_an_overflow_is_sent_again_with_less_but_with_the_task(kind):
    with kind(*[ONE_STEP[kind]] * 3, TOO_LONG, "Done.") as server:
        agent = agent_for(server)
        for observation in (START, NEXT, NEXT):
            await agent.predict(observation)
        assert (await agent.predict(NEXT))[1]
    assert server.requests[-1].raw.count(b"iVBORw0KGgo") == 1
    assert b"Do the chore." in server.requests[-1].raw


@pytest.mark.parametrize("kind", KINDS)
async def test_an_overflow_that_nothing_mends_is_reported(kind):
    with kind(*[ONE_STEP[kind]] * 3, TOO_LONG) as server:
        agent = agent_for(server)
        for observation in (START, NEXT, NEXT):
            await agent.predict(observation)
        with pytest.raises(errors.TooLarge):
            await agent.predict(NEXT)


@pytest.mark.parametrize("kind", KINDS)
async def test_faults_are_typed_and_leave_the_conversation_as_it_was(kind):
    faults = {
        errors.UnknownModel: error(404, "The model does not exist"),
        errors.WrongAddress: Response("<html>Welcome</html>"),
    }
    with kind(ONE_STEP[kind], *faults.values(), "Done.") as server:
        with pytest.raises(errors.WrongKey):
            await agent_for(server, api_key="sk-wrong").predict(START)
        agent = agent_for(server)
        with pytest.raises(ValueError, match="empty"):
            await agent.predict(Observation())
        await agent.predict(START)
        for fault in faults:
            with pytest.raises(fault):
                await agent.predict(NEXT)
        assert (await agent.predict(NEXT))[1]
    assert server.requests[-1].raw == server.requests[-3].raw


@pytest.mark.parametrize("kind", KINDS)
async def test_max_iterations_is_enforced(kind):
    with kind(ONE_STEP[kind]) as server:
        agent = agent_for(server, max_iterations=2)
        await agent.predict(START)
        await agent.predict(NEXT)
        with pytest.raises(OutOfSteps, match="max_iterations is 2"):
            await agent.predict(NEXT)


async def test_operator_runs_every_action_of_every_call_and_keeps_its_chain_after_text():
    doubt = "I doubt the task is infeasible"
    with Responses([call(PRESS, {"type": "type", "text": "hi"}), call({"type": "wait"})], doubt) as server:
        agent = agent_for(server)
        actions, done = await agent.predict(START)
        assert ([each.type for each in actions], actions[0].reasoning, done) == (
            ["click", "type", "wait"],
            REASON,
            False,
        )
        (answer,), done = await agent.predict(NEXT)
        assert (answer.type, answer.text, done) == ("response", doubt, True)
        await agent.predict(Observation(text="Go on, then."))
    assert server.last["previous_response_id"] == "resp_2"


async def test_operator_speaks_the_preview_protocol():
    with Responses([call(PRESS)], "Done.") as server:
        agent = OperatorAgent(
            openai.AsyncOpenAI(api_key=KEY, base_url=server.url), "computer-use-preview", "linux"
        )
        assert (await agent.predict(START))[0][0].point == Point(x=960, y=540)
        await agent.predict(NEXT)
    assert server.last["tools"][0]["environment"] == "linux"


async def test_operator_is_told_of_a_bad_action():
    with Responses([call({"type": "teleport"}, PRESS)], "Sorry.") as server:
        agent = agent_for(server)
        assert await agent.predict(START) == ([], False)
        await agent.predict(NEXT)
    told = server.last["input"][-1]["content"][0]["text"]
    assert "no action called 'teleport'" in told and NOT_EXECUTED in told


async def test_a_safety_check_is_never_acknowledged_unasked():
    asked = []
    with Responses([call(PRESS, checks=[CHECK])]) as server:
        for hook in (None, lambda checks: False):
            with pytest.raises(NeedsApproval, match="The page gives orders"):
                await agent_for(server, on_safety_check=hook).predict(START)
        agent = agent_for(server, on_safety_check=lambda checks: not asked.append(checks))
        await agent.predict(START)
        assert asked == [[CHECK]]
        await agent.predict(NEXT)
    assert server.last["input"][0]["acknowledged_safety_checks"] == [CHECK]


async def test_operator_leaves_old_pictures_behind_in_a_new_chain(monkeypatch):
    monkeypatch.setattr(response_chain, "MOST_PICTURES", 3)
    with Responses([call({"type": "type", "text": "again"})]) as server:
        agent = agent_for(server)
        for observation in (START, NEXT, NEXT, NEXT):
            await agent.predict(observation)
    assert ["previous_response_id" in each.body for each in server.requests] == [False, True, True, False]
    story = server.last["input"][0]["content"][0]["text"]
    assert "Do the chore." in story and story.count("again") == 3


@pytest.mark.parametrize(("retains", "store"), [(False, True), (True, False)])
async def test_operator_manages_with_nothing_stored(retains, store, monkeypatch):
    monkeypatch.setattr(response_chain, "MOST_PICTURES_RESENT", 4)
    with Responses(*[[call(PRESS)]] * 2, "Done.", [call(PRESS)], retains=retains) as server:
        agent = agent_for(server, store=store)
        shown = (START, NEXT, NEXT, Observation(SHOT, "Once more."), NEXT, NEXT)
        assert [(await agent.predict(each))[1] for each in shown] == [False, False, True, False, False, False]
    for request in server.requests[2 if store else 0 :]:
        assert request.body["store"] is False and "previous_response_id" not in request.body
        assert b"Do the chore." in request.raw and request.raw.count(b"iVBORw0KGgo") <= 4
    assert any(b"sealed" in request.raw for request in server.requests), "its reasoning goes back to it"


async def test_operator_does_without_summaries_where_they_are_refused():
    refusal = error(400, "Your organization must be verified.", param="reasoning.summary")
    with Responses(refusal, "Done.") as server:
        assert (await agent_for(server).predict(START))[1]
    assert ["reasoning" in each.body for each in server.requests] == [True, False]


async def test_the_planner_sees_one_function_two_pictures_and_its_mistakes():
    with Chat(
        ["{broken"], [{"tool": "shell", "input": {}}], [describe("Save", reason="To keep it.")], "Done."
    ) as server:
        agent = GroundedOpenAIChatAgent.create(api_key=KEY, base_url=server.url)
        assert await agent.predict(START) == await agent.predict(NEXT) == ([], False)
        (action,), _ = await agent.predict(NEXT)
        await agent.predict(after(ActionOutcome("failed", "Not on the screen.")))
    assert (action.action, action.args, action.reasoning) == ("computer", describe("Save"), "To keep it.")
    assert [tool["function"]["name"] for tool in server.last["tools"]] == ["computer"]
    assert (server.last["model"], server.last["parallel_tool_calls"]) == ("gpt-4o-mini", False)
    assert server.requests[-1].raw.count(b"iVBORw0KGgo") == 2
    broken, unknown, missed = server.results()
    assert "not a JSON object" in broken and "no function called 'shell'" in unknown
    assert missed == "Error: Not on the screen."
