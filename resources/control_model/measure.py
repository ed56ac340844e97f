"""How many labelled controls a reading from pixels has, with and without the control model.

Run from the repository's root: python -m resources.control_model.measure PICTURES LABELS
"""

import argparse
from collections import Counter
from dataclasses import replace
from pathlib import Path

from PIL import Image

from pointsay.perception.assembly import Assembler
from pointsay.perception.elements import TOGGLES, Element, Reading, Role
from pointsay.perception.layout import likeness
from pointsay.perception.pixels.control_model import ROLES
from pointsay.perception.pixels.pixel_detection import PixelDetector
from pointsay.perception.pixels.tracing import trace
from pointsay.screen.frame import Frame
from pointsay.screen.geometry import Box
from pointsay.screen.scene import Scene
from resources.control_model.screens import Screen, screens_in


def _is_it(element: Element, box: Box) -> bool:
    """A toggle's element takes in its label."""
    return element.box.contains(box.centre) and (element.role in TOGGLES or likeness(element.box, box) > 0.4)


def counted(screen: Screen, reading: Reading) -> Counter[tuple[Role, str]]:
    counts: Counter[tuple[Role, str]] = Counter()
    for kind, role in enumerate(ROLES):
        labelled = [box for each, box in screen.controls if each == kind]
        read = [
            each
            for each in reading.elements
            if (Role.FIELD if each.role is Role.PASSWORD else each.role) is role
            if (each.words or role is not Role.BUTTON)
            if not any(box.contains(each.box.centre) for box in screen.skipped)
        ]
        counts[role, "labelled"] += len(labelled)
        counts[role, "found"] += sum(any(_is_it(each, box) for each in read) for box in labelled)
        counts[role, "false"] += sum(not any(_is_it(each, box) for box in labelled) for each in read)
    return counts


def report(title: str, counts: Counter[tuple[Role, str]]) -> None:
    print(title)
    for name, roles in (*((role, [role]) for role in ROLES), ("all", ROLES)):
        labelled, found, false = (
            sum(counts[role, key] for role in roles) for key in ("labelled", "found", "false")
        )
        print(f"  {name}: {found} of {labelled}, and {false} false")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("pictures", "labels"):
        parser.add_argument(name, type=Path)
    options, detector = parser.parse_args(), PixelDetector()
    alone, both = Counter(), Counter()
    for screen in screens_in(options.pictures, options.labels):
        scene = Scene(Frame(Image.open(screen.picture).convert("RGB")))
        survey = detector.survey(scene.frame.pixels, trace(scene.frame.pixels, 12))
        alone += counted(screen, Assembler().assemble(scene, replace(survey, controls=[])))
        both += counted(screen, Assembler().assemble(scene, survey))
    report("By rules alone", alone)
    report("With the control model", both)


if __name__ == "__main__":
    main()
