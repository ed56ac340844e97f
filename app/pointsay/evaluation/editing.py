"""Changing a set of Pointsay's own: each change is saved at once, and can be undone."""

import dataclasses
import hashlib
import threading
import uuid
from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from pointsay import storage
from pointsay.errors import BadInput, StorageError
from pointsay.evaluation import json_records
from pointsay.evaluation.case import Case, CaseId
from pointsay.evaluation.case_set import CaseSet
from pointsay.screen.geometry import Box
from pointsay.screen.images import png_bytes
from pointsay.screen.node_files import nodes_path, save_nodes
from pointsay.screen.scene import Scene

_LOCK_SECONDS = 20


@dataclasses.dataclass(frozen=True)
class Screenshot:
    """A picture that cases can be made of. `scene` is what a run will see: files keep no window stack."""

    scene: Scene
    name: str
    programs: tuple[tuple[Box, str], ...] = ()  # from the back to the front

    @classmethod
    def of(cls, scene: Scene) -> "Screenshot":
        """This blocks. The same pixels get the same name, so a set holds them once."""
        frame = scene.frame
        digest = hashlib.sha256(repr(frame.image.size).encode() + frame.image.tobytes()).hexdigest()
        windows = [(frame.box_to_image(each.box), each.app) for each in scene.windows if not each.own]
        programs = windows or [(node.box, node.app) for node in scene.nodes if node.app]
        nodes = tuple(dataclasses.replace(node, window=None) for node in scene.nodes)
        return cls(Scene(frame, nodes), f"screens/{digest[:12]}.png", tuple(programs))

    def new_case(self, folder: Path, words: str, picture: Path | None = None) -> Case:
        """With no box yet. `picture` is where the set has this shot, if it has."""
        picture, size = picture or folder / self.name, self.scene.frame.image.size
        return Case(f"{picture.stem[:24]}-{uuid.uuid4().hex[:6]}", picture, words, "found", size=size)

    def with_program(self, case: Case) -> Case:
        """`case`, named for the program that shows its target, or else for the one in front."""
        centres = [Box(*map(round, box)).centre for box in (*case.boxes, *case.rivals)[:1]]
        showing = (app for box, app in reversed(self.programs) if app and all(map(box.contains, centres)))
        return dataclasses.replace(case, application=case.application or next(showing, ""))


def save_cases(file: Path, changes: Mapping[CaseId, Case | None], shots: Mapping[Path, Screenshot]) -> None:
    """Add, replace or, for None, remove cases. Every other line stays as it is, broken or not.

    The file is read afresh under a lock, so what another window or an editor has added is not lost.
    """
    for picture, shot in shots.items():
        if not picture.exists():
            if shot.scene.nodes:
                save_nodes(nodes_path(picture), shot.scene.nodes)
            storage.write_atomic(picture, png_bytes(shot.scene.frame.image))
    try:
        with storage.writing(storage.data_dir()):
            storage.data_dir().mkdir(parents=True, exist_ok=True)
            lock = FileLock(storage.data_dir() / "sets.lock")
        with lock.acquire(_LOCK_SECONDS):
            storage.write_atomic(file, _changed(file, dict(changes)))
    except Timeout as error:
        raise StorageError("Another Pointsay is saving a set. Try again in a moment.") from error


def _changed(file: Path, changes: dict[CaseId, Case | None]) -> bytes:
    data = json_records.read_bytes(file) if file.exists() else b""
    if not json_records.is_lines(data):
        raise BadInput(f"{file} no longer has a case on each line. Open it again.")
    lines, removes = [], None in changes.values()
    for number, line in enumerate(data.splitlines(), start=1):
        fields = json_records.fields_of(line) or {}
        name = f"line-{number}" if fields.get("id") is None else fields["id"]
        if fields and isinstance(name, str | int) and name in changes:
            if case := changes.pop(name):
                lines.append(json_records.line_of(case.to_json(file.parent)))
        elif fields and removes and fields.get("id") is None:  # its line, and so its name, would change
            lines.append(json_records.line_of(fields | {"id": name}))
        else:
            lines.append(line)
    lines += [json_records.line_of(case.to_json(file.parent)) for case in changes.values() if case]
    changed = b"".join(line + b"\n" for line in lines)
    if len(changed) > storage.MAX_JSON_BYTES:
        raise BadInput(f"{file} is full, at {storage.MAX_JSON_BYTES // 2**20} MB. Start another set.")
    return changed


class Change(NamedTuple):
    """`before` is None for a case that was added, and `after` for one that was deleted."""

    before: Case | None
    after: Case | None
    position: int


class SetEditor:
    """Changes show in `cases` at once. Each returns a future that is done when the disk has it too.

    Saving goes on in one thread, which outlives the window. What fails is tried again with the next change.
    """

    def __init__(self, opened: CaseSet) -> None:
        self.set = opened
        self.cases = opened.cases
        self.history: list[Change] = []
        self._unsaved: dict[CaseId, Case | None] = {}
        self._shots: dict[Path, Screenshot] = {}
        self._lock = threading.Lock()
        self._saver = ThreadPoolExecutor(1, "pointsay-set")

    def index_of(self, name: CaseId) -> int | None:
        return next((index for index, case in enumerate(self.cases) if case.id == name), None)

    def find(self, picture: Path, words: str) -> Case | None:
        return next((c for c in self.cases if c.instruction == words and c.picture == picture), None)

    def put(self, case: Case, shot: Screenshot | None = None, *, amends: bool = False) -> Future[None]:
        """With `amends` it is undone together with the last change, if that was to the same case."""
        index = self.index_of(case.id)
        change = (
            Change(None, case, len(self.cases)) if index is None else Change(self.cases[index], case, index)
        )
        last = self.history[-1] if self.history else None
        if amends and last and last.after and last.after.id == case.id:
            self.history[-1] = last._replace(after=case)
        else:
            self.history.append(change)
        if shot:
            with self._lock:
                self._shots[case.picture] = shot
        return self._apply(change)

    def delete(self, case: Case) -> Future[None]:
        """Its picture stays in the folder."""
        index = self.index_of(case.id)
        assert index is not None
        self.history.append(Change(self.cases[index], None, index))
        return self._apply(self.history[-1])

    def undo(self) -> Future[None]:
        before, after, index = self.history.pop()
        return self._apply(Change(after, before, index))

    def save(self) -> Future[None]:
        return self._saver.submit(self._save)

    def _apply(self, change: Change) -> Future[None]:
        before, after, index = change
        case = after or before
        assert case and self.set.is_editable
        self.cases[index : index + bool(before)] = [after] if after else []
        with self._lock:
            self._unsaved[case.id] = after
        return self.save()

    def _save(self) -> None:
        with self._lock:
            changes, shots, self._unsaved, self._shots = self._unsaved, self._shots, {}, {}
        try:
            if changes:
                save_cases(self.set.path, changes, shots)
        except BaseException:
            with self._lock:
                self._unsaved, self._shots = changes | self._unsaved, shots | self._shots
            raise
