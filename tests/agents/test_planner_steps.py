"""The planner's steps that name a result, and what it is told of each."""

import pytest

from pointsay import Environment, GroundedComputerTool, create_agent
from pointsay.errors import BadInput
from pointsay.tools import described
from tests.agents.vendors import KEY, Chat, describe


async def run(server, **options):
    async with Environment("desk", prompt="Do the chore.") as env:
        return await create_agent("gpt-4o", api_key=KEY, base_url=server.url).run(env, **options)


@pytest.mark.parametrize(
    ("action", "target", "text", "sentence"),
    [
        ("choose", "Plan", "Save, then close", 'choose "Save, then close" in Plan'),
        ("untick", "Active", None, "untick Active"),
        ("set", "Volume", 75, 'set Volume to "75"'),
        ("menu", None, "File > Save As", 'File > "Save As"'),
        ("scroll_to", "Total", None, "scroll to Total"),
        ("switch_to", "Mousepad", None, "switch to Mousepad"),
        ("launch", None, "Calculator", "launch Calculator"),
        ("go_to", None, "example.org", "go to example.org"),
        ("close_window", None, "Preferences", "close Preferences"),
        ("wait_until_gone", "Loading", None, "wait until Loading is gone"),
    ],
)
def test_a_call_is_one_step(action, target, text, sentence):
    call = described.Call.read({"action": action, "element_description": target, "text": text})
    assert call.step().sentence() == sentence


@pytest.mark.parametrize("action", sorted(set(described.PLANNER_ACTIONS) - {"read_table"}))
def test_a_call_without_its_fields_says_what_it_needs(action):
    with pytest.raises(BadInput, match=f"{action} needs"):
        described.Call.read({"action": action}).step()


def test_the_grounded_tool_offers_only_what_it_can_do():
    schema = GroundedComputerTool(grounder=None, ctx=None).get_openai_tool_schema()
    assert schema["function"]["parameters"]["properties"]["action"]["enum"] == list(described.ACTIONS)


async def test_it_hears_whether_each_step_was_done_as_said(form):
    form.ask("extend", "form.controls['email'].setMaxLength(3)")
    turns = [
        [describe("the Name field", "type", text="Ada")],
        [describe("the Email field", "type", text="ada@example.com")],
        [describe("the Name field", "read")],
        [describe("Save")],
    ]
    with Chat(*turns, "Over.") as server:
        await run(server)
    typed, cut, read, clicked = server.results()
    assert typed.startswith("Done as said") and cut.startswith("Error") and '"ada"' in cut
    assert (read, clicked) == ("It says: Ada", "Done.")


@pytest.mark.slow
async def test_the_further_steps_are_checked_and_warned_of(form):
    asked = []

    def approve(step):
        asked.append(step.warning)
        return not step.warning

    form.set_text("subscribe", "Newsletter")
    form.set_text("open", "Delete all")
    turns = [
        [describe("Newsletter", "tick")],
        [{"action": "menu", "text": "File > Delete all"}],
        [{"action": "menu", "text": "File > Save As"}],
        [{"action": "switch_to", "text": "Customer form"}],
    ]
    with Chat(*turns, "Over.") as server:
        await run(server, approve=approve)
    ticked, skipped, chosen, switched = server.results()
    assert asked == ["", 'This may delete something ("Delete").', "", ""] and "skipped" in skipped
    assert ticked.startswith("Done as said") and switched.startswith("Done as said") and "Done" in chosen
    assert form.clicks == ["subscribe", "save_as"]
