import pytest
from PIL import ImageDraw

from pointsay.perception.ocr.recogniser import Recogniser
from pointsay.perception.reader import Reader
from pointsay.screen.frame import Frame
from pointsay.screen.scene import Scene
from tests.perception.screens import called, captured, drawn

ORDERS = {"Order 1048 is paid": (20, 20), "Order 2210 is open": (20, 60), "Order 3375 is late": (20, 100)}


def account(reading):
    return [
        (e.role, e.box, e.text, e.label, e.states, e.fill, e.parent and e.parent.box, e.row and e.row.box)
        for e in reading.elements
    ]


@pytest.fixture
def strips_read(monkeypatch):
    """Every line that really goes to the OCR model."""
    strips, read = [], Recogniser._read_strips
    monkeypatch.setattr(Recogniser, "_read_strips", lambda self, new: strips.extend(new) or read(self, new))
    return strips


def test_a_reread_after_a_menu_opens_equals_a_cold_read(reader):
    before = captured("corpus/chromium-admin")
    image = before.frame.image.copy()
    image.paste(captured("corpus/thunar-context", area=(620, 520, 822, 787)).frame.image, (700, 300))
    first = reader.read(before)
    again = reader.read(Scene(Frame(image)))
    assert account(again) == account(Reader().read(Scene(Frame(image)))) != account(first)
    assert account(reader.read(before)) == account(first)


def test_only_the_line_that_changed_is_read_again(reader, strips_read):
    reader.read(Scene(Frame(drawn(ORDERS))))
    strips_read.clear()
    changed = {text.replace("1048", "1049"): place for text, place in ORDERS.items()}
    reading = reader.read(Scene(Frame(drawn(changed))))
    assert called(reading, "Order 1049 is paid") and not called(reading, "Order 1048 is paid")
    assert len(strips_read) == 1


def test_scrolled_text_is_moved_without_being_read_again(reader, strips_read):
    (before,) = called(reader.read(Scene(Frame(drawn(ORDERS)))), "Order 2210 is open")
    strips_read.clear()
    scrolled = drawn({text: (x, y + 33) for text, (x, y) in ORDERS.items()})
    (after,) = called(reader.read(Scene(Frame(scrolled))), "Order 2210 is open")
    assert after.box == before.box.moved(0, 33)
    assert not strips_read


def test_the_same_picture_or_a_blinking_caret_gives_the_same_reading(reader):
    first = reader.read(Scene(Frame(drawn(ORDERS))))
    blinked = drawn(ORDERS)
    ImageDraw.Draw(blinked).line((200, 20, 200, 40), "black")
    assert reader.read(Scene(Frame(drawn(ORDERS)))) is first
    assert reader.read(Scene(Frame(blinked))) is first
