"""Opening a set of cases, in any of the formats. No picture is decoded."""

import contextlib
import os
import re
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, PositiveInt, StrictInt, StrictStr, ValidationError

from pointsay.errors import BadInput
from pointsay.evaluation import box_formats, dataset_formats, json_records
from pointsay.evaluation.box_formats import BoxLayout, Corners, Size
from pointsay.evaluation.case import FORMAT_VERSION, NO_BOX_YET, PLAIN_KINDS, Case, CaseId, Problem
from pointsay.evaluation.dataset_formats import OWN, Format
from pointsay.evaluation.picture_folder import PictureFolder, load_scene
from pointsay.grounding.result import Status, checked_description

__all__ = ["Case", "CaseSet", "PicturesMissing", "load_cases", "load_scene", "open_set", "set_name"]

_SHAPE = "A case is a JSON object with img_filename, instruction and bbox ([x1, y1, x2, y2] or null)."
_PUBLISHED = re.compile(r"screenspot_(desktop|mobile|web)(_v2)?", re.IGNORECASE)
_Number = Annotated[float, Field(allow_inf_nan=False), Field(ge=-1e6, le=1e6)]
_Box = tuple[_Number, _Number, _Number, _Number]


@dataclass(frozen=True)
class CaseSet:
    """`path` is its file, or the folder of its several files. Only Pointsay's own lines are editable."""

    path: Path
    pictures: Path
    cases: list[Case]
    problems: list[Problem]
    is_editable: bool = True
    files: tuple[Path, ...] = ()

    @property
    def name(self) -> str:
        return set_name(self.path)


def set_name(path: Path) -> str:
    return path.parent.name if path.name == OWN.file else path.stem


class PicturesMissing(BadInput):
    """None of the pictures is where the annotations' makers would have put it."""


class _Line(BaseModel):
    model_config = ConfigDict(extra="allow")

    id: StrictStr | StrictInt | None = None
    img_filename: str
    instruction: str
    bbox: _Box | None
    also: list[_Box] | None = None
    polygon: Annotated[list[_Number], Field(min_length=6)] | None = None
    candidates: list[_Box] | None = None
    needs_box: bool = False
    kind: str | None = None
    application: str | None = None
    img_size: tuple[PositiveInt, PositiveInt] | None = None
    version: object = None


class _Entry(NamedTuple):
    number: int
    place: str
    format: Format | None
    line: _Line


def load_cases(path: Path, pictures: Path | None = None) -> tuple[list[Case], list[Problem]]:
    """The cases of `open_set`, and what is wrong with the entries that are left out."""
    opened = open_set(path, pictures)
    unfinished = [Problem(f"case {case.id}", NO_BOX_YET) for case in opened.cases if case.lacks_box]
    return [case for case in opened.cases if not case.lacks_box], opened.problems + unfinished


def open_set(path: Path, pictures: Path | None = None, layout: BoxLayout | None = None) -> CaseSet:
    """The set in a file or folder. Raises `EitherLayout` or `PicturesMissing` when the person must say more.

    Pictures are named from the folder `pictures`: by default the set's own, or the usual one inside that.
    """
    path = path.absolute()
    if pictures and not pictures.is_dir():
        raise BadInput(f"{pictures} is not a folder. Name the one that holds the pictures.")
    files, home = (_files_in(path), path) if path.is_dir() else ([path], path.parent)
    cases: dict[CaseId, Case] = {}
    problems: list[Problem] = []
    folder, is_editable = None, len(files) == 1 and not pictures and os.access(home, os.W_OK)
    for file in files:
        reader = _FileReader(file, among_several=len(files) > 1)
        folder = folder or (PictureFolder(pictures) if pictures else reader.find_pictures(home))
        reader.read(folder, layout, cases)
        problems += reader.problems()
        is_editable = is_editable and reader.is_own
    assert folder
    where = files[0] if len(files) == 1 else path
    return CaseSet(where, folder.path, list(cases.values()), problems, is_editable, tuple(files))


def _files_in(folder: Path) -> list[Path]:
    for pattern in (OWN.file, "annotations/*.json*", "screenspot_*.json*", "OSWorld-G.json*"):
        if found := sorted(each for each in folder.glob(pattern) if each.suffix in (".json", ".jsonl")):
            return found
    raise BadInput(f"{folder} holds no {OWN.file}, nor the files of a public set. Name the file itself.")


class _FileReader:
    def __init__(self, file: Path, *, among_several: bool) -> None:
        data = json_records.read_bytes(file)
        self._file, self._is_lines, self._among_several = file, json_records.is_lines(data), among_several
        self._problems: dict[int, Problem] = {}
        self._is_from_hub = False  # ScreenSpot's copy on the Hugging Face hub, which has fractions
        found = map(self._entry, json_records.records_in(data, file))
        self._entries = [entry for entry in found if entry]
        self.is_own = self._is_lines and all(entry.format in (OWN, None) for entry in self._entries)

    def problems(self) -> list[Problem]:
        return [self._problems[number] for number in sorted(self._problems)]

    def find_pictures(self, home: Path) -> PictureFolder:
        if self.is_own or not self._entries:
            return PictureFolder(home)
        names = [entry.line.img_filename for entry in self._entries]
        for usual in dict.fromkeys(each.pictures for each in dataset_formats.FORMATS.values()):
            if not (usual and (home / usual).is_symlink()) and PictureFolder(home / usual).holds_any(names):
                return PictureFolder(home / usual)
        raise PicturesMissing(
            f"The pictures of {self._file}, such as {names[0]!r}, are not in its folder. "
            "Name theirs with --pictures."
        )

    def read(self, folder: PictureFolder, layout: BoxLayout | None, cases: dict[CaseId, Case]) -> None:
        """Add the file's cases to `cases`."""
        boxed = [entry for entry in self._entries if entry.format is not dataset_formats.OSWORLD_G]
        written = [
            box_formats.Written(entry.line.bbox, partial(_size_if_known, entry.line, folder))
            for entry in boxed
            if entry.line.bbox
        ]
        fractions = box_formats.are_fractions([each.box for each in written])
        if not layout:
            prescribing = (OWN, dataset_formats.SCREENSPOT_PRO, *([None] if self._is_lines else []))
            stated = 2 * sum(entry.format in prescribing for entry in boxed) > len(boxed)
            layout = box_formats.settle(str(self._file), written, stated=stated, usual=self._usual(fractions))
        self.is_own = self.is_own and layout == "corners" and not fractions
        for entry in self._entries:
            is_settled = entry.format is dataset_formats.OSWORLD_G
            try:
                line, name = entry.line, self._name_for(entry.number)
                scale = (line.img_size or folder.size(line.img_filename)) if fractions else (1, 1)
                case = _case(line, name, folder, "corners" if is_settled else layout, scale)
                if case.id in cases:
                    raise BadInput("An earlier case has the same id. Make the ids unique.")
                cases[case.id] = case
            except BadInput as error:
                self._problems[entry.number] = Problem(entry.place, str(error))

    def _usual(self, fractions: bool) -> BoxLayout | None:
        if fractions:
            return "corners" if self._is_from_hub else None
        return "xywh" if _PUBLISHED.fullmatch(self._file.stem) else None

    def _name_for(self, number: int) -> str:
        prefix = self._file.stem if self._among_several else "line" if self._is_lines else "entry"
        return f"{prefix}-{number}"

    def _entry(self, record: json_records.JsonRecord) -> _Entry | None:
        place, fields = (
            f"{self._file.name}, {record.place}" if self._among_several else record.place,
            record.fields,
        )
        try:
            if fields is None:
                raise BadInput(f"It is not a JSON object in UTF-8. {_SHAPE}")
            if isinstance(fields.get("id"), str | int):
                place = f"{place}, case {fields['id']}"
            format, version = dataset_formats.format_of(fields), fields.get("version")
            self._is_from_hub |= "file_name" in fields
            if format is OWN and isinstance(version, int) and version > FORMAT_VERSION:
                raise BadInput("It was written by a newer Pointsay. Update Pointsay to use it.")
            return _Entry(
                record.number, place, format, _Line.model_validate(format.read(fields) if format else fields)
            )
        except ValidationError as error:
            first = error.errors()[0]
            self._problems[record.number] = Problem(place, f"{first['loc'][0]}: {first['msg']}. {_SHAPE}")
        except BadInput as error:
            self._problems[record.number] = Problem(place, str(error))
        return None


def _size_if_known(line: _Line, folder: PictureFolder) -> Size | None:
    with contextlib.suppress(BadInput):
        return line.img_size or folder.size(line.img_filename)
    return None


def _case(line: _Line, name: str, folder: PictureFolder, layout: BoxLayout, scale: Size) -> Case:
    def placed(*boxes: Corners) -> tuple[Corners, ...]:
        if scale != (1, 1) and any(max(box) > 2 for box in boxes):
            raise BadInput("Its box is in pixels, where the others are fractions. Write them all one way.")
        return tuple(box_formats.in_pixels(box, layout, scale) for box in boxes)

    boxes = placed(line.bbox, *line.also or ()) if line.bbox else ()
    if any(right < left or bottom < top for left, top, right, bottom in boxes):
        raise BadInput("A box ends before it starts. Give its corners as [x1, y1, x2, y2].")
    expected: Status = "found"
    if not boxes and not line.needs_box:
        expected = "ambiguous" if line.candidates or line.kind == "ambiguous" else "not_found"
    polygon = line.polygon if boxes and line.polygon else []
    return Case(
        id=name if line.id is None else line.id,
        picture=folder.picture(line.img_filename),
        instruction=checked_description(line.instruction),
        expected=expected,
        boxes=boxes,
        rivals=placed(*line.candidates or ()),
        kind=line.kind or PLAIN_KINDS[expected],
        application=line.application or "",
        outline=tuple(zip(polygon[::2], polygon[1::2], strict=False)),
        size=line.img_size,
        extra=line.model_extra or {},
    )
