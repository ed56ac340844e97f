"""Reading text: the OCR models, and what goes into and comes out of them."""

from pathlib import Path

MODELS = Path(__file__).with_name("data")
"""Made by `resources/ocr_models` and `resources/word_model`."""
