"""Files that people wrote, in whichever encoding their program saved them."""

import codecs
import re
from pathlib import Path
from typing import NamedTuple

from pointsay.errors import BadInput

ENCODINGS = {
    "windows-1252": "Western European",
    "windows-1250": "Central European",
    "windows-1251": "Cyrillic",
    "windows-1253": "Greek",
    "windows-1254": "Turkish",
    "windows-1255": "Hebrew",
    "windows-1256": "Arabic",
    "windows-1257": "Baltic",
    "cp874": "Thai",
    "cp932": "Japanese, Shift JIS",
    "euc-jp": "Japanese, EUC",
    "gb18030": "Simplified Chinese",
    "big5hkscs": "Traditional Chinese",
    "cp949": "Korean",
    "koi8-r": "Cyrillic, Unix",
    "iso-8859-2": "Central European, Unix",
    "mac-roman": "Western European, Mac",
    "cp850": "Western European, DOS",
}
"""Those that are guessed among, besides Unicode. Any other that Python knows can be named."""

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
# A few accents fit many encodings about as well, so the commonest wins unless it is far behind.
_ODDS = {"cp1252": 2.5}


class Text(NamedTuple):
    text: str
    encoding: str = ""  # empty for Unicode, about which there is no doubt
    notes: tuple[str, ...] = ()


def read_limited(path: Path, megabytes: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(megabytes * 2**20 + 1)
    except OSError as error:
        raise BadInput(f"Could not open {path}: {error.strerror}. Check the name of the file.") from error
    if len(data) > megabytes * 2**20:
        raise BadInput(f"{path.name} is larger than {megabytes} MB. Split it into smaller files.")
    return data


def checked_encoding(name: str) -> str:
    try:
        b"a".decode(name, "replace")
    except (LookupError, ValueError):
        raise BadInput(
            f'"{name[:40]}" is not an encoding. Use a name such as utf-8, windows-1250 or shift_jis.'
        ) from None
    return name


def decoded(data: bytes, name: str, remedy: str, encoding: str = "") -> Text:
    """`encoding` is for a file that is not Unicode. `remedy` is what to do about a wrong guess."""
    # Only these lines tell encodings apart, and the detector reads no more than the start of what it gets.
    telling = [line for line in data.rstrip(b"\0\x1a").splitlines(True) if not line.isascii() or 0 in line]
    found = _detected(b"".join(telling)) if telling else "utf-8"
    is_unicode = found in _UNICODE
    used = found if is_unicode else encoding or found
    try:
        text = data.decode(used or "utf-8").lstrip("\ufeff").rstrip("\x00\x1a")
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        if used:
            raise BadInput(f"{name}, line {line}: The text is not in the encoding {used}. {remedy}") from None
        text = "\x00"
    if "\x00" in text:
        raise BadInput(
            f"{name} is not a text file, or holds NUL or other control codes. Save it as UTF-8 text."
        )
    if is_unicode:
        overruled = encoding and telling and not codecs.lookup(encoding).name.startswith("utf")
        return Text(
            text, notes=(f"{name} is Unicode, so it is not read as {encoding}.",) if overruled else ()
        )
    notes = () if encoding else (f"{name} does not say its encoding. {_guess(text, used)} {remedy}",)
    return Text(text, used, (*notes, *_mixture(data, telling, name, used, is_guess=not encoding)))


def _detected(data: bytes) -> str:
    import chardet

    guesses = chardet.detect_all(
        data,
        ignore_threshold=True,
        max_bytes=len(data),
        compat_names=False,
        include_encodings=[*_UNICODE, *ENCODINGS],
    )
    best = max(guesses, key=lambda each: each["confidence"] * _ODDS.get(each["encoding"] or "", 1))
    codec = codecs.lookup(best["encoding"]).name if best["encoding"] else ""
    return next((name for name in ENCODINGS if codecs.lookup(name).name == codec), codec)


def _guess(text: str, encoding: str) -> str:
    """With words that show at a glance whether it is right."""
    words: dict[str, None] = {}
    for word in re.finditer(r'[^\s,;|"]+', text):
        if not word[0].isascii() and len(words := words | {word[0][:20]: None}) == 3:
            break
    script = f" ({ENCODINGS[encoding]})" if encoding in ENCODINGS else ""
    sample = f', which gives "{" ".join(words)}"' if words else ""
    return f"The guess is {encoding}{script}{sample}."


def _mixture(data: bytes, telling: list[bytes], name: str, encoding: str, *, is_guess: bool) -> list[str]:
    """Joined files may be partly UTF-8, which no one encoding reads. A line may also look so by chance."""
    in_utf8 = {line: line.decode("utf-8", "ignore").encode() == line for line in telling}
    count = sum(in_utf8.values())
    if not count:
        return []
    is_mostly = is_guess and 2 * count >= len(in_utf8)
    odd = next((line for line in telling if in_utf8[line] != is_mostly), telling[0])
    number = data.splitlines(True).index(odd) + 1 if odd[-1] in b"\r\n" else len(data.splitlines())
    if is_mostly:
        raise BadInput(f"{name}, line {number}: The text is damaged or mixes encodings. Save it as UTF-8.")
    return [f"{name}, line {number} may be UTF-8, which the encoding {encoding} would garble. Check it."]
