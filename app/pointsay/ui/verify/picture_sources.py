"""Where a picture to try comes from: the screen, a file, the clipboard or a drop."""

import asyncio
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QMimeData, Qt, Signal
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QApplication, QWidget

from pointsay.errors import BadInput
from pointsay.evaluation.picture_folder import load_scene
from pointsay.screen.frame import Frame
from pointsay.screen.images import MAX_PIXELS
from pointsay.screen.scene import Scene
from pointsay.ui import dialogs
from pointsay.ui.qt_images import from_qimage
from pointsay.ui.widgets import button, row

if TYPE_CHECKING:
    from pointsay.ui.app_context import AppContext

_DELAY = 3
_PICTURES = "Pictures (*.png *.jpg *.jpeg *.webp *.bmp *.gif *.tif *.tiff);;All files (*)"


def file_in(data: QMimeData) -> Path | None:
    return next((Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()), None)


def is_usable(data: QMimeData | None) -> bool:
    return data is not None and (data.hasImage() or file_in(data) is not None)


class PictureSources(QWidget):
    taken = Signal(object)  # a Scene
    set_given = Signal(object)  # the Path of a set that was dropped or pasted

    def __init__(self, context: "AppContext") -> None:
        super().__init__()
        self.freeze = button(
            "Freeze screen", lambda: context.spawn(self._freeze(0)), tip="Take a picture of it (F)"
        )
        self.later = button(
            f"…in {_DELAY} s", lambda: context.spawn(self._freeze(_DELAY)), tip="Time to open a menu"
        )
        self.open = button("Open picture…", lambda: context.spawn(self._open()))
        self.paste = button("Paste", lambda: self.take(QApplication.clipboard().mimeData()))
        self._context = context
        self.setLayout(row(self.freeze, self.later, self.open, self.paste, spacing=6))

    def take(self, data: QMimeData | None) -> None:
        if data and (path := file_in(data)):
            self._context.spawn(self._take_file(path))
        elif data and data.hasImage():
            self._context.spawn(self._take_image(QImage(data.imageData())))
        else:
            self._context.tell("There is no picture on the clipboard. Copy one first.", "warning")

    async def _freeze(self, delay: int) -> None:
        self._context.controller.resume()
        self.later.setEnabled(False)
        try:
            for left in range(delay, 0, -1):
                self.later.setText(f"…in {left} s")
                await asyncio.sleep(1)
            scene = await self._context.controller.look()
        finally:
            self.later.setText(f"…in {_DELAY} s")
            self.later.setEnabled(True)
        self.taken.emit(scene)

    async def _open(self) -> None:
        if path := await dialogs.choose_file(self, "Open a picture", _PICTURES):
            await self._take_file(path)

    async def _take_file(self, path: Path) -> None:
        if path.is_dir() or path.suffix.lower() in (".json", ".jsonl"):
            self.set_given.emit(path)
        else:
            self.taken.emit(await asyncio.to_thread(load_scene, path))

    async def _take_image(self, image: QImage) -> None:
        if not 0 < image.width() * image.height() <= MAX_PIXELS:
            raise BadInput(f"That picture is empty, or has more than {MAX_PIXELS // 10**6} million pixels.")
        self.taken.emit(await asyncio.to_thread(_scene_of, image))


def _scene_of(image: QImage) -> Scene:
    image.setDevicePixelRatio(1)
    flat = QImage(image.size(), QImage.Format.Format_RGB32)
    flat.fill(Qt.GlobalColor.white)
    with QPainter(flat) as painter:
        painter.drawImage(0, 0, image)
    return Scene(Frame(from_qimage(flat)))
