import re
from pathlib import Path


def examples(page, after=""):
    """The Python examples of a page of the docs, from a heading on."""
    text = (Path(__file__).parents[2] / page).read_text(encoding="utf-8")
    return re.findall(r"```python\n(.*?)```", text[text.index(after) :], re.DOTALL)
