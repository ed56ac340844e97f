import random

import numpy as np
import pytest
from PIL import ImageDraw

from pointsay.perception.pixels import tracing
from pointsay.perception.pixels.changes import find_changes
from pointsay.perception.pixels.edges import find_edges
from pointsay.perception.pixels.tracing import Tracing
from pointsay.perception.reader import Reader
from pointsay.screen.frame import Frame
from pointsay.screen.scene import Scene
from tests.perception.screens import account, as_jpeg, called, captured, drawn

ORDERS = {"Order 1048 is paid": (20, 20), "Order 2210 is open": (20, 60), "Order 3375 is late": (20, 100)}


def test_a_reread_after_a_menu_opens_equals_a_cold_read(reader):
    before = captured("corpus/chromium-admin")
    image = before.frame.image.copy()
    image.paste(captured("corpus/thunar-context", area=(620, 520, 822, 787)).frame.image, (700, 300))
    first = reader.read(before)
    again = reader.read(Scene(Frame(image)))
    assert account(again) == account(Reader().read(Scene(Frame(image)))) != account(first)
    assert account(reader.read(before)) == account(first)


@pytest.mark.parametrize("before", [{}, ORDERS], ids=["bare desktop", "small text"])
def test_a_small_window_is_not_read_by_the_measure_of_the_one_before(reader, before):
    small, large = drawn(before, (1920, 1080)), drawn({}, (1920, 1080))
    large.paste(drawn(ORDERS, (220, 140)).resize((440, 280)))
    first = reader.read(Scene(Frame(small)))
    again, cold = (each.read(Scene(Frame(large))) for each in (reader, Reader()))
    assert again.text_height == cold.text_height > 1.5 * first.text_height
    assert account(again) == account(cold)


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


def changed(image, chance, scraps):
    """The picture after someone types, opens something, clears something, moves the focus or scrolls."""
    image = image.copy()
    draw, x, y = ImageDraw.Draw(image), chance.randrange(image.width), chance.randrange(image.height)
    box = (x, y, x + chance.randint(20, 260), y + chance.randint(16, 40))
    match chance.randrange(5):
        case 0:
            draw.text(
                (x, y), chance.choice(["a", "Paid", "12.50"]), "black", font_size=chance.randint(12, 20)
            )
        case 1:
            left, top = chance.randrange(600), chance.randrange(300)
            image.paste(scraps.crop((left, top, left + 160, top + chance.randint(30, 200))), (x, y))
        case 2:
            draw.rectangle(box, image.getpixel((x, y)))
        case 3:
            draw.rectangle(box, outline="blue", width=chance.randint(1, 3))
        case 4:
            image.paste(image.crop((x // 2, y // 2 + 23, x // 2 + 400, y // 2 + 223)), (x // 2, y // 2))
    return image


def traced(drawing):
    return {name: np.array(value, object).tolist() for name, value in vars(drawing).items()}


@pytest.mark.parametrize("name", ["corpus/geany-prefs", "corpus/calc-menu", "devset/web-win-settings"])
def test_tracing_around_any_changes_equals_tracing_all(name):
    chance, scraps = random.Random(name), captured("corpus/keepassxc-edit").frame.image
    image = captured(name).frame.image
    kept, updates = Tracing(np.asarray(image), 12), 0
    for _ in range(10):
        before, image = np.asarray(image), changed(changed(image, chance, scraps), chance, scraps)
        whole = Tracing(np.asarray(image), 12, kept.drawing.unit)
        if kept.update(np.asarray(image), find_changes(before, np.asarray(image))):
            assert traced(kept.drawing) == traced(whole.drawing)
            updates += 1
        else:
            kept = whole
    assert updates >= 8


def test_tracing_around_changes_to_a_jpeg_equals_tracing_all():
    chance, scraps = random.Random(0), as_jpeg(captured("corpus/keepassxc-edit").frame.image)
    image = as_jpeg(captured("corpus/geany-prefs").frame.image)
    assert find_edges(np.asarray(image)).noisy
    kept = Tracing(np.asarray(image), 12)
    for _ in range(5):
        before, image = np.asarray(image), changed(image, chance, scraps)
        assert kept.update(np.asarray(image), find_changes(before, np.asarray(image)))
        assert traced(kept.drawing) == traced(Tracing(np.asarray(image), 12, kept.drawing.unit).drawing)


@pytest.mark.parametrize("tree", [False, True])
def test_a_read_after_any_changes_answers_as_a_first_read_does(reader, tree):
    chance, scraps = random.Random(tree), captured("corpus/keepassxc-edit").frame.image
    scene = captured("corpus/featherpad", tree=tree)
    reader.read(scene)
    for _ in range(8):
        scene = Scene(Frame(changed(scene.frame.image, chance, scraps)), scene.nodes)
        again = reader.read(scene)
    assert account(again) == account(Reader().read(scene))


def test_typing_traces_a_small_part_of_the_screen(reader, monkeypatch):
    image = drawn(ORDERS, (1920, 1080))
    reader.read(Scene(Frame(image)))
    areas, find = [], tracing.find_edges
    monkeypatch.setattr(
        tracing, "find_edges", lambda part, **how: areas.append(part.size) or find(part, **how)
    )
    reading = reader.read(Scene(Frame(drawn(ORDERS | {"Shipped": (900, 500)}, image.size))))
    assert called(reading, "Shipped") and called(reading, "Order 1048 is paid")
    assert 0 < sum(areas) < 0.2 * 1920 * 1080 * 3
