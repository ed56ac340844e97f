"""The texts of real programs, each in English and in another language, from the folder that fetch.sh fills."""

import gettext
import json
import re
import struct
import zipfile
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

_LOCALES = {
    "pt": ("pt", "pt_BR", "pt-BR", "pt-PT"),
    "zh": ("zh", "zh_CN", "zh-CN", "zh_Hans"),
    "de": ("de", "de_DE"),
    "fr": ("fr", "fr_FR"),
    "it": ("it", "it_IT"),
    "ja": ("ja", "ja_JP"),
    "es": ("es", "es-419", "es-ES", "es_ES"),
}
_ACCELERATOR = re.compile(r"\s?\([~_&]\w\)|[~_&](?=\w)")
_PLACEHOLDER = re.compile(r"<.*?>|%\(\w+\)\w|%\w+%?|\$\(?\w+\)?\$?|\{[^{}]*\}")
_MESSAGE = re.compile(r"^(?:([\w.-]+)|\s+\.([\w-]+)) *= *(.*)$", re.MULTILINE)
_LONGEST = 120

Pair = tuple[str, str]


def pairs_of(folder: Path, language: str) -> list[Pair]:
    """English and its translation. A text that several programs have comes once for each."""
    pairs = []
    for locale in _LOCALES[language]:
        for program in (_chromium, _mozilla, _gettext, _emoji):
            pairs += sorted({(_clean(a), _clean(b)) for a, b in program(folder, locale) if len(a) < _LONGEST})
    return [(english, other) for english, other in pairs if english and other]


def _clean(text: str) -> str:
    text = _ACCELERATOR.sub("", _PLACEHOLDER.sub(" ", text))
    return "" if "{" in text else " ".join(text.split()).strip(".…:： ")


def _gettext(folder: Path, locale: str) -> Iterator[Pair]:
    """LibreOffice, JupyterLab, Django, Oscar and Wagtail."""
    for path in folder.glob(f"**/{locale}/LC_MESSAGES/*.mo"):
        with path.open("rb") as file:
            catalogue = gettext.GNUTranslations(file)._catalog
        yield from (
            (key.rpartition("\x04")[2], text)
            for key, text in catalogue.items()
            if key and isinstance(key, str)
        )


def _chromium(folder: Path, locale: str) -> Iterator[Pair]:
    locales = folder / "usr/lib/chromium/locales"
    if (locales / f"{locale}.pak").exists():
        english, other = _pak(locales / "en-GB.pak"), _pak(locales / f"{locale}.pak")
        yield from ((english[number], other[number]) for number in english.keys() & other.keys())


def _pak(path: Path) -> dict[int, str]:
    """Version 5: a header, each text's number and offset, then the numbers that repeat an earlier text."""
    data = path.read_bytes()
    count, aliases = struct.unpack_from("<HH", data, 8)
    end = 12 + 6 * (count + 1)
    entries = list(struct.iter_unpack("<HI", data[12:end]))
    texts = [(number, data[a:b].decode(errors="ignore")) for (number, a), (_, b) in pairwise(entries)]
    repeats = struct.iter_unpack("<HH", data[end : end + 4 * aliases])
    return dict(texts) | {number: texts[place][1] for number, place in repeats}


def _mozilla(folder: Path, locale: str) -> Iterator[Pair]:
    """Firefox and Thunderbird, which share many texts."""
    english, other = _language_packs(folder, "en-GB"), _language_packs(folder, locale)
    yield from ((english[key], other[key]) for key in english.keys() & other.keys())


def _language_packs(folder: Path, locale: str) -> dict[tuple[str, str, str], str]:
    texts = {}
    for path in sorted(folder.glob(f"usr/lib/**/langpack-{locale}@*.xpi")):
        with zipfile.ZipFile(path) as pack:
            for name in (each for each in pack.namelist() if each.endswith((".ftl", ".properties"))):
                message, file = "", re.sub(rf"/{locale}(?=/)", "", name)
                for key, attribute, text in _MESSAGE.findall(pack.read(name).decode()):
                    message = key or message
                    if len(text) > 1 and not f"{message}{attribute}".lower().endswith("key"):
                        texts[file, message, attribute] = text
    return texts


def _emoji(folder: Path, locale: str) -> Iterator[Pair]:
    """Unicode's names for emoji and symbols are what people call the looks of icons."""
    paths = [folder / "package/annotations" / each / "annotations.json" for each in ("en", locale)]
    if paths[1].exists():
        english, other = (json.loads(path.read_bytes())["annotations"]["annotations"] for path in paths)
        for symbol in english.keys() & other.keys():
            yield from zip(english[symbol].get("tts", ()), other[symbol].get("tts", ()), strict=False)
