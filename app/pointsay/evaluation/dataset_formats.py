"""Public annotation formats, translated to and from the fields of Pointsay's own.

Only names are translated on the way in: what a `bbox` means is settled for a whole file, in `conventions`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pydantic import FiniteFloat, TypeAdapter, ValidationError

from pointsay.errors import BadInput

Fields = dict[str, Any]
_NUMBERS = TypeAdapter(list[FiniteFloat])


@dataclass(frozen=True)
class Format:
    """`file` and `pictures` are where its makers keep the annotations and the pictures."""

    title: str
    file: str
    pictures: str
    read: Callable[[Fields], Fields]
    write: Callable[[Fields], Fields]
    has_absent: bool = False
    has_polygons: bool = False


def format_of(fields: Fields) -> Format | None:
    """None for a bare picture, description and box, which any of them could have begun as."""
    if "box_type" in fields or "box_coordinates" in fields:
        return OSWORLD_G
    if "kind" in fields:
        return OWN
    if "data_type" in fields or "data_source" in fields or "file_name" in fields:
        return SCREENSPOT
    if "ui_type" in fields:
        return SCREENSPOT_PRO
    return OWN if fields.keys() & {"img_size", "also", "candidates"} else None


def _renamed(fields: Fields, **old_names: str) -> Fields:
    new_names = {old: new for new, old in old_names.items()}
    return {new_names.get(name, name): value for name, value in fields.items()}


def _read_screenspot(fields: Fields) -> Fields:
    return _renamed(fields, img_filename="file_name", kind="data_type", application="data_source")


def _read_osworld(fields: Fields) -> Fields:
    own = _renamed(fields, img_filename="image_path", img_size="image_size")
    shape, given, types = own.pop("box_type", None), own.pop("box_coordinates", None), own.get("GUI_types")
    if shape == "refusal":
        return own | {"bbox": None}
    if types and isinstance(types, list) and isinstance(types[0], str):
        own.setdefault("kind", types[0].lower())
    try:
        numbers = _NUMBERS.validate_python(given)
    except ValidationError:
        numbers = []
    if shape == "bbox" and len(numbers) == 4:
        x, y, width, height = numbers
        return own | {"bbox": [x, y, x + width, y + height]}
    if shape == "polygon" and len(numbers) >= 6 and len(numbers) % 2 == 0:
        xs, ys = numbers[::2], numbers[1::2]
        return own | {"bbox": [min(xs), min(ys), max(xs), max(ys)], "polygon": numbers}
    raise BadInput(
        'box_type should be "bbox" with box_coordinates [x, y, width, height], '
        '"polygon" with [x1, y1, x2, y2, x3, y3, ...], or "refusal".'
    )


def _sized(box: list[float]) -> list[float]:
    left, top, right, bottom = box
    return [left, top, round(right - left, 4), round(bottom - top, 4)]


def _text_or_icon(own: Fields) -> str:
    return "icon" if own["kind"] == "icon" else "text"


def _write_screenspot(own: Fields) -> Fields:
    return {
        "img_filename": own["img_filename"],
        "bbox": _sized(own["bbox"]),
        "instruction": own["instruction"],
        "data_type": _text_or_icon(own),
        "data_source": own.get("application", ""),
    }


def _write_pro(own: Fields) -> Fields:
    return {
        **{name: own[name] for name in ("img_filename", "bbox", "instruction", "img_size")},
        **{name: own.get(name, "") for name in ("instruction_cn", "application", "platform", "group")},
        "id": str(own["id"]),
        "ui_type": _text_or_icon(own),
    }


def _write_osworld(own: Fields) -> Fields:
    shape, numbers = "refusal", [0.0] * 4
    if own["bbox"]:
        shape, numbers = ("polygon", own["polygon"]) if "polygon" in own else ("bbox", _sized(own["bbox"]))
    return {
        "id": str(own["id"]),
        "image_path": own["img_filename"],
        "image_size": own["img_size"],
        "instruction": own["instruction"],
        "box_type": shape,
        "box_coordinates": numbers,
        "GUI_types": own.get("GUI_types", [own["kind"].capitalize()] if own["bbox"] else []),
    }


OWN = Format("Pointsay", "cases.jsonl", "", dict, dict, has_absent=True, has_polygons=True)
SCREENSPOT = Format(
    "ScreenSpot", "screenspot_desktop.json", "screenspot_imgs", _read_screenspot, _write_screenspot
)
SCREENSPOT_V2 = Format(
    "ScreenSpot-v2", "screenspot_desktop_v2.json", "screenspotv2_image", _read_screenspot, _write_screenspot
)
SCREENSPOT_PRO = Format(
    "ScreenSpot-Pro", "annotations/cases.json", "images", lambda f: _renamed(f, kind="ui_type"), _write_pro
)
OSWORLD_G = Format(
    "OSWorld-G", "OSWorld-G.json", "images", _read_osworld, _write_osworld, has_absent=True, has_polygons=True
)
FORMATS = {each.title.lower(): each for each in (OWN, SCREENSPOT, SCREENSPOT_V2, SCREENSPOT_PRO, OSWORLD_G)}
