"""A flow that is being changed, with undo. Every change is written to its file."""

import threading
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from pointsay.flows import flow_store
from pointsay.flows.flow import Flow, FlowStep
from pointsay.flows.flow_file import load_flow, save_flow
from pointsay.flows.logic.statements import If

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

    def add(self, index: int, step: FlowStep) -> int:
        """Under the step at `index`, inside the block that it heads or is in. Returns its own index."""
        steps = self.flow.steps
        at, depth = index + 1, steps[index].depth + steps[index].opens_block if index >= 0 else 0
        instruction = step.instruction
        for above in range(index, -1, -1):  # out of the blocks in which it could not stand
            is_open = above == index or (steps[above].opens_block and self.flow.end_of(above) > index)
            is_if = not steps[above].problem and isinstance(steps[above].instruction.body[-1], If)
            if is_open and (
                not steps[above].depth
                if instruction.section != "rows"
                else instruction.is_otherwise and is_if
            ):
                at, depth = self.flow.end_of(above), steps[above].depth
                break
        self.splice(at, at, replace(step, depth=depth))
        return at

    def delete(self, index: int) -> None:
        """With its block, whose steps would otherwise lose their condition."""
        self.splice(index, self.flow.end_of(index))

    def duplicate(self, index: int) -> None:
        self.splice(index, index, *self.flow.steps[index : self.flow.end_of(index)])

    def move(self, index: int, to: int, by: int = 0) -> int:
        """Put a step and its block before what is at `to` once they are out, `by` deeper. Returns where it is."""
        end, steps = self.flow.end_of(index), list(self.flow.steps)
        moved, steps[index:end] = steps[index:end], []
        if not 0 <= to <= len(steps):
            return index
        deepest = steps[to - 1].depth + steps[to - 1].opens_block if to else 0
        depth = min(max(moved[0].depth + by, steps[to].depth if to < len(steps) else 0), deepest)
        steps[to:to] = [replace(step, depth=step.depth + depth - moved[0].depth) for step in moved]
        self.change(self.flow.with_steps(steps))
        return to

    def indent(self, index: int, by: int) -> int:
        """Into the block just above it, or out past the end of its own. Returns where it is."""
        steps, size = self.flow.steps, self.flow.end_of(index) - index
        heading = next((at for at in range(index, -1, -1) if steps[at].depth < steps[index].depth), None)
        return self.move(
            index, self.flow.end_of(heading) - size if by < 0 and heading is not None else index, by
        )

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
