"""A page's dropdowns are recorded as `choose`, however the page draws them, with its tree and from pixels alone."""

import functools
from dataclasses import replace

import pytest

from pointsay.bootstrap import Services
from pointsay.recording.flow_making import recording_from
from pointsay.recording.recorder import Recorder
from tests.controls.conftest import downloads  # noqa: F401
from tests.controls.kits import WEB_KITS, open_gallery
from tests.recording.clerk import Clerk, sentences_in

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]


def choose_in_every_way(clerk, kit, values):
    """Returns the steps that were meant."""
    clerk.click(clerk.find("Box size.*", "combo box"))
    clerk.click(clerk.find("Large"))
    clerk.click(country := clerk.find("Country.*", "combo box"))
    clerk.press("Down", "Down", "Return")
    clerk.click(country)
    clerk.do("mousemove", *map(round, place := clerk.find("Belgium")), "sleep", 0.3, "click", 5)
    clerk.click(place)  # the tree of a list that has scrolled has the places from before
    clerk.click(clerk.find("City", "button" if kit == "bootstrap" else "combo box"))
    if kit in ("mui", "antd"):
        clerk.type("Os")
    clerk.click(clerk.find("Oslo"))
    meant = [
        'choose "Large" in Box size',
        'choose "Australia" in Country',
        f'choose "{values()["Country"]}" in Country',
        'choose "Oslo" in City',
    ]
    if kit in ("mui", "antd"):
        clerk.click(clerk.find("Toppings.*", "combo box"))
        clerk.click(clerk.find("Basil"))
        clerk.click(clerk.find("Onion"))
        clerk.press("Escape")
        meant.append('choose "Basil" and "Onion" in Toppings')
    return meant


@pytest.mark.parametrize("kit", WEB_KITS)
def test_each_choice_is_one_step(desk, desktop, downloads, offline, kit):  # noqa: F811
    values, clerk = open_gallery(desk, kit, downloads), Clerk(desk, desktop)
    clerk.find("Newsletter")
    with Services() as services:
        recorder = Recorder(services.controller.scene_capture)
        recorder.start()
        try:
            meant = choose_in_every_way(clerk, kit, values)
            clerk.glance()
        finally:
            recorder.end()
    assert (values()["Box size"], values()["City"]) == ("Large", "Oslo")
    assert values()["Country"] not in ("Australia", "Belgium")

    def worded():
        return sentences_in(recording_from(recorder, offline, ()).flow("", None))

    assert worded() == meant
    bare = functools.cache(lambda scene: replace(scene, nodes=()))
    recorder.moments = [replace(each, before=bare(each.before)) for each in recorder.moments]
    recorder.last = bare(recorder.last)
    assert worded() == meant
