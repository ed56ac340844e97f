"""A page's dropdowns are recorded as `choose`, however the page draws them, with its tree and from pixels alone."""

import functools
from dataclasses import replace

import pytest

from pointsay.bootstrap import Services
from pointsay.recording.flow_making import recording_from
from pointsay.recording.recorder import Recorder
from tests.controls.conftest import downloads, offline  # noqa: F401
from tests.controls.kits import WEB_KITS, open_gallery
from tests.recording.clerk import Clerk, sentences_in

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]


def choose_in_every_way(clerk, kit):
    """Returns the steps that were meant."""
    clerk.click(clerk.find("Box size.*", "combo box"))
    clerk.click(clerk.find("Large"))
    clerk.click(country := clerk.find("Country.*", "combo box"))
    clerk.press("Down", "Down", "Return")
    clerk.click(country)
    clerk.do("mousemove", *map(round, clerk.find("Belgium")), "sleep", 0.3, "click", 5)
    clerk.click(clerk.find("Chile"))
    clerk.click(clerk.find("City", "button" if kit == "bootstrap" else "combo box"))
    if kit in ("mui", "antd"):
        clerk.type("Os")
    clerk.click(clerk.find("Oslo"))
    return [
        'choose "Large" in Box size',
        'choose "Australia" in Country',
        'choose "Chile" in Country',
        'choose "Oslo" in City',
    ]


@pytest.mark.parametrize("kit", WEB_KITS)
def test_each_choice_is_one_step(desk, desktop, downloads, offline, kit):  # noqa: F811
    values, clerk = open_gallery(desk, kit, downloads), Clerk(desk, desktop)
    clerk.find("Newsletter")
    with Services() as services:
        recorder = Recorder(services.controller.scene_capture)
        recorder.start()
        try:
            meant = choose_in_every_way(clerk, kit)
            clerk.glance()
        finally:
            recorder.end()
    assert [values()[each] for each in ("Box size", "Country", "City")] == ["Large", "Chile", "Oslo"]

    def worded():
        return sentences_in(recording_from(recorder, offline, ()).flow("", None))

    assert worded() == meant
    bare = functools.cache(lambda scene: replace(scene, nodes=()))
    recorder.moments = [replace(each, before=bare(each.before)) for each in recorder.moments]
    recorder.last = bare(recorder.last)
    assert worded() == meant
