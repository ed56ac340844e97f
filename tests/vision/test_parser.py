import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pointsay.grounding.vision.reply_parser import is_whole_answer, parse_reply

SHAPES = [
    "(410, 92)",
    "( 410 , 92 )",
    "[410, 92]",
    "[[410,92]]",
    "410, 92",
    "(410.0px, 92.0px)",
    "（410，92）",
    "Click(410, 92)",
    "click(410, 92, button='left')",
    "x=410, y=92",
    "**X:** 410\n**Y:** 92",
    '{"x": 410, "y": 92}',
    '{"y": 92, "x": 410}',
    '{"x": "410", "y": "92"}',
    "{'x': 410, 'y': 92}",
    '{"x": [410, 92]}',
    '{"found": true, "x": 410, "y": 92, "note": "the 2 others (1, 2) are not visible"}',
    '{"points": [{"x": 410, "y": 92}]}',
    '{"x_min": 400, "y_min": 82, "x_max": 420, "y_max": 102}',
    '{"x1": 400, "y1": 82, "x2": 420, "y2": 102}',
    '{"x": 400, "y": 82, "width": 20, "height": 20}',
    '{"box_2d": [400, 82, 420, 102], "label": "Page (3, 4)"}',
    '```json\n[\n  {"bbox_2d": [400, 82, 420, 102], "label": "cell [7, 8]"}\n]\n```',
    '{"point_2d": [\n  410,\n  92\n]}',
    '{"point": "(410, 92)"}',
    '{"action": "click(410, 92)"}',
    '{"arguments": "{\\"coordinate\\": [410, 92]}"}',
    '<tool_call>\n{"name": "computer_use", "arguments": {"coordinate": [410, 92]}}\n</tool_call>',
    '<tool_call>\n{"name": "left_click", "arguments": [410, 92]}}\n</tool_call>',
    '{"action": "click", "coordinate": [410, 92) }}',
    '{"action": "click", "coordinate": 410, 92]}',
    "(400,82),(420,102)",
    "[[400, 82], [420, 102]]",
    "<|object_ref_start|>tab (1,2)<|object_ref_end|><|box_start|>(400,82),(420,102)<|box_end|> or (5,6)",
    "<ref>Save</ref><box>[[400, 82, 420, 102]]</box>",
    "Thought: I can't see it at (5, 5), so the toolbar.\nAction: click(start_box='(410,92)')",
    "click(start_box='<|box_start|>(410,92)<|box_end|>')",
    "Action: click(point='<point>410 92</point>')",
    "Action: click(start_box='<bbox>400 82 420 102</bbox>')",
    "It is here: <|begin_of_box|>[[400,82,420,102]]<|end_of_box|>.",
    "<|begin_of_box|>400,82,420,102<|end_of_box|>",
    '<point x="410" y="92" alt="row (1, 2)">row (1, 2)</point>',
    "I will open it.\npyautogui.click(x=410, y=92)\npyautogui.click(x=7, y=8)",
    "pyautogui.scroll(-5)\npyautogui.moveTo(410, 92)",
    'The "Inbox (12, 3)" link\'s centre is at (410, 92).',
    'It is at (410, 92), on the "Inbox (12, 3)" link.',
    'The button under "Page not found" is at (410, 92).',
    "It is at (410, 92) in a picture of size (1920, 1080).",
    "(1, 2)\n(410, 92)",
    "It spans (400, 82) to (420, 102).",
    "It is at (410, 92), on a scale of [0, 1000].",
    "The red (255, 0, 0) button is at (410, 92); its colour is (255, 0, 0).",
    "Perhaps (1, 2)? No, that is the logo. It is at (410, 92).",
    "<think>Maybe (1, 2). It is not visible there.</think>(410, 92)",
    "(410, 92)<think>Or (1, 2).</think>",
    "<thought>Near (1, 2).</thought>[410, 92]",
    '<grounding_think>Not (1, 2).</grounding_think>\n<answer>\n{"coordinate":[410,92]}\n</answer>',
    'It spans x=1, y=2 to x=3, y=4.</think>{"x": 410, "y": 92}',
    'If it is not there I say {"found":false}. It is at x ≈ 1, y ≈ 2.{"x": 410, "y": 92}',
    "At first I could not find it. Final answer: (410, 92)",
]


@pytest.mark.parametrize("reply", SHAPES)
def test_every_shape_gives_its_point(reply):
    assert [point[:2] for point in parse_reply(reply).points] == [(410, 92)]


@pytest.mark.parametrize(
    "reply",
    [
        "Not found (0, 0)",
        "[-1,-1]",
        "[0, 0, 0, 0]",
        '{"found": false}',
        '{"found": false, "x": 10, "y": 20}',
        '{"x": 10, "y": 20, "found": false}',
        '{"x": 0, "y": 0, "error": "not found"}',
        'It could be at (10, 20), but no.{"found":false}',
        '<tool_call>{"arguments": {"action": "terminate", "status": "failure"}}</tool_call>',
        "There are none.",
        "I'm sorry, I can’t help with that.",
        "I can't find it. The nearest thing is at (10, 20).",
        "<think>(10, 20)?</think>It is not visible.",
    ],
)
def test_refusals_are_known_as_such(reply):
    answer = parse_reply(reply)
    assert answer.absent and not answer.points


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "A picture of a cat.",
        "Thought: it is at (10, 20).\nAction: click(start_box='')",
        "Thought: it is at (10, 20).\nAction: hotkey(key='ctrl s')",
        '<tool_call>{"arguments": {"action": "key", "keys": ["F5"]}}</tool_call>',
        "<think>It may be at (10, 20)",
        "(1, 2, 3)",
        "(1, 2, 3, 4, 5)",
        f"({'9' * 400}, 2)",
        pytest.param("<|box_start|>" * 5000, id="endless tokens"),
        pytest.param("((((1" * 50_000, id="endless brackets"),
        pytest.param("x=1 " * 50_000, id="endless fields"),
    ],
)
def test_a_muddle_is_neither_a_point_nor_a_refusal(reply):
    answer = parse_reply(reply)
    assert not answer.absent and not answer.points


@pytest.mark.parametrize(
    "reply",
    [
        '<points x1="10" y1="20" x2="30" y2="40" alt="tabs">tabs</points>',
        '[{"point_2d": [10, 20], "label": "a"}, {"point_2d": [30, 40], "label": "b"}]',
        '{"points": [{"x": 10, "y": 20}, {"x": 30, "y": 40}]}',
    ],
)
def test_several_points_stay_several(reply):
    assert [point[:2] for point in parse_reply(reply).points] == [(10, 20), (30, 40)]


@pytest.mark.parametrize(
    ("pattern", "reply"),
    [
        (r"@(\d+)/(\d+)", "<think>@1/2</think>@410/92 beside (5, 6)"),
        (r"row (?P<y>\d+) column (?P<x>\d+)", "row 92 column 410"),
        (r"(\d+);(\d+);(\d+);(\d+)", "400;82;420;102"),
        (r"@(\w+)/(\w+)", "@a/b [410, 92]"),
    ],
)
def test_the_callers_pattern_comes_first(pattern, reply):
    assert parse_reply(reply, re.compile(pattern)).points[0][:2] == (410, 92)


def test_a_cut_off_reply_counts_only_if_it_had_answered():
    assert is_whole_answer("(410, 92) which is where the")
    assert is_whole_answer("The box is <|box_start|>(1,2),(3,4)<|box_end|> and")
    assert not is_whole_answer("Its left edge is at (410, 92), so the centre")
    assert not is_whole_answer("(410, 9")


PIECES = [
    *"()[]{},.-\"' \n",
    "x=",
    "y:",
    "12",
    "0.5",
    "<think>",
    "</think>",
    "<|box_end|>",
    "<points ",
    "Action:",
]


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=25).map("".join))
def test_any_text_is_read_without_a_crash(reply):
    answer = parse_reply(reply)
    assert not (answer.absent and answer.points)


@pytest.mark.parametrize(
    ("coords", "points"),
    [
        ("1 1 045 320", [(45, 320)]),
        ("1 1 499 555 2 610 120", [(499, 555), (610, 120)]),
        ("1 1 452 321;1 2 485 350", [(452, 321), (485, 350)]),
        ("1 512 430", [(512, 430)]),
        ("1", []),
    ],
)
def test_molmo2_numbers_its_pictures_and_points(coords, points):
    parsed = parse_reply(f'<points coords="{coords}">the cell (3, 4)</points>')
    assert [point[:2] for point in parsed.points] == points
