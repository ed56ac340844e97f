import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from pointsay.errors import PointsayError
from pointsay.grounding.offline.matching.looks import affinity
from pointsay.perception.icons import IconModel, vocabulary

RESOURCES = Path(__file__).parents[2] / "resources"


@pytest.fixture(scope="module")
def model():
    return IconModel()


def magnifier(size, paper, ink):
    picture = Image.new("RGB", (200, 200), paper)
    pen = ImageDraw.Draw(picture)
    pen.circle((85, 85), 55, outline=ink, width=14)
    pen.line((122, 122, 172, 172), ink, 16)
    return np.array(picture.resize((size, size), Image.Resampling.BOX))


@pytest.mark.parametrize("size", [18, 32, 300])
@pytest.mark.parametrize(("paper", "ink"), [("white", "black"), ("#202124", "#9aa0a6"), ("#0b57d0", "white")])
def test_size_and_theme_do_not_matter(model, size, paper, ink):
    (row,) = model.read([magnifier(size, paper, ink)])
    assert vocabulary().label(row) == "magnifying glass"
    assert row @ affinity("search") > 0.7


@pytest.mark.parametrize("word", ["of", "Edit", "42", "k"])
def test_text_is_not_an_icon(model, word):
    picture = Image.new("RGB", (50, 26), "white")
    ImageDraw.Draw(picture).text((4, 3), word, "black", ImageFont.load_default(15))
    (row,) = model.read([np.array(picture)])
    assert vocabulary().iconness(row) < 0.3
    assert vocabulary().label(row) == ""


@pytest.mark.parametrize("shape", [(0, 0), (0, 9), (1, 1), (20, 20), (1, 4000)])
def test_an_empty_crop_is_not_an_icon(model, shape):
    (row,) = model.read([np.full((*shape, 3), 200, np.uint8)])
    assert vocabulary().iconness(row) == 0


def test_each_crop_gets_its_own_probabilities_in_order(model):
    blank = np.zeros((16, 16, 3), np.uint8)
    rows = model.read([blank, blank, magnifier(24, "white", "black")] * 25)
    assert [vocabulary().label(row) for row in rows] == ["", "", "magnifying glass"] * 25
    assert np.allclose(rows.sum(axis=1), 1, atol=1e-3)
    assert model.read([]).shape == (0, rows.shape[1])


def test_a_missing_model_says_what_to_do(monkeypatch, tmp_path):
    monkeypatch.setattr("pointsay.perception.icons.model.DATA", tmp_path)
    with pytest.raises(PointsayError, match="Install Pointsay again"):
        IconModel()


@pytest.mark.parametrize(("name", "floor"), [("corpus", 0.75), ("devset", 0.6)])
def test_icons_on_real_screens_fit_their_descriptions(model, name, floor):
    cases = map(json.loads, (RESOURCES / name / "cases.jsonl").read_text(encoding="utf-8").splitlines())
    fits = []
    for case in (case for case in cases if case["kind"] == "icon"):
        with Image.open(RESOURCES / name / case["img_filename"]) as screen:
            button = np.array(screen.crop(case["bbox"]).convert("RGB"))
        (row,) = model.read([button[2:-2, 2:-2] if min(button.shape[:2]) > 20 else button])
        fits.append(row @ affinity(case["instruction"]) >= 0.3)
    assert np.mean(fits) >= floor
