"""Choosing, making, opening and exporting sets."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QDialog, QMenu, QPushButton, QWidget

from pointsay.errors import PointsayError
from pointsay.evaluation import dataset_store
from pointsay.evaluation.box_formats import BoxLayout, EitherLayout
from pointsay.evaluation.case_set import PicturesMissing, set_name
from pointsay.evaluation.dataset_formats import FORMATS, Format
from pointsay.evaluation.exporting import export_set
from pointsay.ui import dialogs
from pointsay.ui.verify.current_set import CurrentSet
from pointsay.ui.verify.grounder_picker import menu_text
from pointsay.ui.widgets import button, column, label, row, tooltip

if TYPE_CHECKING:
    from pointsay.ui.app_context import AppContext


async def open_asking(parent: QWidget, current: CurrentSet, source: dataset_store.DatasetSource) -> bool:
    """Open a set, asking for whatever its file does not say. False if the person would not."""
    try:
        await asyncio.wrap_future(current.editor.save())
    except PointsayError as error:
        title = "Leave your latest verdicts unsaved?"
        if not await dialogs.ask(parent, title, str(error), yes="Leave them", danger=True):
            return False
    while True:
        try:
            await current.open(source)
        except EitherLayout as doubt:
            if not (layout := await _ask_layout(parent, doubt.example)):
                return False
            source = source.model_copy(update={"layout": layout})
        except PicturesMissing:
            if not (
                folder := await dialogs.choose_folder(
                    parent, f"Where are the pictures of {source.path.name}?"
                )
            ):
                return False
            source = source.model_copy(update={"pictures": folder})
        else:
            return True


async def _ask_layout(parent: QWidget, example: str) -> BoxLayout | None:
    dialog, title = QDialog(parent.window()), "What do its boxes mean?"
    picked: list[BoxLayout] = []

    def choice(words: str, layout: BoxLayout) -> QPushButton:
        made = button(words, partial(picked.append, layout))
        made.clicked.connect(dialog.accept)
        return made

    corners = choice("Two corners: x1, y1, x2, y2", "corners")
    sized = choice("A corner and a size: x, y, width, height", "xywh")
    text = label(
        f"Boxes such as {example} can be read either way, and this file does not say which.", wrap=True
    )
    cancel = row(None, button("Cancel", dialog.reject))
    dialog.setWindowTitle(title)
    dialog.setMinimumWidth(440)
    dialog.setLayout(column(label(title, "title"), text, corners, sized, cancel, margin=20, spacing=12))
    return picked[-1] if await dialogs.shown(dialog) else None


class SetMenu(QPushButton):
    def __init__(
        self,
        context: "AppContext",
        current: CurrentSet,
        show: Callable[[dataset_store.DatasetSource], Awaitable[None]],
    ) -> None:
        super().__init__()
        self._context, self._current, self._show_set = context, current, show
        self._menu = QMenu(self)
        self._menu.aboutToShow.connect(self._fill)
        self.setMenu(self._menu)
        current.replaced.connect(self._show_name)
        self._show_name()

    def _show_name(self) -> None:
        self.setText(f"Set: {menu_text(self._current.set.name, 18)}  ▾")
        self.setToolTip(tooltip(str(self._current.set.path)))

    def _fill(self) -> None:
        menu, opened = self._menu, self._current.set
        menu.clear()
        for source in dataset_store.known_sets():
            action = menu.addAction(menu_text(set_name(source.path)), self._later(self._show_set, source))
            action.setCheckable(True)
            action.setChecked(source.path == opened.path)
        menu.addSeparator()
        menu.addAction("New set…", self._later(self._new))
        menu.addAction("Open a file…", self._later(self._open_file))
        menu.addAction("Open a folder…", self._later(self._open_folder))
        menu.addSeparator()
        for title, lines in (("Export", False), ("Export as JSON lines", True)):
            formats = menu.addMenu(title)
            formats.setEnabled(bool(opened.cases))
            for each in FORMATS.values():
                formats.addAction(f"{each.title}…", self._later(self._export, each, lines))
        folder = QUrl.fromLocalFile(opened.path if opened.path.is_dir() else opened.path.parent)
        menu.addAction("Show its folder", partial(QDesktopServices.openUrl, folder)).setEnabled(
            opened.path.exists()
        )

    def _later(self, work: Callable[..., Awaitable[None]], *given: object) -> Callable[[], object]:
        async def run() -> None:
            await work(*given)

        return lambda: self._context.spawn(run())

    async def _new(self) -> None:
        if name := await dialogs.ask_text(self, "New set", "What is it called?"):
            await self._show_set(dataset_store.shelved(dataset_store.unused_folder(name).name))

    async def _open_file(self) -> None:
        if path := await dialogs.choose_file(self, "Open a set", "Cases (*.jsonl *.json);;All files (*)"):
            await self._show_set(dataset_store.DatasetSource(path=path))

    async def _open_folder(self) -> None:
        if path := await dialogs.choose_folder(self, "Open a set's folder"):
            await self._show_set(dataset_store.DatasetSource(path=path))

    async def _export(self, format: Format, lines: bool) -> None:
        opened = self._current.set
        if parent := await dialogs.choose_folder(self, f"Where should the {format.title} folder go?"):
            self._context.tell("Exporting…")
            await asyncio.wrap_future(self._current.editor.save())
            folder = dataset_store.unused_folder(f"{opened.name} {format.title}", parent)
            done = await asyncio.to_thread(export_set, opened, format, folder, lines=lines)
            losses = [*done.losses, *(f"Left out {each.place}: {each.message}" for each in done.problems[:1])]
            summary = f"Wrote {done.count:,} of {len(opened.cases):,} cases to {done.file}."
            self._context.tell(" ".join([summary, *losses]), "warning" if losses else "")
