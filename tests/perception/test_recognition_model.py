from collections import Counter

import numpy as np
import pytest

from pointsay.perception.ocr import integer_product as products
from pointsay.perception.ocr.line_images import CAREFUL, clean_strip
from pointsay.perception.ocr.onnx_graph import Network
from pointsay.perception.ocr.recognition_model import recognition_model
from pointsay.perception.runtime import ocr_model, open_session
from tests.perception.screens import FONT, drawn


@pytest.fixture(params=["the weights that this processor gets", "unsigned weights"])
def multiply(request, monkeypatch):
    if request.param == "unsigned weights":
        monkeypatch.setattr(products, "_signed_weights_are_exact", lambda: False)

    def product(values, weights, bias):
        network = Network()
        network.nodes.append(products.integer_product(network, b"x", weights, bias, b"sums"))
        return open_session(network.to_bytes()).run(None, {"x": values})[0]

    return product


@pytest.fixture(scope="module")
def published():
    return open_session(ocr_model("rec"))


@pytest.fixture(scope="module")
def edited():
    return open_session(recognition_model())


def strip_of(text):
    picture = drawn({text: (1, 1)}).crop(np.add(FONT.getbbox(text), (0, 0, 2, 2)).tolist())
    grey = clean_strip(np.asarray(picture), 13, CAREFUL).pixels
    return {"x": np.repeat(grey[None, None], 3, axis=1) / np.float32(127.5) - 1}


def spelt(session, strip):
    alphabet = ["", *session.get_modelmeta().custom_metadata_map["character"].splitlines(), " "]
    best = session.run(None, strip)[0].argmax(axis=-1).ravel()
    return "".join(alphabet[number] for number in best[np.diff(best, prepend=0) != 0])


def test_an_integer_product_is_close_in_columns_of_any_size(multiply):
    random = np.random.default_rng(0)
    values = random.standard_normal((20, 96), np.float32)
    sizes = np.logspace(-3, 3, 48, dtype=np.float32)
    weights = random.standard_normal((96, 48), np.float32) * sizes
    exact = values @ weights + 5 * sizes
    assert (np.abs(multiply(values, weights, 5 * sizes) - exact) < 0.05 * exact.std(axis=0)).all()


def test_the_largest_values_do_not_overflow(multiply):
    weights = np.tile(np.array([1, -1, 0], np.float32), (768, 1))
    sums = multiply(np.ones((4, 768), np.float32), weights, np.zeros(3, np.float32))
    np.testing.assert_allclose(sums, [[768, -768, 0]] * 4, atol=0.01)


def test_a_network_answers_the_same_once_it_is_taken_apart_and_put_together(published):
    again = open_session(Network.read(ocr_model("rec").read_bytes()).to_bytes())
    strip = strip_of("Save as")
    np.testing.assert_allclose(again.run(None, strip)[0], published.run(None, strip)[0], atol=1e-4)


def test_every_mixer_and_the_head_are_in_integers():
    operations = Counter(node.operation for node in Network.read(recognition_model()).nodes)
    assert (operations[b"DynamicQuantizeMatMul"], operations[b"Erf"]) == (2 * 13 + 1, 0)


@pytest.mark.parametrize("text", ["Export as PDF", "Order 1048 is paid", "report-2026.xlsx", "Total: $37.95"])
def test_the_edited_model_reads_what_the_published_one_does(published, edited, text):
    strip = strip_of(text)
    assert spelt(edited, strip) == spelt(published, strip) == text
