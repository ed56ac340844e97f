import pytest

from pointsay.perception.ocr.recogniser import Recogniser
from pointsay.perception.reader import Reader


@pytest.fixture(scope="session")
def reader():
    return Reader()


@pytest.fixture
def strips_read(monkeypatch):
    """Every line that really goes to the OCR model."""
    strips, read = [], Recogniser._read_strip
    monkeypatch.setattr(
        Recogniser, "_read_strip", lambda self, strip, how: strips.append(strip) or read(self, strip, how)
    )
    return strips
