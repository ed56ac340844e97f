"""Finishing a half-typed label from those on the screen."""

import re
from collections.abc import Iterable

_LEAST_TYPED = 2  # letters of a label
_LONGEST_LABEL = 60


def ending_of(line: str, labels: Iterable[str]) -> str:
    """What to add to `line` so that it ends in a whole label. The label that has most of it typed wins."""
    starts = [found.start() for found in re.finditer(r"(?<![\w'’])\w", line)]
    if line.count('"') % 2 and re.match(r"\s*type\b", line, re.IGNORECASE):  # text that is to be typed
        return ""
    known = sorted(
        {" ".join(label.split()).rstrip(":*. …") for label in labels if len(label) <= _LONGEST_LABEL}, key=len
    )
    # The first word alone is more likely to become a verb than a label.
    for typed in (line[start:].casefold() for start in starts if start or " " in line or line[0].isupper()):
        fitting = [label for label in known if label.casefold().startswith(typed)]
        if fitting and len(typed) >= _LEAST_TYPED:
            return fitting[0][len(typed) :]
    return ""
