import json
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from PIL import Image

from pointsay.errors import BadInput, StorageError
from pointsay.evaluation import dataset_store, verdicts
from pointsay.evaluation.box_snapping import boxes_at, neighbour, snapped
from pointsay.evaluation.case import Case
from pointsay.evaluation.case_set import load_scene, open_set
from pointsay.evaluation.editing import Screenshot, SetEditor, save_cases
from pointsay.grounding.result import Candidate, Result
from pointsay.perception.elements import Element, Reading, Role
from pointsay.screen.frame import Frame
from pointsay.screen.geometry import Box, DesktopPoint, ImagePoint
from pointsay.screen.scene import Node, Scene, Window

FIXTURES = Path(__file__).parent / "fixtures"
SAVE, CANCEL, BELOW = Box(100, 10, 160, 40), Box(10, 10, 70, 40), Box(100, 80, 160, 110)
_SAVE = Element(SAVE, Role.BUTTON)
READING = Reading(
    (
        Element(Box(0, 0, 200, 50), Role.TOOLBAR),
        _SAVE,
        Element(SAVE.grown(-8), Role.TEXT, parent=_SAVE),
        Element(CANCEL, Role.BUTTON),
        Element(BELOW, Role.FIELD),
    ),
    Box(0, 0, 200, 200),
)
NEW = Case("a", Path("a.png"), "Save", "found")


@pytest.fixture
def file(tmp_path):
    return shutil.copytree(FIXTURES / "pointsay", tmp_path / "set") / "cases.jsonl"


def pointing(box, **details):
    return Result("found", (Candidate(box.centre, box, "", 0.9),), details=details)


def test_changes_are_saved_and_undone_to_the_byte(file):
    before, editor = file.read_bytes(), SetEditor(open_set(file))
    save, play = editor.cases[:2]
    editor.put(verdicts.absent(save))
    editor.put(replace(play, id="new"))
    editor.put(verdicts.boxed(replace(play, id="new"), [SAVE]), amends=True).result()
    assert open_set(file).cases == editor.cases and editor.cases[-1].boxes == (SAVE,)
    editor.undo()
    editor.undo().result()
    assert file.read_bytes() == before and not editor.history

    editor.delete(play).result()
    assert play not in open_set(file).cases
    editor.undo().result()
    assert play in open_set(file).cases


def test_other_lines_and_fields_survive_a_save(file):
    bare = json.dumps(
        {"img_filename": "screens\\notes.png", "instruction": "x", "bbox": None, "by": "é"}
    ).encode()
    file.write_bytes(b"\xef\xbb\xbf" + b"\r\n".join([bare, b"{broken \xff", b"", bare, bare]))
    editor = SetEditor(open_set(file))
    first, second, third = editor.cases
    save_cases(file, {"theirs": replace(first, id="theirs")}, {})
    editor.delete(first).result()
    editor.put(verdicts.boxed(third, [SAVE])).result()
    again = open_set(file)
    assert [(case.id, case.boxes) for case in again.cases] == [
        (second.id, ()),
        (third.id, (SAVE,)),
        ("theirs", ()),
    ]
    assert again.cases[1].extra == {"by": "é"} and b"{broken \xff" in file.read_bytes()


def test_a_new_case_brings_its_picture_elements_and_program(tmp_path):
    frame = Frame(Image.new("RGB", (200, 200), "teal"), DesktopPoint(-200, 0))
    windows = (Window(1, Box(-200, 0, 0, 200), app="notes"), Window(2, Box(-200, 0, -120, 200), app="clock"))
    shot = Screenshot.of(Scene(frame, (Node(0, None, "push button", SAVE, "Save", window=1),), windows))
    source = dataset_store.shelved("New")
    editor = SetEditor(source.open())
    editor.put(
        shot.with_program(verdicts.boxed(shot.new_case(editor.set.pictures, "Save"), [SAVE])), shot
    ).result()
    (case,) = source.open().cases
    scene = load_scene(case.picture)
    assert (case.application, case.size, scene.nodes) == ("notes", (200, 200), shot.scene.nodes)
    assert scene.frame.image.tobytes() == frame.image.tobytes()


def test_a_save_that_failed_is_made_up_with_the_next(file):
    editor = SetEditor(open_set(file))
    shot = Screenshot.of(Scene(Frame(Image.new("RGB", (9, 9)))))
    (blocked := file.parent / "blocked").write_text("not a folder")
    with pytest.raises(StorageError):
        editor.put(shot.new_case(blocked, "first"), shot).result()
    blocked.unlink()
    editor.put(verdicts.absent(editor.cases[0])).result()
    assert open_set(file).cases == editor.cases and editor.cases[-1].picture.is_file()


@pytest.mark.parametrize("moment", ["fsync", "replace"])
def test_a_kill_in_mid_save_loses_no_earlier_verdict(file, moment):
    script = f"""
import os, pathlib
from pointsay.evaluation import case_set, editing, verdicts
editor = editing.SetEditor(case_set.open_set(pathlib.Path({str(file)!r})))
editor.put(verdicts.absent(editor.cases[0])).result()
os.{moment} = lambda *_: os._exit(9)
editor.put(verdicts.absent(editor.cases[1])).result()
"""
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 9
    editor = SetEditor(open_set(file))
    assert [case.expected for case in editor.cases[:2]] == ["not_found", "found"] and not editor.set.problems
    editor.delete(editor.cases[0]).result()  # the dead process holds no lock


def test_verdicts():
    judged = verdicts.right(NEW, pointing(Box.around(SAVE.centre, 3), bare_point=True), READING)
    assert judged.boxes == (SAVE,)
    both = verdicts.right(judged, pointing(CANCEL), READING)
    assert both.boxes == (SAVE, CANCEL) and verdicts.wrong(both, pointing(CANCEL)) == judged
    assert verdicts.wrong(judged, pointing(CANCEL)) == judged
    assert verdicts.wrong(judged, pointing(SAVE)).lacks_box
    assert verdicts.ambiguous(both, None).rivals == (SAVE, CANCEL)
    gone = verdicts.right(both, Result("not_found"), READING)
    assert (gone.expected, gone.kind, gone.boxes) == ("not_found", "absent", ())
    assert verdicts.boxed(gone, [SAVE]) == judged and verdicts.wrong(gone, Result("not_found")).lacks_box
    with pytest.raises(BadInput, match="no answer in it"):
        verdicts.right(NEW, Result("not_found", details={"unreadable": True}), READING)


def test_boxes_snap_to_elements():
    assert boxes_at(SAVE.centre, READING) == [SAVE, SAVE.grown(-8), Box(0, 0, 200, 50)]
    assert boxes_at(ImagePoint(85, 20), READING) == []
    assert snapped(Box(7, 12, 163, 70), READING, 4) == Box(10, 10, 160, 70)
    ways = ((-1, 0), (0, 1), (1, 0))
    assert [neighbour(SAVE, way, READING) for way in ways] == [CANCEL, BELOW, None]


def test_recent_sets_of_version_1_open_and_a_damaged_list_is_set_aside(tmp_path, pointsay_home, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "public").mkdir()
    (tmp_path / "public/labels.json").touch()
    listed = shutil.copy(FIXTURES / "recent-sets-1.json", pointsay_home / "recent-sets.json")
    latest, first = dataset_store.known_sets()
    assert (latest.layout, latest.pictures, first.open().cases) == ("xywh", Path("public/shots"), [])
    Path(listed).write_text("{")
    assert dataset_store.known_sets() == [first] and (pointsay_home / "recent-sets.json.damaged").exists()
    assert dataset_store.unused_folder("../a:b").parent == pointsay_home / "sets"
