import base64
import io
import math
import subprocess
import sys

import pytest

from pointsay.errors import BadInput
from pointsay.grounding.vision import Grounder, GrounderConfig
from pointsay.grounding.vision.calibration import Calibration, load_calibration, save_calibration
from pointsay.grounding.vision.dialects import DIALECTS, dialect_for
from pointsay.grounding.vision.spaces import PIXELS, THOUSAND
from pointsay.llm import errors
from pointsay.screen.images import png_base64
from pointsay.settings.models import PRESETS
from tests.llm.server import ModelServer, completion, error, tool_call
from tests.vision.pointer import picture_with_target, pointer, shrunk_to

TARGET = (1100, 230)
SCREEN = png_base64(picture_with_target((1366, 900), TARGET))


async def predict(server, image=SCREEN, *, model="test-model", max_retries=3, **config):
    grounder = Grounder(config=GrounderConfig(api_base=server.url, model=model, **config))
    return await grounder.predict_click(image_b64=image, instruction="the {red} one", max_retries=max_retries)


def squared(image):
    square = picture_with_target((max(image.size),) * 2, (-99, -99))
    square.paste(image, ((square.width - image.width) // 2, (square.height - image.height) // 2))
    return square


QWEN = shrunk_to(grid=28)
BOX_TOKENS = "<|box_start|>({x},{y}),({x},{y})<|box_end|>"
TOOL = '<tool_call>{{"name": "computer_use", "arguments": {{"coordinate": [{x}, {y}]}}}}</tool_call>'
JSON = '{{"x": {x}, "y": {y}}}'
CALL = "pyautogui.click(x={x}, y={y})"
TARS = "Action: click(start_box='({x},{y})')"
FAMILIES = {
    "gpt-4o": pointer(form="It is at ({x}, {y}).", prepare=shrunk_to(long=2048, short=768)),
    "openai/gpt-5.4": pointer(form=JSON),
    "claude-haiku-4-5": pointer(form=JSON, prepare=shrunk_to(area=1568 * 28 * 28)),
    "anthropic/claude-opus-4.7": pointer(form=JSON),
    "gemini-2.5-pro": pointer("0-1000", form='[{{"box_2d": [{y}, {x}, {y}, {x}]}}]'),
    "gemini-2.5-flash": pointer("0-1000", form=JSON),
    "gemini-2.5-computer-use-preview": pointer("0-1000"),
    "Qwen/Qwen2-VL-7B-Instruct": pointer("0-1000", form=BOX_TOKENS),
    "qwen2.5vl:7b": pointer(form=TOOL, prepare=QWEN),
    "qwen/qwen-2.5-vl-7b-instruct": pointer(form=TOOL, prepare=QWEN),
    "Qwen3.5-9B": pointer("0-1000", form=TOOL),
    "UI-TARS-7B-DPO": pointer("0-1000", form=TARS),
    "bytedance/ui-tars-1.5-7b": pointer(form=TARS, prepare=QWEN),
    "doubao-1-5-ui-tars-250428": pointer("0-1000", form="<bbox>{x} {y} {x} {y}</bbox>"),
    "doubao-seed-1.6-vision": pointer("0-1000", form='{{"bbox": [{x}, {y}, {x}, {y}]}}'),
    "GTA1-7B": pointer(prepare=QWEN),
    "Hcompany/Holo1.5-7B": pointer(form="Click({x}, {y})", prepare=shrunk_to(area=1_003_520, grid=28)),
    "Holo2-4B": pointer("0-1000", form=JSON),
    "OS-Atlas-Base-4B": pointer("0-1000", form="[[{x},{y}]]"),
    "UGround-V1-7B": pointer("0-1000"),
    "Jedi-7B-1080p": pointer(form=TOOL, prepare=QWEN),
    "MAI-UI-8B": pointer("0-1000", form='<answer>{{"coordinate":[{x},{y}]}}</answer>'),
    "GUI-Owl-7B": pointer(form=TOOL, prepare=QWEN),
    "GUI-Owl-1.5-8B": pointer("0-1000", form=TOOL),
    "OpenCUA-32B": pointer(form=CALL, prepare=QWEN),
    "OpenCUA-Qwen2-7B": pointer("0-1", form=CALL),
    "Aguvis-7B-720P": pointer("0-1", form=CALL),
    "UI-Venus-Ground-7B": pointer(form="[{x},{y},{x},{y}]", prepare=QWEN),
    "UI-Venus-1.5-8B": pointer("0-1000", form="[{x},{y}]"),
    "inclusionAI/UI-Venus-2-9B": pointer("0-1000", form="[{x},{y}]"),
    "microsoft/Fara-7B": pointer(form=TOOL, prepare=QWEN),
    "microsoft/Fara1.5-9B": pointer("0-1000", form=TOOL),
    "gemma4:e4b": pointer("0-1000", form='```json\n[{{"box_2d": [{y}, {x}, {y}, {x}], "label": "it"}}]\n```'),
    "google/gemma-4-31B-it": pointer("0-1000", form='[{{"box_2d": [{y}, {x}, {y}, {x}]}}]'),
    "allenai/Molmo2-8B": pointer("0-1000", form='<points coords="1 1 {x:03} {y:03}">it</points>'),
    "glm-4.5v": pointer("0-1000", form="<|begin_of_box|>[{x},{y},{x},{y}]<|end_of_box|>"),
    "kimi-k2.6": pointer("0-1", form=JSON),
    "Molmo-7B-D": pointer("percent", form='<point x="{x}" y="{y}" alt="it">it</point>'),
    "moondream": pointer("0-1", form='{{"points": [{{"x": {x}, "y": {y}}}]}}'),
    "llava:13b": pointer("0-1", form="[{x}, {y}, {x}, {y}]", prepare=squared),
    "never-heard-of-it": pointer(),
}


@pytest.mark.parametrize("model", FAMILIES)
async def test_the_name_is_enough_to_hit_the_target_in_one_request(model):
    with ModelServer(FAMILIES[model]) as server:
        point = await predict(server, model=model)
    assert math.dist(point, TARGET) <= 2
    [request] = server.requests
    assert "the {red} one" in request.text
    assert request.image_url.startswith(f"data:image/{request.image.format.lower()};base64,")


def test_every_dialect_has_a_sample():
    assert {dialect_for(model).family for model in FAMILIES} >= {each.family for each in DIALECTS}


def test_a_size_in_a_name_is_not_taken_for_a_version():
    names = ("medgemma-4b-it", "gemma-7b", "gemma3:4b", "Molmo-72B", "UI-Venus-72B", "fara-7b")
    assert [dialect_for(name).family for name in names] == [
        *["unknown"] * 3,
        "Molmo",
        "UI-Venus 1.0",
        "Fara-7B",
    ]


@pytest.mark.parametrize("model", ["GUI-Owl-1.5-8B", "Fara1.5-9B"])
async def test_a_model_trained_on_a_square_screen_is_not_told_the_pixels(model):
    with ModelServer("(1, 2)") as server:
        await predict(server, model=model)
        await predict(server, model=model, output_format="pixels")
    own, overruled = (request.text for request in server.requests)
    assert "1000x1000" in own and "pixels" not in own
    assert "1376x896 pixels" in overruled and "1000x1000" not in overruled


async def test_thinking_is_turned_off_where_the_server_can_be_told():
    with ModelServer(error(400, "Unknown parameter: 'chat_template_kwargs'."), "[1,2]") as server:
        assert await predict(server, model="UI-Venus-2-9B")
    told = [request.body.get("chat_template_kwargs") for request in server.requests]
    assert told == [{"enable_thinking": False}, None]


async def test_the_suggested_ollama_model_does_not_think_and_the_plain_tag_has_room_to():
    suggested = next(preset.suggested[0] for preset in PRESETS if preset.name == "Ollama")
    with ModelServer("(1, 2)") as server:
        for model in (suggested, "qwen3-vl:8b", "qwen3-vl"):
            await predict(server, model=model)
    assert suggested.endswith("-instruct")
    assert [request.body["max_tokens"] for request in server.requests] == [1024, 4096, 4096]


@pytest.mark.parametrize(
    ("model", "space", "reply"),
    [
        ("gemma4:e4b", THOUSAND, pointer("0-1000")),  # asked as an unknown model, it put x first
        ("GUI-Owl-1.5-8B", PIXELS, pointer(form=TOOL)),
        ("Molmo2-8B", None, FAMILIES["allenai/Molmo2-8B"]),
    ],
)
async def test_a_calibration_from_before_a_dialect_keeps_its_prompt_unless_it_failed(model, space, reply):
    with ModelServer(reply) as server:
        save_calibration(Calibration(server.url, model, space, error=1))
        assert math.dist(await predict(server, model=model), TARGET) <= 2
        assert (
            bool(load_calibration(server.url, model)) == ("pixels." in server.requests[0].text) == bool(space)
        )


async def test_the_request_is_prompt_and_size_then_picture_and_description():
    with ModelServer("(1, 2)") as server:
        await predict(server, system_prompt="Point.")
        await predict(server, model="gpt-5.4")
        await predict(server, model="qwen3-vl-8b-thinking")
    plain, newest, thinking = (request.body for request in server.requests)
    assert plain["messages"][0] == {"role": "system", "content": "Point.\nThe screenshot is 1366x900 pixels."}
    assert [part["type"] for part in plain["messages"][1]["content"]] == ["image_url", "text"]
    assert plain["temperature"] == 0
    assert newest["messages"][1]["content"][0]["image_url"]["detail"] == "original"
    assert thinking["max_tokens"] > plain["max_tokens"] > 50


@pytest.mark.parametrize(
    ("output_format", "space", "asks"),
    [
        ("pixels", "pixels", "whole pixels"),
        ("norm_0_1", "0-1", "0 to 1,"),
        ("norm_0_999", "0-1000", "0 to 999"),
    ],
)
async def test_the_callers_format_beats_the_name_and_sets_the_prompt(output_format, space, asks):
    with ModelServer(pointer(space)) as server:
        point = await predict(server, model="gemini-2.5-pro", output_format=output_format)
    assert math.dist(point, TARGET) <= 2
    assert asks in server.requests[0].text


async def test_the_callers_pattern_and_limits_are_used():
    with ModelServer(pointer(form="(1, 2) @{x}/{y} (3, 4)")) as server:
        point = await predict(server, parser_regex=r"@(\d+)/(\d+)", resize={"max_pixels": 500_000})
    assert math.dist(point, TARGET) <= 2
    assert server.requests[0].image.size == (868, 560)


async def test_with_resizing_off_the_servers_own_grid_is_allowed_for():
    with ModelServer(pointer(prepare=QWEN)) as server:
        point = await predict(server, model="qwen2.5-vl", resize={"enabled": False})
    assert math.dist(point, TARGET) <= 1
    assert server.requests[0].image.size == (1366, 900)


@pytest.mark.parametrize(("kind", "sent_as"), [("JPEG", "jpeg"), ("PNG", "png"), ("BMP", "jpeg")])
async def test_a_data_url_is_taken_and_its_true_type_is_sent(kind, sent_as):
    buffer = io.BytesIO()
    picture_with_target((400, 300), (90, 200)).save(buffer, kind)
    with ModelServer(pointer()) as server:
        point = await predict(server, "data:image/png;base64," + base64.b64encode(buffer.getvalue()).decode())
    assert math.dist(point, (90, 200)) <= 1
    assert server.requests[0].image_url.startswith(f"data:image/{sent_as};")


@pytest.mark.parametrize(
    ("replies", "point", "requests"),
    [
        (["Not found (0, 0)"], None, 1),
        (["(5000, 9000)"], None, 3),
        (["A red square.", "(7, 8)"], (7, 8), 2),
        ([error(503, "Busy"), "Hm.", "Hm."], None, 3),
        ([completion("", reasoning_content="So: (7, 8)")], (7, 8), 1),
        ([completion("(7, 8)", reasoning="(1, 2)")], (7, 8), 1),
        ([tool_call("computer_use", {"coordinate": [7, 8]})], (7, 8), 1),
        ([completion("(7, 8) and on and", finish_reason="length")], (7, 8), 1),
        ([completion("Its corner is (1, 2), so", finish_reason="length"), "(7, 8)"], (7, 8), 2),
    ],
)
async def test_tries_are_spent_only_where_they_may_help(replies, point, requests):
    with ModelServer(*replies) as server:
        assert await predict(server) == point
    assert len(server.requests) == requests


@pytest.mark.parametrize(
    ("reply", "kind"),
    [(error(401, "No"), errors.WrongKey), ("I'm sorry, I can't see images.", errors.NoVision)],
)
async def test_a_fault_is_never_none(reply, kind):
    with ModelServer(reply) as server, pytest.raises(kind):
        await predict(server)
    assert len(server.requests) == 1


async def test_bad_input_is_refused_before_any_request():
    with ModelServer("(1, 2)") as server:
        with pytest.raises(BadInput, match="not a picture"):
            await predict(server, "AAAA")
        with pytest.raises(BadInput, match="empty"):
            await Grounder(GrounderConfig(api_base=server.url, model="m")).predict_click(
                image_b64=SCREEN, instruction=" "
            )
    assert not server.requests


async def test_zoom_recovers_what_a_coarse_model_loses():
    def coarse(request):  # it sees a picture as 100 steps across and down
        x, y = map(float, pointer("percent", form="{x} {y}")(request).split())
        return f"({round(x) / 100}, {round(y) / 100})"

    target = (3013, 1521)
    screen = png_base64(picture_with_target((3840, 2160), target, radius=8))
    with ModelServer(coarse) as server:
        plain = await predict(server, screen, output_format="norm_0_1")
        zoomed = await predict(server, screen, output_format="norm_0_1", zoom=True)
    assert math.dist(zoomed, target) < 8 < math.dist(plain, target)
    assert [request.image.size for request in server.requests[1:]] == [(3840, 2160), (1920, 1080)]


async def test_a_zoom_that_sees_nothing_leaves_the_first_answer():
    with ModelServer("(7, 8)", "Not found") as server:
        assert await predict(server, zoom=True) == (7, 8)


@pytest.mark.parametrize(
    "wrong",
    [
        {"api_base": ""},
        {"api_base": "ftp://a"},
        {"model": " "},
        {"output_format": "inches"},
        {"parser_regex": "("},
        {"parser_regex": r"(\d+)"},
        {"resize": {"factor": 0}},
        {"resize": {"max_pixel": 9}},
        {"resize": {"min_pixels": 10**12, "max_pixels": 10**13}},
    ],
)
def test_a_wrong_config_is_refused_without_showing_the_key(wrong):
    with pytest.raises(ValueError, match=next(iter(wrong))) as caught:
        GrounderConfig(**{"api_base": "http://a.test", "model": "m", "api_key": "sk-private"} | wrong)
    assert "sk-private" not in str(caught.value)


def test_a_config_merges_hides_its_key_and_can_be_copied():
    config = GrounderConfig(api_base="http://a.test", model="m", api_key="sk-private", resize={"factor": 32})
    assert config.resize == {"enabled": True, "min_pixels": 3136, "max_pixels": 4096 * 2160, "factor": 32}
    assert "sk-private" not in f"{config} {config!r}"
    assert GrounderConfig(**config.model_dump()).model_fields_set.isdisjoint({"output_format"})


def test_nothing_heavy_is_imported_until_a_model_is_asked():
    script = (
        "import sys, pointsay.grounding.cascade, pointsay.grounding.vision;"
        "print({'PySide6', 'openai', 'keyring', 'cv2', 'mss'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "set()\n"
