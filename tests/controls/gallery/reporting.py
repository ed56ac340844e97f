"""What the galleries that are programs share. It runs under the system's Python too."""

import json
from pathlib import Path

from answering import Answers

FORM = json.loads(Path(__file__).with_name("form.json").read_text())


class Gallery(Answers):
    def __init__(self):
        super().__init__()
        self.readers = {}

    def values(self):
        return {label: read() for label, read in self.readers.items()}
