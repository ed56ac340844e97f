"""The pictures of a set: where they may be, their sizes, and the scenes that they hold."""

import contextlib
import hashlib
import os
from collections.abc import Sequence
from pathlib import Path

from PIL import ExifTags, Image

from pointsay.errors import BadInput
from pointsay.evaluation.box_formats import Size
from pointsay.screen.frame import Frame
from pointsay.screen.images import load_image
from pointsay.screen.node_files import load_nodes, nodes_path
from pointsay.screen.scene import Scene

_PLAIN_HEADERS = ("PNG", "JPEG", "WEBP", "BMP", "GIF")
_TURNED = range(5, 9)  # EXIF orientations that swap width and height


class PictureFolder:
    """Names may lead only to files in or below it, also by way of links."""

    def __init__(self, path: Path) -> None:
        self.path = Path(os.path.normpath(path.absolute()))
        self._real = Path(os.path.realpath(path))
        self._known: dict[str, Path] = {}
        self._folders: dict[str, tuple[Path, bool] | None] = {}
        self._sizes: dict[str, Size] = {}

    def picture(self, name: str) -> Path:
        if name not in self._known:
            parent, file = os.path.split(os.path.normpath(name.replace("\\", "/")))
            if "\0" in name or file in ("", ".", "..") or not (folder := self._folder(parent)):
                raise BadInput(f"{name!r} is not a file in the set's folder. Put it in or below {self.path}.")
            path, is_inside = folder[0] / file, folder[1]
            if not is_inside or (os.path.islink(path) and not self._leads_inside(path)):  # noqa: PTH114 (it never raises)
                raise BadInput(
                    f"{name!r} is a link out of the set's folder. Copy the picture into {self.path}."
                )
            self._known[name] = path
        return self._known[name]

    def _folder(self, name: str) -> tuple[Path, bool] | None:
        """The folder, and whether links keep it inside. Resolving them for each picture would be slow."""
        if name not in self._folders:
            path = Path(os.path.normpath(self.path / name))
            self._folders[name] = (path, self._leads_inside(path)) if path.is_relative_to(self.path) else None
        return self._folders[name]

    def _leads_inside(self, path: Path) -> bool:
        return Path(os.path.realpath(path)).is_relative_to(self._real)

    def size(self, name: str) -> Size:
        if name not in self._sizes:
            self._sizes[name] = size_of(self.picture(name))
        return self._sizes[name]

    def holds_any(self, names: Sequence[str]) -> bool:
        for name in names:
            with contextlib.suppress(BadInput, OSError):
                if self.picture(name).is_file():
                    return True
        return False


def size_of(picture: Path) -> Size:
    """From the file's header alone, where that tells."""
    with contextlib.suppress(Exception), Image.open(picture, formats=_PLAIN_HEADERS) as image:
        turned = "exif" in image.info and image.getexif().get(ExifTags.Base.Orientation) in _TURNED
        return (image.height, image.width) if turned else image.size
    return load_image(picture).size  # which also words whatever is wrong


def elements_beside(picture: Path) -> Path | None:
    beside = nodes_path(picture)
    if not beside.exists():
        return None
    if beside.resolve().parent != picture.parent.resolve():
        raise BadInput(f"{beside} is a link out of its folder. Put a copy in its place.")
    return beside


def load_scene(picture: Path, *, elements: bool = True) -> Scene:
    """A picture, with the accessibility nodes saved beside it if there are any and they are wanted."""
    frame, beside = Frame(load_image(picture)), elements_beside(picture) if elements else None
    return Scene(frame, load_nodes(beside) if beside else ())


def digest_of(file: Path | None) -> str:
    if file is None:
        return ""
    try:
        with file.open("rb") as opened:
            return hashlib.file_digest(opened, "sha256").hexdigest()
    except OSError as error:
        raise BadInput(f"Could not open {file}: {error.strerror}. Check the name of the file.") from error
