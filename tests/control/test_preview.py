import pytest
from PIL import Image

from pointsay.control.preview import Preview
from pointsay.grounding.result import Candidate, Result
from pointsay.language.step import Step
from pointsay.perception.elements import Role
from pointsay.screen.frame import Frame
from pointsay.screen.geometry import Box
from pointsay.screen.scene import Node, Scene

BOX = Box(10, 10, 200, 40)


@pytest.mark.parametrize(
    ("role", "states", "replaces"),
    [
        (Role.FIELD, None, True),
        (Role.TEXT_AREA, None, False),
        (Role.DROPDOWN, None, True),
        (Role.DROPDOWN, {"editable"}, True),
        (Role.DROPDOWN, {"enabled"}, False),
    ],
)
def test_typing_replaces_what_one_line_holds(role, states, replaces):
    nodes = (Node(0, None, "combo box", BOX, "File name", states=frozenset(states)),) if states else ()
    found = Result("found", (Candidate(BOX.centre, BOX, "File name", 1, role),))
    scene = Scene(Frame(Image.new("RGB", (300, 60))), nodes)
    sent = Preview(Step("type", "File name", text="report"), scene, (found,)).actions()
    assert [each.type for each in sent] == (["click", "press", "type"] if replaces else ["click", "type"])
