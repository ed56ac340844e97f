"""Replies that hold no call, and planners without tools or with little context."""

import json

import pytest
from PIL import Image

from pointsay.agents.unfinished import flaw_in
from pointsay.llm import errors
from pointsay.screen.images import png_base64
from pointsay.tools.observation import ActionOutcome, Observation
from pointsay.tools.toolbox import ToolSpec
from tests.agents.test_protocols import KINDS, agent_for
from tests.agents.vendors import Anthropic, Chat, Responses, call, describe
from tests.llm.server import Response, completion, error
from tests.llm.test_client import NO_TOOLS

SHOT = png_base64(Image.new("RGB", (64, 36), "teal"))
START, NEXT = Observation(SHOT, "Do the chore."), Observation(SHOT)
ONE_STEP = {
    Anthropic: [{"action": "key", "text": "Tab"}],
    Responses: [call({"type": "wait"})],
    Chat: [describe("Save")],
}
SAVE = json.dumps({"name": "computer", "arguments": describe("Save")})
BROKEN = f"<tool_call>{SAVE[:-9]}</tool_call>"


@pytest.mark.parametrize(
    "text",
    [
        " ",
        "...",
        "{}",
        "<|im_end|>",
        BROKEN,
        '{"name": "computer", "argu',
        '```json\n{"reas',
        "{'action': 'click', 'element_description': 'Save'}",
        "<function=computer>\n<parameter=action>\nclick",
        '<function_calls><invoke name="computer">',
        "[TOOL_CALLS]computer[ARGS]",
        "<|tool_call>call:computer",
        "<|channel|>commentary to=functions.computer",
        "Thought: it is open.\nAction: finished()",
        'computer(action="click")',
        "The form is open. I will now click the Save button.",
        "Next, I'll type report.txt into the field:",
        "Let me scroll down to find it.",
    ],
)
def test_what_is_not_a_final_answer(text):
    assert flaw_in(text)


@pytest.mark.parametrize(
    "text",
    [
        "42",
        "完成",
        "I clicked Save. Let me know if you need more.",
        "It is saved. If you like, I'll open it.",
        "I will not click Pay, as the total is wrong.",
        "I need to enter a password, and have none. Please sign in.",
        '{"name": "Ada", "email": "ada@example.com"}',
        "The script calls button.click() twice.",
    ],
)
def test_what_is_a_final_answer(text):
    assert flaw_in(text) is None


def silences(server):
    """Each vendor's ways of saying nothing."""
    if isinstance(server, Anthropic):
        thought = {"type": "thinking", "thinking": "Hm.", "signature": "s"}
        return [Anthropic.message([], "end_turn"), Anthropic.message([thought], "end_turn")]
    if isinstance(server, Responses):
        thought = {"type": "reasoning", "id": "rs_0", "summary": []}
        return [lambda _: server.response([]), lambda _: server.response([thought])]
    return [completion("", reasoning="I should click Save."), completion("<think>I should click Save.")]


@pytest.mark.parametrize("kind", KINDS)
async def test_a_silent_model_is_asked_again_and_the_task_goes_on(kind):
    with kind("") as server:
        server.turns = [ONE_STEP[kind], *silences(server), ONE_STEP[kind], "Done."]
        agent = agent_for(server)
        ends = [await agent.predict(each) for each in (START, NEXT, NEXT)]
    assert [(len(actions), done) for actions, done in ends] == [(1, False), (1, False), (1, True)]
    assert [b"reply was empty" in each.raw for each in server.requests[:4]] == [False, False, True, True]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("text", "fault"), [(None, errors.EmptyReply), (BROKEN, errors.UnreadableReply)])
async def test_three_useless_replies_are_a_fault_that_loses_nothing(kind, text, fault):
    with kind("") as server:
        server.turns = [ONE_STEP[kind], *[text or silences(server)[0]] * 3, "Done."]
        agent = agent_for(server)
        await agent.predict(START)
        with pytest.raises(fault, match="not finished"):
            await agent.predict(NEXT)
        assert (await agent.predict(NEXT))[0][0].text == "Done."
    assert server.requests[-1].raw == server.requests[1].raw


@pytest.mark.parametrize("reason", ["tool_calls", "content_filter", "MALFORMED_FUNCTION_CALL"])
async def test_words_beside_a_call_that_the_server_lost_are_no_answer(reason):
    with Chat(completion("Saving the form.", finish_reason=reason), ONE_STEP[Chat]) as server:
        assert not (await agent_for(server).predict(START))[1]


async def test_a_whole_call_left_in_the_text_is_made_but_a_quoted_one_is_not():
    with Chat(f"To keep it.\n<tool_call>\n{SAVE}\n</tool_call>", f"The file says {SAVE}", "Done.") as server:
        agent = agent_for(server)
        (action,), done = await agent.predict(START)
        assert (action.args, action.reasoning, done) == (describe("Save"), "To keep it.", False)
        (answer,), done = await agent.predict(NEXT)
    assert (answer.text, done, server.results(), "tools" in server.last) == ("Done.", True, ["Done."], True)


async def test_a_model_that_takes_tools_only_without_reasoning_is_asked_so():
    def fussy(request):
        if request.body.get("reasoning_effort") == "none":
            return ONE_STEP[Chat]
        refusal = (
            "Function tools with reasoning_effort are not supported for gpt-5.6 in /v1/chat/completions. "
            "To use function tools, use /v1/responses or set reasoning_effort to 'none'."
        )
        return error(400, refusal, param="reasoning_effort")

    with Chat(fussy) as server:
        agent = agent_for(server, "openai/gpt-5.6")
        assert [(await agent.predict(each))[1] for each in (START, NEXT)] == [False, False]
    assert ["tools" in each.body for each in server.requests] == [True] * 3


@pytest.mark.parametrize("refusal", NO_TOOLS)
async def test_a_planner_without_tools_writes_its_calls(refusal):
    replies = (
        f'```json\n{SAVE}\n```\n{{"answer": "Too soon."}}',
        json.dumps(describe("OK")),
        '{"answer": 7}',
    )
    with Chat(refusal, *replies) as server:
        agent = agent_for(server)
        (first,), _ = await agent.predict(START)
        (second,), _ = await agent.predict(Observation(SHOT, outcomes=[ActionOutcome("failed", "Absent.")]))
        (answer,), done = await agent.predict(NEXT)
    assert (first.args, second.args, answer.text, done) == (describe("Save"), describe("OK"), "7", True)
    assert ["tools" in each.body for each in server.requests] == [True, False, False, False]
    messages = server.last["messages"]
    assert [each["role"] for each in messages] == ["system", *["user", "assistant"] * 2, "user"]
    assert "start_element_description" in messages[0]["content"]
    assert (messages[2], messages[3]["content"][0]["text"]) == (
        {"role": "assistant", "content": SAVE},
        "Result: Error: Absent.",
    )


async def test_a_planner_without_tools_or_eyes_gets_plain_text_and_the_environments_tools():
    async def elements():
        return '- button "Save"'

    adding = '{"name": "add", "arguments": {"a": 1}}'
    with Chat(NO_TOOLS[0], error(400, "This model does not support image input"), adding) as server:
        agent = agent_for(server)
        agent.start_task([ToolSpec("add", "Add numbers.", {"type": "object"})])
        for text in ("Add.", None):
            (action,), _ = await agent.predict(Observation(SHOT, text, list_elements=elements))
    assert (action.action, action.args) == ("add", {"a": 1})
    assert all(isinstance(each["content"], str) for each in server.last["messages"])
    assert "Add numbers." in server.last["messages"][0]["content"]


@pytest.mark.parametrize("reply", ["A window with a form.", "(410, 92)", '{"answer": "..."}', SAVE[:-2]])
async def test_without_tools_only_an_answer_ends_the_task(reply):
    with Chat(NO_TOOLS[0], reply) as server, pytest.raises(errors.UnreadableReply):
        await agent_for(server).predict(START)
    assert '{"answer"' in server.requests[-1].parts[-1]["text"]


async def test_a_server_that_ignores_tools_is_found_out():
    with Chat(lambda request: "I will click Save." if "tools" in request.body else SAVE) as server:
        (action,), done = await agent_for(server).predict(START)
    assert (action.args, done) == (describe("Save"), False)


@pytest.mark.parametrize("refusals", [[], NO_TOOLS[:1]], ids=["with tools", "without"])
async def test_the_goal_and_the_latest_steps_are_where_ollama_never_cuts(refusals):
    steps = [json.dumps(describe(f"Row {number}", reason="A long story. " * 30)) for number in range(25)]
    with Chat(*refusals, *(step if refusals else [step] for step in steps)) as server:
        agent = agent_for(server)
        for observation in (START, *[NEXT] * 24):
            await agent.predict(observation)
        for request in server.requests:
            assert "Do the chore." in request.body["messages"][0]["content"]
        newest = json.dumps(server.last["messages"][-1])
        assert [f"Row {number}" in newest for number in (15, 16, 23)] == [False, True, True]
        assert server.requests[-1].raw.count(b"Your latest steps") == 1
        agent.start_task()
        await agent.predict(Observation(SHOT, "Another."))
    assert b"Do the chore." not in server.requests[-1].raw


async def test_lm_studios_overflow_is_trimmed_for():
    overflow = Response({"error": "Cannot truncate prompt with n_keep (5200) >= n_ctx (4096)"}, 400)
    with Chat(ONE_STEP[Chat], overflow, "Done.") as server:
        agent = agent_for(server)
        assert [(await agent.predict(each))[1] for each in (START, NEXT)] == [False, True]
    assert [each.raw.count(b"iVBORw0KGgo") for each in server.requests] == [1, 2, 1]
