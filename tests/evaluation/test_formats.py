"""Every fixture describes one picture of 400x200, with a Save button and a triangle."""

import json
import shutil
from pathlib import Path

import pytest
from PIL import ImageFile

from pointsay.cli import main
from pointsay.errors import BadInput
from pointsay.evaluation.box_formats import EitherLayout
from pointsay.evaluation.case_set import PicturesMissing, open_set
from pointsay.evaluation.dataset_formats import FORMATS, OWN
from pointsay.evaluation.exporting import export_set

FIXTURES = Path(__file__).parent / "fixtures"
SAVE, PLAY = (240, 140, 320, 170), (40, 20, 80, 60)
FILES = {
    "pointsay": "cases.jsonl",
    "screenspot": "screenspot_desktop.json",
    "screenspot-v2": "screenspot_desktop_v2.json",
    "screenspot-hub": "metadata.jsonl",
    "screenspot-pro": "annotations/notes_linux.json",
    "osworld-g": "OSWorld-G.json",
}


def known(opened):
    return [(case.instruction, case.kind, case.boxes[0]) for case in opened.cases[:2]]


def entries(file):
    text = file.read_text(encoding="utf-8")
    return json.loads(text) if file.suffix == ".json" else [json.loads(line) for line in text.splitlines()]


@pytest.mark.parametrize("as_lines", [False, True])
@pytest.mark.parametrize("name", FILES)
def test_each_format_gives_the_known_boxes(tmp_path, monkeypatch, name, as_lines):
    folder = shutil.copytree(FIXTURES / name, tmp_path / name)
    file = folder / FILES[name]
    rows = entries(file)
    file.write_text("\r\n\r\n".join(map(json.dumps, rows)) if as_lines else json.dumps(rows), "utf-8-sig")
    monkeypatch.setattr(ImageFile.ImageFile, "load", lambda _: pytest.fail("A picture was decoded"))
    opened = open_set(file if name == "screenspot-hub" else folder)
    assert known(opened) == [("Save", "text", SAVE), ("play it", "icon", PLAY)]
    assert opened.problems == [] and all(case.picture.is_file() for case in opened.cases)
    assert opened.is_editable == (name == "pointsay" and as_lines)


def test_osworld_g_has_polygons_and_refusals():
    _, play, refusal = open_set(FIXTURES / "osworld-g").cases
    assert play.is_hit_by((50, 40)) and not play.is_hit_by((78, 22))
    assert (refusal.expected, refusal.boxes) == ("not_found", ())


def test_pictures_outside_the_folder_are_used_only_when_named():
    file = FIXTURES / "screenspot-pro" / FILES["screenspot-pro"]
    with pytest.raises(PicturesMissing, match="--pictures"):
        open_set(file)
    assert open_set(file, FIXTURES / "screenspot-pro/images").cases[0].picture.is_file()


def test_the_files_of_a_public_set_open_as_one(tmp_path):
    folder = shutil.copytree(FIXTURES / "screenspot", tmp_path / "set")
    (folder / "screenspot_web.json").write_text(json.dumps([*entries(folder / FILES["screenspot"]), 7]))
    opened = open_set(folder)
    assert [case.id for case in opened.cases][1:3] == ["screenspot_desktop-2", "screenspot_web-1"]
    assert opened.problems[0].place.startswith("screenspot_web.json, line 1, entry 3")


def with_boxes(folder, name, *boxes, **fields):
    shutil.copy(FIXTURES / "screenspot-hub/notes.png", folder)
    rows = [{"img_filename": "notes.png", "instruction": "it", "bbox": box, **fields} for box in boxes]
    (folder / name).write_text(
        json.dumps(rows) if name.endswith(".json") else "\n".join(map(json.dumps, rows))
    )
    return folder / name


@pytest.mark.parametrize(
    ("name", "fields", "box", "meant"),
    [
        ("mine.jsonl", {}, [10, 20, 50, 60], (10, 20, 50, 60)),
        ("mine.jsonl", {}, [0.6, 0.7, 0.8, 0.85], SAVE),
        ("mine.json", {}, [240, 140, 80, 30], SAVE),
        ("mine.json", {}, [0.6, 0.7, 0.2, 0.15], SAVE),
        ("screenspot_web.json", {"data_type": "text"}, [10, 20, 50, 60], (10, 20, 60, 80)),
        ("screenspot_web.json", {"data_type": "text"}, list(SAVE), SAVE),
        ("mine.json", {}, [10, 20, 50, 60], None),
        ("mine.json", {}, [0.1, 0.1, 0.2, 0.3], None),
        ("mine.jsonl", {"data_type": "text"}, [10, 20, 50, 60], None),
        ("mine.jsonl", {}, [240, 140, 80, 30], None),
    ],
)
def test_a_layout_is_settled_by_the_format_or_the_numbers_and_never_guessed(
    tmp_path, name, fields, box, meant
):
    file = with_boxes(tmp_path, name, *[box] * 3, **fields)
    if meant:
        assert open_set(file).cases[0].boxes == (meant,)
    else:
        with pytest.raises(EitherLayout, match="--boxes"):
            open_set(file)


def test_the_person_can_say_which_layout_it_is(tmp_path):
    file = with_boxes(tmp_path, "mine.json", [10, 20, 50, 60])
    assert open_set(file, layout="xywh").cases[0].boxes == ((10, 20, 60, 80),)
    assert open_set(file, layout="corners").cases[0].boxes == ((10, 20, 50, 60),)


@pytest.mark.parametrize("name", [name for name in FILES if name in FORMATS])
def test_an_export_has_the_fields_and_numbers_of_its_format(tmp_path, name):
    copy = export_set(open_set(FIXTURES / name), OWN, tmp_path / "own")
    exported = export_set(open_set(copy.file), FORMATS[name], tmp_path / "back")
    assert entries(exported.file) == entries(FIXTURES / name / FILES[name])


@pytest.mark.parametrize("lines", [False, True])
@pytest.mark.parametrize(("name", "count"), {"screenspot": 2, "screenspot-pro": 2, "osworld-g": 3}.items())
def test_an_export_opens_again_and_says_what_it_lost(tmp_path, name, count, lines):
    exported = export_set(open_set(FIXTURES / "pointsay"), FORMATS[name], tmp_path, lines=lines)
    again = open_set(tmp_path)
    assert known(again) == [("Save", "text", SAVE), ("play it", "icon", PLAY)] and len(again.cases) == count
    assert again.cases[0].picture.with_suffix(".elements.json").is_file()
    losses = " ".join(exported.losses)
    assert "no ambiguous cases: 1" in losses and "first right box: 1" in losses
    assert ("Polygons" in losses) == ("not on screen" in losses) == (name != "osworld-g")
    with pytest.raises(BadInput, match="in use"):
        export_set(again, FORMATS[name], tmp_path)


def test_convert(tmp_path, capsys):
    assert main(["convert", str(FIXTURES / "osworld-g"), str(tmp_path / "new"), "--to", "screenspot-v2"]) == 0
    assert "Wrote 2 of 3 cases" in capsys.readouterr().out
    assert entries(tmp_path / "new/screenspot_desktop_v2.json")[0]["bbox"] == [240, 140, 80, 30]
