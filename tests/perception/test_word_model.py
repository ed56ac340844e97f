import random
from itertools import groupby

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont, ImageOps

from pointsay.perception.ocr.line_images import QUICK, clean_strip
from pointsay.perception.ocr.word_model import WordModel
from tests.perception.screens import as_jpeg

# Each is a letter or so from another.
WORDS = [
    "Save", "Saved", "Sale", "Safe", "Sole", "form", "farm", "from", "firm", "file", "fill", "fall", "fail", "mail",
    "nail", "modern", "modem", "Send", "Sent", "Lend", "Clear", "Clean", "Close", "Clone",
]  # fmt: skip


@pytest.fixture(scope="module")
def model():
    return WordModel()


def read(model, text, font, spoil=lambda image: image):
    page = Image.new("RGB", (400, 60), "white")
    ImageDraw.Draw(page).text((10, 10), text, "black", font)
    left, top, right, bottom = ImageOps.invert(page).getbbox()
    patch = np.asarray(spoil(page).crop((left - 1, top - 1, right + 1, bottom + 1)))
    steps = model.read(clean_strip(patch, round(0.9 * font.size), QUICK).pixels)
    return steps and "".join(steps.alphabet[number] for number, _ in groupby(steps.classes))


def test_in_a_font_that_it_never_saw_it_reads_most_words_and_none_as_another(model):
    chance, taken = random.Random(0), 0
    for _ in range(300):
        text, font = " ".join(chance.sample(WORDS, 2)), ImageFont.load_default(chance.randint(11, 20))
        answer = read(model, text, font, chance.choice([as_jpeg, Image.Image.copy]))
        assert answer is None or answer.lower() == text.lower()
        taken += answer is not None
    assert taken > 150


def test_a_code_is_read_exactly_or_left_to_the_full_model(model):
    chance, taken = random.Random(0), 0
    for _ in range(400):
        text = f"{chance.choice(['Order ', 'INV-', 'Total -', 'kowalczyk'])}{chance.uniform(0, 9999):.2f}"
        font = ImageFont.load_default(chance.randint(11, 20))
        answer = read(model, text, font, chance.choice([as_jpeg, Image.Image.copy]))
        assert answer in (None, text)
        taken += answer is not None
    assert taken > 40


@pytest.mark.parametrize("text", ["1048", "3.50", "Total €12", "Résumé", "Menü", "Сохранить", "ok"])
def test_bare_numbers_and_other_letters_are_left_to_the_full_model(model, text):
    font = ImageFont.truetype("DejaVuSans.ttf", 14)
    assert read(model, "Order paid", font) == "Order paid"
    assert read(model, text, font) is None


@pytest.mark.parametrize("grey", [150, 170, 190, 200, 210])
@pytest.mark.parametrize("digit", "1478")
def test_a_faint_digit_before_dark_words_is_not_passed_over(model, digit, grey):
    def fade(image):
        image.paste(image.crop((0, 0, 21, 60)).point(lambda level: grey + level * (255 - grey) // 255))
        return image

    font = ImageFont.truetype("DejaVuSans-Bold.ttf", 14)
    assert read(model, f"{digit} queries", font, fade) in (None, f"{digit} queries")
