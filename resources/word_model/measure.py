"""How many lines the word model takes on, and how often it then differs from the full model.

Run from the repository's root: python -m resources.word_model.measure PICTURE...
"""

import argparse
from itertools import groupby
from pathlib import Path

from pointsay.perception.ocr.recogniser import Recogniser
from pointsay.perception.ocr.word_model import WordModel
from resources.word_model.samples import real_lines


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pictures", type=Path, nargs="+", help="screenshots that it did not learn from")
    recogniser, model = Recogniser(), WordModel()
    lines = [line for picture in parser.parse_args().pictures for line in real_lines(picture, recogniser)]
    taken = differing = 0
    for strip, theirs in lines:
        if steps := model.read(strip):
            ours = "".join(steps.alphabet[number] for number, _ in groupby(steps.classes))
            taken += 1
            if ours.split() != theirs.split():
                differing += 1
                print(f"{ours!r}, where the full model has {theirs!r}")
    print(f"{len(lines)} lines, {taken} taken on, {differing} read otherwise")


if __name__ == "__main__":
    main()
