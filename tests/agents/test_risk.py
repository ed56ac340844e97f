import pytest
from PIL import Image

from pointsay.actions import (
    ClickAction,
    CustomAction,
    MouseDownAction,
    MoveAction,
    Point,
    PressAction,
    TypeAction,
)
from pointsay.agents.action_labels import in_words
from pointsay.agents.risk import warning_about, warning_about_call
from pointsay.control.preview import Preview, given_points, spot
from pointsay.grounding.result import Result
from pointsay.perception.elements import Element, Reading, Role
from pointsay.screen.frame import Frame
from pointsay.screen.geometry import Box, ImagePoint
from pointsay.screen.scene import Scene

HERE = ImagePoint(10, 10)
CLICK, ENTER = ClickAction(point=Point(x=10, y=10)), PressAction(keys=["enter"])
SCENE = Scene(Frame(Image.new("RGB", (100, 100))))


def previewed(action, button="", *, question=""):
    """On a screen with one button, which is in a dialog if there is a question."""
    window = Element(SCENE.frame.box, Role.DIALOG if question else Role.WINDOW)
    text = Element(Box(0, 50, 90, 60), Role.TEXT, question, parent=window)
    reading = Reading(
        (window, text, Element(Box(0, 0, 30, 20), Role.BUTTON, button, parent=window)), window.box
    )
    results = tuple(Result("found", (spot(HERE),), "given") for _ in given_points(action))
    return in_words(Preview(action, SCENE, results), reading), reading


def warning(action, button="", *, question="", reason=""):
    return warning_about(*previewed(action, button, question=question), reason, HERE)


@pytest.mark.parametrize(
    "label",
    ["Delete", "Move to Trash", "Send", "Pay now", "Place your order", "Don’t Save", "Löschen", "立即购买"],
)
def test_a_click_on_such_a_button_asks(label):
    assert warning(CLICK, label) and warning(MouseDownAction(), label)
    assert not warning(MoveAction(point=CLICK.point), label)


@pytest.mark.parametrize(
    "label", ["Save", "Sent", "Deleted items", "Sender", "Postcode", "Order by date", "OK"]
)
def test_a_click_on_these_does_not(label):
    assert not warning(CLICK, label)


def test_what_a_plain_answer_or_an_icon_stands_for():
    assert warning(CLICK, "Yes", question="Delete 3 files?")
    assert not warning(CLICK, "No", question="Delete 3 files?")
    assert not warning(CLICK, "Yes", question="Show hidden files?")
    assert warning(CLICK, reason="The paper plane will send the message.")


def test_keys():
    assert warning(PressAction(keys=["shift", "delete"])) and warning(PressAction(keys=["ctrlleft", "enter"]))
    assert warning(ENTER, "Send") and warning(TypeAction(text="Hi\n"), "Send")
    assert warning(ENTER, "OK", question="Erase the disk?") and warning(TypeAction(text="cd; rm -r old"))
    assert not (warning(ENTER, "Delete") or warning(TypeAction(text="Please send and delete it"), "Send"))


@pytest.mark.parametrize(
    ("action", "sentence"),
    [
        (
            CLICK.model_copy(update={"button": "right", "hold_keys": ["ctrl"]}),
            "right-click the Save button with ctrl held",
        ),
        (PressAction(keys=["tab"], repeat=2), "press tab 2 times"),
        (TypeAction(text="Hi"), 'type "Hi"'),
    ],
)
def test_coordinates_become_words_that_send_the_same(action, sentence):
    preview, _ = previewed(action, "Save")
    assert (preview.step.sentence(), preview.actions()) == (sentence, [action])


@pytest.mark.parametrize(
    ("action", "target", "text", "warns"),
    [
        ("menu", "", "Edit > Move to Trash", True),
        ("menu", "", "File > Save As", False),
        ("choose", "Action", "Delete selected", True),
        ("choose", "Country", "Sweden", False),
        ("tick", "Erase the originals", "", True),
        ("set", "Command", "sudo reboot now", True),
        ("launch", "", "Log Out", True),
        ("launch", "", "Calculator", False),
        ("go_to", "", "example.org/?note=private", True),
        ("go_to", "", "example.org/help", False),
        ("read", "the Delete button", "", False),
        ("choose", "", "", False),
    ],
)
def test_the_planners_further_steps_go_by_their_words(action, target, text, warns):
    call = CustomAction(
        action="computer", args={"action": action, "element_description": target, "text": text}
    )
    assert bool(warning_about_call(call, "")) == warns
