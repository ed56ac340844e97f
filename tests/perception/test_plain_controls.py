"""Controls with little drawn around them, as Chromium draws them and as a remote desktop might pass them on."""

import pytest
from PIL import Image

from pointsay.perception.elements import INPUTS, Role
from pointsay.screen.frame import Frame
from pointsay.screen.scene import Scene
from tests.perception.screens import as_jpeg, one, rendered


@pytest.fixture(scope="module")
def pictures(tmp_path_factory):
    light, dark = (
        rendered("compose.html", tmp_path_factory.mktemp("page"), (860, 620), scale, dark=dark)
        for scale, dark in ((1, False), (1.25, True))
    )
    return {"light": light, "dark": dark, "jpeg": as_jpeg(light)}


@pytest.fixture(scope="module", params=["light", "dark", "jpeg"])
def reading(request, reader, pictures):
    return reader.read(Scene(Frame(pictures[request.param])))


def test_each_tool_of_a_ribbon_has_its_own_caption_whole(reading):
    for caption in ("New Letter", "Remove Duplicates", "Data Validation", "Archive", "Follow Up"):
        assert one(reading, Role.BUTTON, caption).icon is not None


def test_a_line_is_a_field_when_it_has_a_label_and_not_when_it_is_under_a_heading(reading):
    assert {e.label or e.placeholder: e.text for e in reading.elements if e.role in INPUTS} == {
        "Title": "Spring planning",
        "Location": "",
        "Guests": "",
        "Room": "Upper hall",
        "Desk": "",
        "Topic": "",
        "Sort code": "",
        "Postcode": "Postcode",
        "Nickname": "",
        "Employer": "Harbour Books",
    }


def test_underlined_words_are_links_and_keep_their_first_letters(reading):
    links = {e.text for e in reading.elements if e.role is Role.LINK}
    assert links == {"privacy policy", "Join the meeting", "Problems signing in?", "Legal Notice"}


def test_an_access_key_is_read_without_its_line_when_the_two_run_together(reader, pictures):
    blurred = pictures["light"].resize((1000, 721), Image.Resampling.BICUBIC)
    buttons = {e.text for e in reader.read(Scene(Frame(blurred))).elements if e.role is Role.BUTTON}
    assert buttons >= {"Finish", "Options", "Cancel"}
