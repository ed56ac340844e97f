"""Make the development and test sets of other people's screens, from the pictures and their label files.

Run from the repository's root: python -m resources.outside.build_sets PICTURES LABELS OUT

PICTURES holds a folder for each source, with its pictures in `screens`. LABELS holds SOURCE-dev*.txt and
SOURCE-test*.txt. In those, "# NAME [SCALE]" starts a picture. Each line after it is a target's box, or several
joined by "+", or "-" for what is absent, and then its descriptions, all parted by " | ". A description may
start with its language ("de: "), with "theirs: " if the source's authors wrote it, or with "theirs zh: ".
"""

import argparse
import json
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

_SOURCE = re.compile(r"[\d-]{10}|.*(?=-)")  # the day of a session, or a repository
_TAG = re.compile(r"(?:(theirs)? ?([a-z]{2})?: )?(.*)")


def cases_in(labels: Path, pictures: Path) -> Iterator[tuple[Path, dict[str, Any]]]:
    for section in labels.read_text(encoding="utf-8").removeprefix("# ").split("\n# "):
        heading, *lines = section.splitlines()
        name, _, scale = heading.partition(" ")
        (picture,) = (each for each in pictures.glob(f"{name}.*") if each.suffix != ".json")
        for line in lines:
            place, *descriptions = line.split(" | ")
            boxes = [
                [round(int(edge) * float(scale or 1)) for edge in box.split()]
                for box in place.split(" + ")
                if box != "-"
            ]
            for description in descriptions:
                tagged = _TAG.fullmatch(description)
                assert tagged
                theirs, language, words = tagged.groups()
                yield (
                    picture,
                    {
                        "img_filename": f"screens/{picture.name}",
                        "application": _SOURCE.match(name)[0],
                        "instruction": words,
                        "kind": f"{language or 'en'} {'theirs' if theirs else 'model' if boxes else 'absent'}",
                        "bbox": boxes[0] if boxes else None,
                        "also": boxes[1:],
                    },
                )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("pictures", "labels", "out"):
        parser.add_argument(name, type=Path)
    options = parser.parse_args()
    for part in ("dev", "test"):
        folder, lines = options.out / part, []
        (folder / "screens").mkdir(parents=True, exist_ok=True)
        for labels in sorted(options.labels.glob(f"*-{part}*.txt")):
            source = labels.stem.partition("-")[0]
            for picture, case in cases_in(labels, options.pictures / source / "screens"):
                if not (folder / "screens" / picture.name).exists():
                    for file in picture.parent.glob(f"{picture.stem}.*"):  # with its tree, if it has one
                        shutil.copyfile(file, folder / "screens" / file.name)
                lines.append(json.dumps({"id": f"{part}-{len(lines)}", **case}, ensure_ascii=False))
        (folder / "cases.jsonl").write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
        print(f"{part}: {len(lines)} cases")


if __name__ == "__main__":
    main()
