import numpy as np
import onnxruntime
import pytest

from pointsay.errors import PointsayError
from pointsay.perception.ocr import MODELS
from pointsay.perception.ocr.line_images import CAREFUL, QUICK
from pointsay.perception.ocr.recogniser import Recogniser
from pointsay.perception.runtime import open_session
from pointsay.screen.geometry import Box
from tests.perception.screens import FONT, drawn


@pytest.fixture(scope="module")
def recogniser():
    return Recogniser()


def letters_of(recogniser, text, height=QUICK):
    pixels = np.asarray(drawn({text: (5, 5)}))
    return recogniser.read(pixels, [Box(*FONT.getbbox(text)).moved(5, 5)], 13, height)[0]


@pytest.mark.parametrize("height", [QUICK, CAREFUL])
@pytest.mark.parametrize("text", ["Export as PDF", "Order 1048 is paid", "report-2026.xlsx", "Total: $37.95"])
def test_plain_text_is_read_exactly_and_surely(recogniser, text, height):
    letters = letters_of(recogniser, text, height)
    assert "".join(letter.text for letter in letters) == text
    assert min(letter.chance for letter in letters if letter.text != " ") > 0.9


def test_characters_beyond_latin_are_read_among_latin_ones(recogniser):
    assert "".join(letter.text for letter in letters_of(recogniser, "Open Notes™ now")) == "Open Notes™ now"


def test_its_sums_do_not_overflow_on_any_processor():
    """The runtime's slower way with 8-bit products never overflows, and must come to the same."""
    exact = onnxruntime.SessionOptions()
    exact.add_session_config_entry("session.x64quantprecision", "1")
    model = MODELS / "recognition.onnx"
    strip = np.random.default_rng(0).choice(np.array([0, 255], np.uint8), (1, 1, QUICK, 480))
    quick, slow = (
        session.run(None, {"strip": strip})[1]
        for session in (open_session(model), onnxruntime.InferenceSession(model, exact))
    )
    assert quick == pytest.approx(slow, abs=1e-4)


def test_a_missing_model_is_named(tmp_path):
    with pytest.raises(PointsayError, match=r"detection\.onnx is missing"):
        open_session(tmp_path / "detection.onnx")
