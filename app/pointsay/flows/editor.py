"""A flow that is being changed, with undo. Every change is written to its file."""

import threading
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from pointsay.flows import flow_store
from pointsay.flows.flow import Flow, FlowStep
from pointsay.flows.flow_file import load_flow, save_flow

_MOST_UNDOS = 500


class Editor:
    """Only `save` and `reread` touch the disk. `changed` is called after each change."""

    def __init__(self, flow: Flow, changed: Callable[[], None]) -> None:
        self.flow = flow
        self.undos: list[Flow] = []
        self.redos: list[Flow] = []
        self._changed = changed
        self._path = flow.path
        self._stored = flow if flow.path else None
        self._lock = threading.Lock()

    @property
    def path(self) -> Path | None:
        return self._path

    @property
    def is_saved(self) -> bool:
        return self._stored == self.flow

    def change(self, flow: Flow) -> None:
        if flow != self.flow:
            self.undos = [*self.undos[-_MOST_UNDOS:], self.flow]
            self.redos.clear()
            self._take(flow)

    def undo(self) -> None:
        if self.undos:
            self.redos.append(self.flow)
            self._take(self.undos.pop())

    def redo(self) -> None:
        if self.redos:
            self.undos.append(self.flow)
            self._take(self.redos.pop())

    def splice(self, start: int, end: int, *steps: FlowStep) -> None:
        self.change(self.flow.with_steps([*self.flow.steps[:start], *steps, *self.flow.steps[end:]]))

    def move(self, index: int, to: int) -> None:
        steps = list(self.flow.steps)
        if 0 <= to < len(steps):
            steps.insert(to, steps.pop(index))
            self.change(self.flow.with_steps(steps))

    def save(self) -> Flow:
        """The flow as it now stands in its file. A new one, or a changed example, gets a file of its own."""
        with self._lock:
            flow = self.flow
            if flow != self._stored:
                is_new = not self._path or flow_store.is_example(self._path)
                path = flow_store.free_path(flow.name) if is_new or not self._path else self._path
                save_flow(flow, path)
                self._path, self._stored = path, flow
            return replace(flow, path=self._path)

    def reread(self) -> Flow | None:
        """The flow in the file, if another program has changed that."""
        with self._lock:
            if not (self._path and self.is_saved and self._path.exists()):
                return None
            flow = load_flow(self._path)
            if flow == self._stored:
                return None
            self._stored = flow
            return flow

    def _take(self, flow: Flow) -> None:
        self.flow = flow
        self._changed()
