"""Lines to learn from: drawn ones, whose text is known, and real ones as the full model reads them."""

import io
import string
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from random import Random
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from pointsay.perception.boxes import Pixels, crop, enclose
from pointsay.perception.ocr.line_images import QUICK, clean_strip
from pointsay.perception.ocr.recogniser import Recogniser
from pointsay.perception.ocr.word_model import ALPHABET, OTHER
from pointsay.perception.pixels.text_lines import find_lines
from pointsay.perception.pixels.tracing import trace
from resources.engine.wordings import labels

_USUAL = (
    "DejaVuSans", "LiberationSans-Regular", "NotoSans-Regular", "OpenSans-Regular", "Roboto-Regular",
    "Cantarell-Regular", "Inter-Regular", "Carlito-Regular", "Lato-Regular", "tahoma",
)  # fmt: skip
_RARER = (
    "DejaVuSans-Bold", "DejaVuSansMono", "DejaVuSerif", "LiberationSans-Bold", "LiberationSans-Italic",
    "LiberationSerif-Regular", "LiberationSerif-Bold", "LiberationMono-Regular", "NotoSans-Bold",
    "OpenSans-Semibold", "OpenSans-Light", "OpenSans-Italic", "Roboto-Medium", "Cantarell-Bold",
    "Inter-SemiBold", "Carlito-Bold", "Lato-Bold", "Hack-Regular", "tahomabd",
)  # fmt: skip
_ACCENTS = {"a": "áàâäãåą", "e": "éèêëęě", "i": "íìîïı", "o": "óòôöõøő", "u": "úùûüů", "c": "çćč", "n": "ñń"}
_ACCENTS |= {"s": "śšşß", "z": "żźž", "l": "ł", "A": "ÄÁÀÅ", "E": "ÉÈ", "O": "ÖÓØ", "U": "ÜÚ", "r": "ř"}
_SCRIPTS = range(0x430, 0x450), range(0x3B1, 0x3CA)  # Cyrillic and Greek
_SIGNS = "€£©®°×•«»§±—"
_FORMS = ("{}:", "{}.", "{}?", "{}!", "({})", "{},", '"{}"', "[{}]", "{}*", "{}'s", "{} -", "{} >", "/{}/")
_UNSURE = 0.8  # the full model's chance, below which a real line's character is taken for no writing


class Sample(NamedTuple):
    strip: Pixels
    text: str


def in_alphabet(text: str) -> str:
    return "".join(each if each in ALPHABET else OTHER for each in text)


def real_lines(picture: Path, recogniser: Recogniser) -> Iterator[Sample]:
    pixels = np.asarray(Image.open(picture).convert("RGB"))
    drawing = trace(pixels, 12)
    boxes = [box for line in find_lines(drawing) if 1.5 < (box := enclose(line)).width / box.height < 30]
    for box, letters in zip(boxes, recogniser.read(pixels, boxes, drawing.unit), strict=True):
        strip = clean_strip(crop(pixels, box.grown(1)), drawing.unit, QUICK)
        read = letters[:-3] if strip.ellipsis else letters
        text = "".join(each.text if each.chance > _UNSURE or each.text == " " else OTHER for each in read)
        yield Sample(strip.pixels, in_alphabet(text.strip()) or OTHER)


def drawn_lines(data: Path, count: int, random: Random) -> Iterator[Sample]:
    words = (data / "debian/usr/share/dict/american-english").read_text(encoding="utf-8").split()
    words = [word for word in words if "'" not in word]
    phrases = [each for label in labels().values() for each in (label.text, label.text, *label.goals[:2])]
    for _ in range(count):
        text = _text(words, phrases, random)
        if (strip := _strip(text, data, random)) is not None:
            yield Sample(strip, in_alphabet(text))


def _text(words: list[str], phrases: list[str], random: Random) -> str:
    """A quarter of it is no word of any language, so that letters are read and not guessed."""
    kind = random.random()
    if kind < 0.35:
        text = " ".join(random.choice(phrases).split()[:3])
    elif kind < 0.75:
        text = random.choice("     _-./@").join(random.sample(words, random.choice((1, 1, 2))))
    elif kind < 0.85:
        text = "".join(random.choices(string.ascii_lowercase + "ilrnmtf ", k=random.randint(3, 10)))
    elif kind < 0.87:
        text = "".join(
            chr(random.choice(script)) for script in [random.choice(_SCRIPTS)] * random.randint(3, 9)
        )
    else:
        signs = string.ascii_letters + 3 * string.digits + string.punctuation + _SIGNS + "    "
        text = "".join(random.choices(signs, k=random.randint(2, 8)))
    text = random.choices((text, text.capitalize(), text.title(), text.upper()), (10, 5, 3, 2))[0]
    if random.random() < 0.12:
        text = random.choice(("{0} {1}", "{0}{1}", "{1} {0}")).format(
            text, random.choice((0, 1, 1, 2, 5, 10, 2019))
        )
    if random.random() < 0.2:
        text = random.choice(_FORMS).format(text)
    if random.random() < 0.1 and (plain := [at for at, each in enumerate(text) if each in _ACCENTS]):
        at = random.choice(plain)
        text = text[:at] + random.choice(_ACCENTS[text[at]]) + text[at + 1 :]
    return " ".join(text.split())


@cache
def _font(data: Path, name: str, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(min(data.rglob(f"{name}.[ot]tf")), size, layout_engine=ImageFont.Layout.BASIC)


def _strip(text: str, data: Path, random: Random) -> Pixels | None:
    size = random.choice((10, 11, 11, 12, 12, 12, 13, 13, 13, 14, 14, 15, 16, 18, 20, 24))
    fine = 3 if random.random() < 0.35 and size < 16 else 1  # unhinted, at any part of a pixel
    font = _font(data, random.choice(_USUAL if random.random() < 0.7 else _RARER), size * fine)
    page = Image.new("L", ((round(font.getlength(text) / fine) + 12) * fine, 2 * size * fine))
    draw = ImageDraw.Draw(page)
    draw.fontmode = "1" if fine == 1 and size < 14 and random.random() < 0.1 else "L"
    draw.text((4 * fine + random.randrange(fine), 3 * fine), text, 255, font)
    ink = np.asarray(page.reduce(fine), np.float32) / 255
    stretch, blur = random.uniform(0.88, 1.1), random.uniform(0.05, 0.22)
    if random.random() < 0.25:
        ink = cv2.resize(ink, None, fx=stretch, fy=1, interpolation=cv2.INTER_LINEAR)
    if random.random() < 0.3:  # as subpixel smoothing looks in grey
        ink = cv2.filter2D(ink, -1, np.array([[blur, 1 - 2 * blur, blur]]))
    grey = (240 - random.uniform(110, 235) * ink.clip(0, 1) ** random.uniform(0.6, 1.4)).astype(np.uint8)
    x, y, width, height = cv2.boundingRect((grey < 240 - random.uniform(15, 50)).view(np.uint8))
    if min(width, height) < 5 or min(x, y) < 1:
        return None
    if random.random() < 0.15:
        Image.fromarray(grey).save(jpeg := io.BytesIO(), "JPEG", quality=random.randint(60, 92))
        grey = np.asarray(Image.open(jpeg))
    patch = cv2.cvtColor(grey[y - 1 : y + height + 1, x - 1 : x + width + 1], cv2.COLOR_GRAY2RGB)
    strip = clean_strip(patch, max(round(size * random.uniform(0.7, 1.1)), 11), QUICK)
    return None if strip.ellipsis else strip.pixels
