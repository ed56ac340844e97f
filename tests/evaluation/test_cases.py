import codecs
import json

import pytest
from PIL import Image

from pointsay.errors import BadInput
from pointsay.evaluation.case_set import load_cases, load_scene

CASE = {"img_filename": "screens/a.png", "instruction": "Save", "bbox": [10, 10, 50, 30]}


def written(folder, *lines):
    path = folder / "cases.jsonl"
    path.write_text("\n".join(line if isinstance(line, str) else json.dumps(line) for line in lines))
    return path


def test_a_case_needs_only_a_picture_words_and_a_box(tmp_path):
    (case,), problems = load_cases(written(tmp_path, CASE))
    assert (case.id, case.picture, case.expected) == ("line-1", tmp_path / "screens/a.png", "found")
    assert case.is_hit_by((50, 30)) and not case.is_hit_by((51, 30))
    assert problems == []


def test_a_case_without_a_box_is_absent_unless_it_has_rivals(tmp_path):
    absent = {**CASE, "bbox": None}
    cases, _ = load_cases(written(tmp_path, absent, {**absent, "candidates": [[0, 0, 1, 1], [2, 2, 3, 3]]}))
    assert [(case.expected, case.kind) for case in cases] == [
        ("not_found", "absent"),
        ("ambiguous", "ambiguous"),
    ]


@pytest.mark.parametrize(
    ("mark", "encoding"), [(codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_LE, "utf-16-le")]
)
def test_a_file_written_on_windows_reads_the_same(tmp_path, mark, encoding):
    case = {**CASE, "instruction": "保存\u2028now"}
    expected, _ = load_cases(written(tmp_path, case))
    line = json.dumps({**case, "img_filename": "screens\\a.png"}, ensure_ascii=False)
    (tmp_path / "windows.jsonl").write_bytes(mark + f"{line}\r\n\r\n".encode(encoding))
    assert load_cases(tmp_path / "windows.jsonl") == (expected, [])


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("{broken", "not a JSON object"),
        ("[" * 100_000, "not a JSON object"),
        ("7", "not a JSON object"),
        ({"img_filename": "a.png", "instruction": "Save"}, "bbox"),
        ({**CASE, "bbox": [1, 2, 3]}, "bbox"),
        ({**CASE, "bbox": [1, 2, float("nan"), 4]}, "bbox"),
        ({**CASE, "bbox": [50, 10, 20, 30]}, "ends before it starts"),
        ({**CASE, "instruction": " "}, "empty"),
        ({**CASE, "id": "first"}, "same id"),
        ({**CASE, "img_filename": "../a.png"}, "set's folder"),
        ({**CASE, "img_filename": "..\\a.png"}, "set's folder"),
        ({**CASE, "img_filename": "screens/../.."}, "set's folder"),
        ({**CASE, "img_filename": "/a.png"}, "set's folder"),
        ({**CASE, "kind": "text", "version": 2}, "newer Pointsay"),
        ({"image_path": "a.png", "instruction": "Save", "box_type": "oval"}, "box_type"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_line_is_reported_and_the_rest_are_kept(tmp_path, line, complaint):
    cases, (problem,) = load_cases(written(tmp_path, {**CASE, "id": "first"}, line, {**CASE, "id": 3}))
    assert [case.id for case in cases] == ["first", 3]
    assert problem.place.startswith("line 2") and complaint in problem.message


def test_a_file_that_is_no_set_is_refused_whole(tmp_path):
    with pytest.raises(BadInput, match="Could not open"):
        load_cases(tmp_path / "missing.jsonl")
    with pytest.raises(BadInput, match="holds no cases"):
        load_cases(tmp_path)
    with pytest.raises(BadInput, match="it is no set"):
        load_cases(written(tmp_path, *["a log line"] * 2000))


@pytest.mark.parametrize("indent", [None, 2])
def test_a_broken_entry_of_an_array_costs_only_itself(tmp_path, indent):
    text = json.dumps([{**CASE, "kind": "text", "id": name} for name in "abc"], indent=indent)
    (tmp_path / "screens").mkdir()
    (tmp_path / "screens/a.png").touch()
    cases, (problem,) = load_cases(written(tmp_path, text.replace('"b"', "b")))
    assert [case.id for case in cases] == ["a", "c"]
    assert "entry 2" in problem.place


@pytest.mark.parametrize("as_array", [False, True])
def test_comments_and_fences_change_nothing(tmp_path, as_array):
    case = {**CASE, "kind": "text"}
    body = json.dumps([case], indent=2) if as_array else case
    cases, problems = load_cases(written(tmp_path, "```json", "// mine", body, "# end", "```"), tmp_path)
    assert (len(cases), problems) == (1, [])


def test_a_link_does_not_lead_out_of_the_folder(tmp_path):
    folder = tmp_path / "set"
    folder.mkdir()
    (folder / "screens").symlink_to(tmp_path)
    (folder / "c.png").symlink_to(tmp_path / "c.png")
    cases, problems = load_cases(written(folder, CASE, {**CASE, "img_filename": "c.png"}))
    assert not cases and ["link out of" in each.message for each in problems] == [True, True]

    Image.new("RGB", (60, 40)).save(folder / "b.png")
    (tmp_path / "other.json").write_text("[]")
    (folder / "b.elements.json").symlink_to(tmp_path / "other.json")
    with pytest.raises(BadInput, match="link out of"):
        load_scene(folder / "b.png")


def test_the_elements_beside_a_picture_are_read_unless_unwanted(tmp_path):
    picture = tmp_path / "a.png"
    Image.new("RGB", (60, 40)).save(picture)
    assert load_scene(picture).nodes == ()
    (tmp_path / "a.elements.json").write_text('[{"role": "push button", "name": "OK", "box": [0, 0, 9, 9]}]')
    assert [node.name for node in load_scene(picture).nodes] == ["OK"]
    assert load_scene(picture, elements=False).nodes == ()
