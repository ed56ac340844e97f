"""The licences of Pointsay, its models and the libraries that it runs on, as plain text."""

import re
import sys
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

GENERATED = Path(__file__).with_name("licences.txt")
"""Written when an installer is built, from what went into it."""

_ICON_CREDITS = Path(__file__).parent / "perception/icons/data/CREDITS.txt"
_WORD_CREDITS = Path(__file__).parent / "grounding/offline/words/data/CREDITS.txt"
_OCR_LICENCE = Path(__file__).parent / "perception/ocr/data/LICENCE.txt"
_LICENCE_FILE = re.compile(r"(licen[cs]e|copying|notice|thirdpartynotices)(?!.*\.pyc?$)", re.IGNORECASE)
_LOOKED_UP = {
    "pyinstaller": "GPL-2.0-or-later WITH Bootloader-exception",  # its classifier omits the exception
}
_MODELS = """\
Text: PP-OCRv6 by the PaddlePaddle authors, converted by RapidOCR and changed for Pointsay. Apache-2.0.
Plain words, controls, icons and ranking: Pointsay's own models. MIT."""


def notices() -> str:
    """Several hundred kilobytes. From source it takes a second to gather, so call it off the UI thread."""
    if getattr(sys, "frozen", False):
        return GENERATED.read_text(encoding="utf-8")
    return describe(_needed_by("pointsay"))


def describe(libraries: Iterable[metadata.Distribution], more: Iterable[tuple[str, str]] = ()) -> str:
    """A summary, the titled sections in `more`, then each library's own licence texts."""
    ordered = sorted(libraries, key=lambda each: (each.name != "pointsay", each.name.lower()))
    titles = [f"{each.name} {each.version}: {licence_of(each) or 'no licence stated'}" for each in ordered]
    sections = [
        ("Software", "\n".join(titles)),
        ("Models", f"{_MODELS}\n\n{_ICON_CREDITS.read_text(encoding='utf-8')}"),
        ("Words", _WORD_CREDITS.read_text(encoding="utf-8")),
        ("PP-OCRv6", _OCR_LICENCE.read_text(encoding="utf-8")),
        *more,
        *zip(titles, map(_texts, ordered), strict=True),
    ]
    return "\n\n".join(f"{title}\n{'=' * len(title)}\n\n{text.strip()}\n" for title, text in sections)


def licence_of(library: metadata.Distribution) -> str:
    """What its metadata calls its licence, or "" if it does not say."""
    fields = library.metadata.json
    classified = [
        line.rpartition(" :: ")[2]
        for line in fields.get("classifier", ())
        if line.startswith("License ::") and not line.endswith("OSI Approved")
    ]
    named = str(fields.get("license", "")).strip().partition("\n")[0]
    stated = fields.get("license_expression") or " AND ".join(classified) or named
    return _LOOKED_UP.get(library.name, str(stated))


def _texts(library: metadata.Distribution) -> str:
    files = [
        Path(str(library.locate_file(file)))
        for file in library.files or ()
        if _LICENCE_FILE.match(file.name) or file.parent.name == "licenses"
    ]
    texts = [file.read_text(encoding="utf-8", errors="replace").strip() for file in files if file.is_file()]
    source = f"Source: https://pypi.org/project/{library.name}/{library.version}/"
    return "\n\n".join(dict.fromkeys(texts if library.name == "pointsay" else [source, *texts]))


def _needed_by(name: str) -> list[metadata.Distribution]:
    """The installed distribution `name` and all that it depends on."""
    found, seen, waiting = {}, set(), [(name, "")]
    while waiting:
        name, extra = wanted = waiting.pop()
        if wanted in seen:
            continue
        seen.add(wanted)
        try:
            found[name] = metadata.distribution(name)
        except metadata.PackageNotFoundError:
            continue
        for need in map(Requirement, found[name].requires or ()):
            if not need.marker or need.marker.evaluate({"extra": extra}):
                waiting += [(canonicalize_name(need.name), each) for each in ("", *need.extras)]
    return list(found.values())
