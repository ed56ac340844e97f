"""The offline side is scripted here, so that each branch is reached whatever the real locator would rank."""

import asyncio
import json

import pytest
from PIL import Image, ImageDraw

from pointsay.grounding.cascade import locator_for
from pointsay.grounding.result import Candidate, Result
from pointsay.grounding.vision.calibration import Calibration, save_calibration
from pointsay.grounding.vision.snapping import snap
from pointsay.grounding.vision.spaces import THOUSAND
from pointsay.llm import errors
from pointsay.perception.elements import Element, Reading, Role
from pointsay.screen.frame import Frame
from pointsay.screen.geometry import Box, ImagePoint
from pointsay.screen.scene import Scene
from pointsay.settings import secrets
from pointsay.settings.models import Connection, ModelSettings
from tests.llm.server import HANG, ModelServer, Response, error, ollama_tags
from tests.vision.pointer import pointer

SAVE = Element(Box(100, 100, 200, 130), Role.BUTTON, "Save")
RED_SAVE = Element(Box(600, 400, 700, 430), Role.BUTTON, "Save")
STAR = Element(Box(704, 400, 724, 430), Role.ICON)
FIELD = Element(Box(100, 300, 500, 330), Role.FIELD, label="Name")
NOTES = Element(Box(100, 500, 500, 700), Role.TEXT_AREA)
READING = Reading((SAVE, RED_SAVE, STAR, FIELD, NOTES), Box(0, 0, 1000, 800))
ON_RED, ON_BLANK, ABSENT = "(610, 405)", "(850, 100)", '{"found": false}'


def make_scene(background="white"):
    image = Image.new("RGB", (1000, 800), background)
    for element, fill in ((SAVE, "grey"), (RED_SAVE, "red"), (STAR, "blue")):
        ImageDraw.Draw(image).rectangle(element.box, fill=fill)
    return Scene(Frame(image))


def offline_says(status, *elements, confidence=0.5):
    return Result(status, tuple(Candidate(e.box.centre, e.box, e.text, confidence, e.role) for e in elements))


NOTHING = offline_says("not_found")
TWINS = offline_says("ambiguous", SAVE, RED_SAVE)


class Offline:
    def __init__(self, result):
        self.result = result

    async def locate(self, description, scene):
        return self.result

    def read(self, scene):
        return READING


async def never_asked(destination):
    raise AssertionError("nothing leaves this machine")


def cascade(server, offline, *, model="m", consent=never_asked, **settings):
    settings = ModelSettings(connections=[Connection(api_base=server.url, model=model)], **settings)
    return locator_for(settings, Offline(offline), consent=consent)


async def outcome(offline, *replies, description="the red one", **options):
    """The status, the candidates' boxes and the number of requests."""
    with ModelServer(*replies) as server:
        result = await cascade(server, offline, **options).locate(description, make_scene())
    confidences = [each.confidence for each in result.candidates]
    assert confidences == sorted(confidences, reverse=True)
    return result.status, [each.box for each in result.candidates], len(server.requests)


def test_with_no_model_the_offline_locator_is_used_as_it_is():
    offline = Offline(NOTHING)
    assert locator_for(ModelSettings(), offline, consent=never_asked) is offline


async def test_a_sure_offline_answer_sends_nothing():
    assert await outcome(offline_says("found", SAVE, confidence=0.95), ON_RED) == ("found", [SAVE.box], 0)


async def test_offline_only_sends_nothing():
    assert await outcome(NOTHING, ON_RED, mode="offline_only") == ("not_found", [], 0)


async def test_model_only_ignores_the_offline_answer_but_still_snaps():
    sure = offline_says("found", SAVE, confidence=0.95)
    assert await outcome(sure, ON_RED, mode="model_only") == ("found", [RED_SAVE.box], 1)


async def test_agreement_settles_a_doubtful_answer():
    assert await outcome(offline_says("found", RED_SAVE), ON_RED) == ("found", [RED_SAVE.box], 1)


async def test_disagreement_is_a_choice():
    assert await outcome(offline_says("found", SAVE), ON_RED) == ("ambiguous", [RED_SAVE.box, SAVE.box], 1)


async def test_the_model_breaks_a_tie_only_when_the_description_gave_it_something_to_go_on():
    both = [RED_SAVE.box, SAVE.box]
    assert await outcome(TWINS, ON_RED, description="the red Save") == ("found", both, 1)
    assert await outcome(TWINS, ON_RED, description="the Save button") == ("ambiguous", both, 1)


async def test_overruling_not_there_takes_a_second_look():
    assert await outcome(NOTHING, pointer()) == ("found", [RED_SAVE.box], 2)


@pytest.mark.parametrize(
    ("second", "status"), [(ABSENT, "not_found"), (ON_RED, "ambiguous"), ("Hm", "ambiguous")]
)
async def test_a_point_that_fails_the_second_look_is_not_found(second, status):
    assert await outcome(NOTHING, ON_RED, second) == (status, [RED_SAVE.box], 2)


async def test_a_model_that_always_names_the_middle_confirms_nothing():
    def middle(request):
        return f"({request.image.width // 2}, {request.image.height // 2})"

    assert (await outcome(NOTHING, middle))[0] == "not_found"


async def test_a_model_that_never_refuses_cannot_rename_a_button():
    options = {"model": "UGround-V1-7B"}
    assert (await outcome(NOTHING, pointer("0-1000"), description="Export", **options))[0] == "ambiguous"
    purpose = "where I keep my changes for later"
    assert (await outcome(NOTHING, pointer("0-1000"), description=purpose, **options))[0] == "found"


@pytest.mark.parametrize("mode", ["offline_first", "model_only"])
async def test_blank_background_takes_a_second_look(mode):
    same_place_in_crop = "(700, 200)"
    assert (await outcome(NOTHING, ON_BLANK, mode=mode))[::2] == ("not_found", 2)
    assert (await outcome(NOTHING, ON_BLANK, same_place_in_crop, mode=mode))[::2] == ("found", 2)


async def test_when_the_model_gives_no_point():
    doubtful = offline_says("found", SAVE)
    assert await outcome(NOTHING, ABSENT) == ("not_found", [], 1)
    assert await outcome(doubtful, ABSENT) == ("ambiguous", [SAVE.box], 1)
    assert await outcome(doubtful, "A window.") == ("found", [SAVE.box], 3)


async def test_several_points_are_a_choice():
    both = '[{"x": 150, "y": 110}, {"x": 610, "y": 405}]'
    assert await outcome(NOTHING, both) == ("ambiguous", [SAVE.box, RED_SAVE.box], 1)


async def test_zoom_mends_a_near_miss_and_is_the_second_look():
    on_star, on_save = "(706, 410)", "(150, 110)"
    assert await outcome(NOTHING, on_star, pointer(), zoom=True) == ("found", [RED_SAVE.box], 2)
    far_off = "(600, 630)"  # on the field, in the crop round the first Save
    assert await outcome(NOTHING, on_save, far_off, zoom=True) == ("ambiguous", [SAVE.box, FIELD.box], 2)


@pytest.mark.parametrize(
    ("point", "snapped", "label"),
    [
        ((105, 103), (150, 115), "Save"),
        ((97, 110), (150, 115), "Save"),
        ((480, 303), (480, 315), "Name"),
        ((120, 520), (120, 520), "the marked place"),
    ],
    ids=["to a button's middle", "from just outside", "along a field", "not in a text area"],
)
def test_snapping(point, snapped, label):
    candidate = snap(ImagePoint(*point), make_scene().frame, READING, 0.5).candidate
    assert (candidate.point, candidate.label) == (snapped, label)


async def test_the_same_question_on_the_same_pixels_is_asked_once_and_the_log_says_so():
    with ModelServer(pointer()) as server:
        locator = cascade(server, NOTHING)
        first = await locator.locate("the red one", make_scene())
        again = await locator.locate("the  red one", make_scene())
        assert (again.candidates, len(server.requests)) == (first.candidates, 2)
        await locator.locate("the red one", make_scene("ivory"))
        await locator.locate("the crimson one", make_scene())
        assert len(server.requests) == 6
    logged = json.loads(json.dumps(first.details))
    assert (first.source, logged["requests"], logged["tokens_in"], logged["tokens_out"]) == (
        "model",
        2,
        1800,
        24,
    )
    assert logged["replies"][0] == "(650, 416)" and logged["model_ms"] >= 0
    assert (again.details["requests"], again.details["replies"]) == (0, logged["replies"])


async def test_a_new_calibration_counts_at_once_and_a_failed_one_bars_found():
    with ModelServer(pointer("0-1000")) as server:
        locator = cascade(server, NOTHING, mode="model_only")
        assert (await locator.locate("the red one", make_scene())).target is None
        save_calibration(Calibration(server.url, "m", THOUSAND, error=1))
        assert (await locator.locate("the red one", make_scene())).target.box == RED_SAVE.box
        server.replies = [ON_RED]
        save_calibration(Calibration(server.url, "m", None))
        result = await locator.locate("the red one", make_scene())
    assert result.status == "ambiguous" and "failed its test" in result.note


@pytest.mark.parametrize("mode", ["offline_first", "model_only"])
async def test_a_fault_carries_the_offline_answer_and_is_not_remembered(mode, monkeypatch):
    monkeypatch.setattr(secrets, "_in_memory", {})
    with ModelServer(error(401, "No"), ON_RED) as server:
        locator = cascade(server, TWINS, mode=mode)
        with pytest.raises(errors.WrongKey) as caught:
            await locator.locate("the red one", make_scene())
        assert caught.value.fallback == TWINS
        secrets.store_key(server.url, "sk-new")
        assert (await locator.locate("the red one", make_scene())).target.box == RED_SAVE.box
    assert server.requests[1].headers["authorization"] == "Bearer sk-new"


async def test_cancelling_ends_the_request():
    with ModelServer(HANG) as server:
        task = asyncio.ensure_future(cascade(server, NOTHING).locate("the red one", make_scene()))
        await asyncio.to_thread(server.arrivals.get, timeout=60)
        task.cancel()
        assert await asyncio.to_thread(server.hung_up.wait, 30)
    assert task.cancelled()


async def test_no_picture_leaves_before_consent():
    answers, asked = [False, False, True], []

    async def consent(destination):
        asked.append((destination, len(server.requests)))
        return answers.pop(0)

    remote = {"model": "m:cloud", "consent": consent}  # a loopback server that counts as passing pictures on
    with ModelServer(ON_RED) as server:
        with pytest.raises(errors.NotAllowed):
            await cascade(server, TWINS, mode="model_only", **remote).locate("red", make_scene())
        locator = cascade(server, TWINS, **remote)
        declined = await locator.locate("red", make_scene())
        assert declined.candidates == TWINS.candidates and "not asked" in declined.note
        await locator.locate("red", make_scene())
        await locator.locate("crimson", make_scene())
        await cascade(server, TWINS, allowed_hosts=["ollama.com"], **remote).locate("red", make_scene())
    assert (asked, len(server.requests)) == ([("ollama.com", 0)] * 3, 3)


@pytest.mark.parametrize(
    ("model", "asks"),
    [
        ("m:CLOUD", ["ollama.com"]),
        ("Mine", ["ollama.com"]),
        ("library/mine:latest", ["ollama.com"]),
        ("lent", ["office.test:11434"]),
        ("own", []),
        ("mine:2b", []),
    ],
)
async def test_a_model_that_a_local_server_hands_on_needs_consent_whatever_its_name(model, asks):
    asked = []

    async def decline(destination):
        asked.append(destination)
        return False

    with ModelServer(ON_RED) as server:
        server.tags = ollama_tags(own=None, mine="https://ollama.com:443", lent="http://office.test:11434")
        await cascade(server, TWINS, model=model, consent=decline).locate("red", make_scene())
    assert (asked, len(server.requests)) == (asks, 0 if asks else 1)


@pytest.mark.parametrize("tags", [{"models": [3, {}]}, {"models": 3}, [], {"error": "Unexpected endpoint"}])
async def test_another_local_servers_answer_about_its_models_is_no_fault(tags):
    with ModelServer(ON_RED) as server:
        server.tags = Response(tags)
        await cascade(server, TWINS).locate("red", make_scene())
    assert len(server.requests) == 1


async def test_the_environment_connects_a_model(monkeypatch):
    with ModelServer(ON_RED) as server:
        for name, value in {"API_BASE": server.url, "MODEL": "from-env", "API_KEY": "sk-env"}.items():
            monkeypatch.setenv(f"POINTSAY_{name}", value)
        await locator_for(ModelSettings(), Offline(TWINS), consent=never_asked).locate("red", make_scene())
    [request] = server.requests
    assert (request.body["model"], request.headers["authorization"]) == ("from-env", "Bearer sk-env")
