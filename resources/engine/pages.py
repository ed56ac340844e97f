"""Screens of the example pages of real web kits, relabelled at random, with the DOM as the truth."""

import io
import shutil
from contextlib import suppress
from pathlib import Path
from random import Random

from PIL import Image
from playwright.sync_api import Error, Page, sync_playwright

from pointsay.perception import colours
from pointsay.perception.elements import Role
from pointsay.screen.geometry import Box
from resources.engine.truth import Control, Look, save
from resources.engine.wordings import labels

# Each npm package, which `fetch.sh` unpacks, and where its pages are.
KITS = {
    "admin-lte-3.2.0": ("index*.html", "pages/*/*.html"),
    "admin-lte-2.4.18": ("index*.html", "pages/*/*.html"),
    "gentelella-1.4.0": ("production/*.html",),
    "startbootstrap-sb-admin-2-4.1.4": ("*.html",),
    "tabler-ui-0.0.34": ("dist/*.html", "dist/docs/*.html"),
    "fomantic-ui-2.9.4": ("examples/*.html", "examples/components/*.html"),
    "office-ui-fabric-js-1.5.0": ("dist/documentation/Components/*/*.html",),
}
_FONTS = ("DejaVu Sans", "Noto Sans", "Liberation Sans", "Liberation Serif")
_SIZES = ((1024, 700), (1100, 640), (1280, 640), (1280, 720), (800, 600), (420, 800))
_SCRIPT = Path(__file__).with_name("page.js")
_SCREENS_A_PAGE = 3


def capture(kit: str, stems: list[Path], random: Random, kits: Path) -> None:
    files = sorted(file for pattern in KITS[kit] for file in (kits / kit).resolve().glob(pattern))
    look, font, (width, height) = Look.drawn(random), random.choice(_FONTS), random.choice(_SIZES)
    scale = 1.5 if width < 500 else random.choice([1, 1, 1, 1.25])
    dark = random.random() < 0.2
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        page = browser.new_page(
            viewport={"width": width, "height": height}, device_scale_factor=scale, offline=True
        )
        page.add_init_script(path=_SCRIPT)
        left = list(stems)
        for file in random.choices(files, k=len(stems)):
            with suppress(Error):  # a page whose own scripts never finish
                page.goto(file.as_uri(), timeout=20_000)
                page.evaluate("([font, dark]) => engine.dress(font, dark)", [font, dark])
                for turn in range(min(_SCREENS_A_PAGE, len(left))):
                    page.evaluate("how => engine.vary(...how)", [random.random(), _new_labels(random), turn])
                    if len(controls := _controls(page, scale, dark=dark)) < 12:
                        break
                    image = Image.open(io.BytesIO(page.screenshot(type="jpeg", quality=100)))
                    save(left.pop(0), image.convert("RGB"), controls, look)
            if not left:
                break
        browser.close()


def _new_labels(random: Random) -> list[str]:
    """The commonest labels come first in their lists, and are drawn most often. Some bring a near miss."""
    known = list(labels().values())
    drawn = random.choices(known, [1 / (60 + each.rank) for each in known], k=80)
    return list(
        dict.fromkeys(text for e in drawn for text in (e.text, *e.near_misses[: random.random() < 0.25]))
    )


def _controls(page: Page, scale: float, *, dark: bool) -> list[Control]:
    controls = []
    for each in page.evaluate("engine.controls()"):
        face = each.pop("face")
        box = Box(*(round(edge * scale) for edge in each["box"]))
        colour = colours.name(tuple(face)) if face and not dark else ""
        controls.append(Control(**each | {"role": Role(each["role"]), "box": box, "colour": colour}))
    return controls
