import json
import math
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from pointsay.actions import ClickAction, Point
from pointsay.adapters import Adapter, ClaudeAdapter, OperatorAdapter
from pointsay.screen.images import decode_image, png_base64

VECTORS = [
    json.loads(line)
    for line in Path(__file__).with_name("adapter_vectors.jsonl").read_text(encoding="utf-8").splitlines()
]


def shown_size(adapter, size):
    return decode_image(adapter.rescale(Image.new("RGB", size))).size


@pytest.mark.parametrize("vector", VECTORS, ids=lambda vector: vector["id"])
def test_vector(vector):
    adapter = {"claude": ClaudeAdapter, "operator": OperatorAdapter}[vector["adapter"]]()
    adapter.env_width, adapter.env_height = vector["env_size"]
    adapter.agent_width, adapter.agent_height = vector["agent_size"]
    adapter.adapt_list(vector.get("before", []))
    if "error" in vector["expected"]:
        with pytest.raises(ValueError):
            adapter.adapt(vector["raw"])
    else:
        assert adapter.adapt(vector["raw"]).model_dump(exclude_none=True) == vector["expected"]


def test_rescale_keeps_the_shape_only_shrinks_and_remembers_the_bound():
    adapter = ClaudeAdapter()
    assert shown_size(adapter, (1920, 1080)) == (adapter.agent_width, adapter.agent_height) == (1024, 576)
    assert (adapter.env_width, adapter.env_height) == (1920, 1080)
    assert shown_size(adapter, (640, 480)) == (640, 480)
    assert shown_size(adapter, (1600, 1200)) == (1024, 768)


def test_a_size_set_by_a_subclass_or_caller_is_the_new_bound():
    adapter = Adapter()
    assert shown_size(adapter, (3840, 2160)) == (1920, 1080)
    adapter.agent_width, adapter.agent_height = 800, 800
    assert shown_size(adapter, (1600, 900)) == (800, 450)
    assert shown_size(adapter, (900, 1600)) == (450, 800)


@pytest.mark.parametrize("size", [(3840, 2160), (2160, 3840), (1500, 1500), (5120, 400)])
def test_claude_is_never_shown_more_than_it_takes(size):
    adapter = ClaudeAdapter(4000, 4000)
    adapter.image_limit = (1568, 1568)
    width, height = shown_size(adapter, size)
    assert max(width, height) <= 1568
    assert math.ceil(width / 28) * math.ceil(height / 28) <= 1568
    assert max(width, height) > 1050
    assert width / height == pytest.approx(size[0] / size[1], rel=0.01)


def test_rescale_takes_every_form_of_picture():
    picture = Image.new("RGB", (40, 30), "red")
    text = png_base64(picture)
    for form in (
        picture,
        picture.convert("RGBA"),
        np.asarray(picture),
        text,
        f"data:image/png;base64,{text}",
    ):
        assert decode_image(Adapter().rescale(form)).tobytes() == picture.tobytes()
    assert Adapter().rescale(None) is None


@pytest.mark.parametrize(
    "junk", ["", "not a picture", 5, b"x", [1], np.zeros((2, 2, 7)), Image.new("L", (0, 0))]
)
def test_rescale_refuses_junk(junk):
    with pytest.raises(ValueError):
        Adapter().rescale(junk)


def test_memory_holds_what_the_model_said_and_no_refused_action():
    adapter = Adapter()
    adapter.env_width, adapter.env_height = 3840, 2160
    assert adapter.adapt({"type": "click", "point": {"x": 5, "y": 7}}).point == Point(x=10, y=14)
    with pytest.raises(ValueError, match="off the screen, which is 1920x1080"):
        adapter.adapt({"type": "click", "point": {"x": 1920, "y": 7}})
    assert adapter.memory == [ClickAction(point=Point(x=5, y=7))]


@pytest.mark.parametrize("method", ["convert", "json", "adapt", "adapt_list"])
@pytest.mark.parametrize("junk", [None, "click", {"type": "teleport"}])
def test_invalid_input_is_a_value_error(method, junk):
    with pytest.raises(ValueError):
        getattr(Adapter(), method)(junk)


def test_the_sdks_own_objects_are_read():
    from openai.types.responses.computer_action import Click

    action = OperatorAdapter().convert(Click(type="click", button="wheel", x=3, y=4))
    assert action == ClickAction(button="middle", point=Point(x=3, y=4))


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from("xy"), inner),
    max_leaves=5,
)


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.sampled_from(VECTORS), st.data())
def test_any_damage_to_an_action_gives_an_action_or_a_value_error(vector, data):
    adapter = {"claude": ClaudeAdapter, "operator": OperatorAdapter}[vector["adapter"]]()
    field = data.draw(st.sampled_from(sorted(vector["raw"])))
    try:
        action = adapter.adapt(vector["raw"] | {field: data.draw(VALUES)})
    except ValueError:
        assert adapter.memory == []
    else:
        assert [each.type for each in adapter.memory] == [action.type]


def test_the_sizes_are_on_the_class_and_a_subclass_keeps_its_own():
    assert (Adapter.agent_width, Adapter.agent_height, Adapter.env_width, Adapter.env_height) == (
        1920,
        1080,
    ) * 2
    for base in (Adapter, ClaudeAdapter, OperatorAdapter):

        class Small(base):
            agent_width, agent_height, env_width, env_height = 800, 600, 1600, 1200

        assert Small().postprocess_action({"point": {"x": 10, "y": 20}}) == {"point": {"x": 20, "y": 40}}
        assert shown_size(Small(), (1920, 1080)) == (800, 450)
        assert Small.agent_height == 600
    assert shown_size(ClaudeAdapter(width=640), (1920, 1080)) == (640, 360)


@pytest.mark.parametrize(
    ("adapter", "raw"),
    [
        (Adapter, {"type": "click", "point": {"x": 1, "y": 2}}),
        (ClaudeAdapter, {"action": "left_click", "coordinate": [1, 2]}),
        (OperatorAdapter, {"type": "click", "x": 1, "y": 2}),
    ],
)
def test_arguments_go_by_huds_names_and_by_ours(adapter, raw):
    picture = np.zeros((30, 40, 3), np.uint8)
    assert adapter().convert(data=raw) == adapter().convert(action=raw) == ClickAction(point=Point(x=1, y=2))
    assert adapter().rescale(observation=picture) == adapter().rescale(image=picture) is not None
    with pytest.raises(ValueError):
        adapter().convert(data=None)


def test_the_wheel_is_the_middle_button():
    assert ClickAction(button="wheel").button == "middle"
    assert Adapter().adapt({"type": "mouse_down", "button": "wheel"}).button == "middle"
