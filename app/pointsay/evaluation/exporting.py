"""Writing a set, with copies of its pictures, in any of the formats."""

import shutil
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from pointsay import storage
from pointsay.errors import BadInput
from pointsay.evaluation.case import Case, Problem
from pointsay.evaluation.case_set import CaseSet
from pointsay.evaluation.dataset_formats import OWN, Format
from pointsay.evaluation.json_records import line_of
from pointsay.evaluation.picture_folder import elements_beside, size_of
from pointsay.screen.node_files import nodes_path


@dataclass(frozen=True)
class Exported:
    file: Path
    count: int
    losses: list[str]  # what the format cannot hold, in words
    problems: list[Problem]


def export_set(source: CaseSet, format: Format, folder: Path, *, lines: bool = False) -> Exported:
    """`folder` must be new or empty. A public format is one JSON array, unless `lines`. This blocks."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise BadInput(f"{folder} is in use. Name a new or empty folder.")
    written, problems, losses = [], [], Counter[str]()
    sizes: dict[Path, tuple[int, int]] = {}
    for case in source.cases:
        if format is not OWN and (unfit := _unfit(case, format)):
            losses[unfit] += 1
            continue
        try:
            if case.picture not in sizes:
                size = size_of(case.picture)
                _copy(case.picture, folder / format.pictures / case.picture.relative_to(source.pictures))
                sizes[case.picture] = size
        except BadInput as error:
            problems.append(Problem(f"case {case.id}", str(error)))
            continue
        losses.update(_changes(case, format) if format is not OWN else ())
        written.append(
            line_of(format.write(replace(case, size=sizes[case.picture]).to_json(source.pictures)))
        )
    if not written:
        why = f" {problems[0].message}" if problems else ""
        raise BadInput(f"{source.name} has no case that {format.title} can hold.{why}")
    file = folder / format.file
    if lines or format is OWN:
        file = file.with_suffix(".jsonl")
        storage.write_atomic(file, b"\n".join(written) + b"\n")
    else:
        storage.write_atomic(file, b"[\n" + b",\n".join(written) + b"\n]\n")
    return Exported(file, len(written), [f"{what}: {count:,}." for what, count in losses.items()], problems)


def _unfit(case: Case, format: Format) -> str:
    if case.lacks_box:
        return "Left out for want of a box"
    if case.expected == "ambiguous":
        return f"Left out, as {format.title} has no ambiguous cases"
    if case.expected == "not_found" and not format.has_absent:
        return f'Left out, as {format.title} has no "not on screen"'
    return ""


def _changes(case: Case, format: Format) -> Iterator[str]:
    if case.boxes[1:]:
        yield "Cut down to the first right box"
    if case.outline and not format.has_polygons:
        yield "Polygons widened to boxes"


def _copy(picture: Path, copy: Path) -> None:
    beside = elements_beside(picture)
    with storage.writing(copy):
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(picture, copy)
        if beside:
            shutil.copy(beside, nodes_path(copy))
