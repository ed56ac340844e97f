import math
import random
import shutil
from pathlib import Path

import pytest

from pointsay import cli
from pointsay.errors import DamagedFile
from pointsay.grounding.vision import Grounder, GrounderConfig
from pointsay.grounding.vision.calibration import calibrations_path, load_calibration
from pointsay.grounding.vision.calibration_run import calibrate
from pointsay.grounding.vision.fitting import Sample, best_fit
from pointsay.grounding.vision.spaces import PIXELS, THOUSAND, ModelPoint, Space
from pointsay.screen.images import png_base64
from tests.llm.server import ModelServer, error
from tests.vision.pointer import picture_with_target, pointer, shrunk_to

FRESH = [((1920, 1080), (1811, 977)), ((1200, 1600), (173, 1402))]
UHD = ((3840, 2160), (3511, 1903))


async def miss(config, size, target):
    image = png_base64(picture_with_target(size, target))
    point = await Grounder(config).predict_click(image_b64=image, instruction="the red square")
    return math.dist(point, target) if point else math.inf


def too_large_over(pixels):
    def reply(request):
        if math.prod(request.image.size) > pixels:
            return error(400, "The request exceeds the available context size")
        return pointer()(request)

    return reply


@pytest.mark.parametrize(
    ("model", "reply", "says"),
    [
        ("m", pointer(), "in pixels, x first"),
        ("m", pointer("0-1"), "from 0 to 1, x first"),
        ("m", pointer("percent"), "in percent, x first"),
        ("m", pointer("0-1000"), "from 0 to 1000, x first"),
        ("m", pointer("0-1000", form="[{y}, {x}]"), "from 0 to 1000, y first"),
        ("m", pointer(prepare=shrunk_to(long=768)), "at most 76"),
        (
            "m",
            pointer(form="({y}, {x})", prepare=shrunk_to(long=1024)),
            "in pixels, y first. Its server shrinks",
        ),
        ("m", pointer(prepare=shrunk_to(short=768)), "shrinks"),
        ("m", pointer(prepare=shrunk_to(area=1_003_520, grid=28)), "shrinks"),
        ("m", pointer(prepare=lambda image: image.resize((896, 896), 0)), "from 0 to 89"),
        ("gemini-flash", pointer("0-1000"), "from 0 to 1000, x first"),
    ],
    ids=[
        "pixels",
        "0-1",
        "percent",
        "0-1000",
        "y,x",
        "768",
        "1024 y,x",
        "short",
        "area",
        "square",
        "misnamed",
    ],
)
async def test_calibration_recovers_the_way_of_counting(model, reply, says):
    with ModelServer(reply) as server:
        config = GrounderConfig(api_base=server.url, model=model)
        calibration = await calibrate(config)
        assert says in calibration.verdict and "points well" in calibration.verdict
        assert calibration.error <= 3
        asked = len(server.requests)
        assert max([await miss(config, size, target) for size, target in FRESH]) <= 3
        assert len(server.requests) == asked + len(FRESH)


@pytest.mark.parametrize("reply", [pointer(prepare=shrunk_to(long=2048)), too_large_over(3_000_000)])
async def test_a_limit_that_only_large_screens_meet_is_found(reply):
    with ModelServer(reply) as server:
        config = GrounderConfig(api_base=server.url, model="m")
        assert (await calibrate(config)).ceiling.long <= 2048
        assert await miss(config, *UHD) <= 3


async def test_a_calibration_is_for_one_model_and_yields_to_the_callers_format():
    with ModelServer(pointer("0-1000")) as server:
        await calibrate(GrounderConfig(api_base=server.url, model="m"))
        assert await miss(GrounderConfig(api_base=f"{server.url}/", model="m"), *FRESH[0]) <= 3
        for other in ({"model": "n"}, {"api_base": f"{server.origin}/v2"}, {"output_format": "pixels"}):
            config = GrounderConfig(**{"api_base": server.url, "model": "m"} | other)
            assert await miss(config, *FRESH[0]) > 100


@pytest.mark.parametrize(("reply", "most"), [("A control panel.", 2), ("(500, 500)", 3)])
async def test_a_model_that_cannot_point_is_given_up_early(reply, most):
    with ModelServer(reply) as server:
        calibration = await calibrate(GrounderConfig(api_base=server.url, model="m"))
    assert calibration.space is None and "m cannot point" in calibration.verdict
    assert len(server.requests) <= most


async def test_a_fit_that_fails_on_fresh_targets_is_not_believed():
    with ModelServer(*[pointer("0-1000")] * 4, "(500, 500)") as server:
        calibration = await calibrate(GrounderConfig(api_base=server.url, model="m"))
    assert calibration.space is None and "hit 0 of 6" in calibration.verdict


@pytest.mark.parametrize(("space", "far"), [(PIXELS, (1932, 1092)), (THOUSAND, (1000, 1000))])
def test_an_unsteady_hand_and_one_wild_answer_are_not_taken_for_a_resize(space, far):
    chance, right = random.Random(1), 0
    for _ in range(50):
        places = [(0.83, 0.27), (0.21, 0.78), (0.68, 0.89)]
        said = [[at * side + chance.gauss(0, 5) for at, side in zip(p, far, strict=True)] for p in places]
        samples = [Sample(ModelPoint(*s), (1932, 1092), p) for s, p in zip(said, places, strict=True)]
        fit = best_fit([*samples, Sample(ModelPoint(900, 900), (1932, 1092), (0.37, 0.16))], space)
        right += (fit.space, fit.scale) == (space, 1)
    assert right >= 47


def test_the_first_file_format_still_opens():
    calibrations_path().parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(Path(__file__).with_name("calibrations-v1.json"), calibrations_path())
    calibration = load_calibration("https://models.test/v1", "shrunk")
    assert (calibration.space, calibration.ceiling.long) == (Space(swapped=True), 1020)


def test_the_command_reports_and_replaces_a_damaged_file(monkeypatch, capsys):
    assert cli.main(["calibrate"]) == 2
    assert "No model is connected" in capsys.readouterr().err
    calibrations_path().parent.mkdir(parents=True, exist_ok=True)
    calibrations_path().write_text('{"version": 1, "models": [{"model": 3}]}')
    with ModelServer(error(401, "No"), "Hm.", "Hm.", pointer("percent")) as server:
        with pytest.raises(DamagedFile):
            load_calibration(server.url, "m")
        for name, value in {"API_BASE": server.url, "MODEL": "m", "API_KEY": "sk-env"}.items():
            monkeypatch.setenv(f"POINTSAY_{name}", value)
        assert [cli.main(["calibrate"]) for _ in range(3)] == [4, 4, 0]
    printed = capsys.readouterr()
    assert "did not accept the key" in printed.err
    assert "m cannot point" in printed.out and "m points well: it hit 6 of 6" in printed.out
    assert server.requests[0].headers["authorization"] == "Bearer sk-env"
    assert load_calibration(server.url, "m").space == Space(100)
    assert calibrations_path().with_name("calibrations.json.damaged").exists()
