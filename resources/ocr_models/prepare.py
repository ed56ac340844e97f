"""Makes the two OCR models that Pointsay ships, from those that the RapidOCR package carries.

Run from the repository's root, with the `models` extra installed: python -m resources.ocr_models.prepare
"""

from importlib import metadata
from pathlib import Path

import onnx

from pointsay.perception.ocr import MODELS
from resources.ocr_models import recognition
from resources.ocr_models.graphs import Graph

_NOTE = "PP-OCRv6 small, under Apache-2.0, changed for Pointsay. LICENCE.txt, beside this file, says how."


def published(task: str) -> Path:
    """The file of the "det" or "rec" model."""
    return Path(
        str(metadata.distribution("rapidocr").locate_file(f"rapidocr/models/PP-OCRv6_{task}_small.onnx"))
    )


def detection(model: onnx.ModelProto) -> onnx.ModelProto:
    graph = Graph(model)
    graph.store_in_halves()
    return graph.finish(model.graph.input[0], list(model.graph.output), _NOTE)


def main() -> None:
    onnx.save(recognition.prepare(onnx.load(published("rec")), _NOTE), MODELS / "recognition.onnx")
    onnx.save(detection(onnx.load(published("det"))), MODELS / "detection.onnx")


if __name__ == "__main__":
    main()
