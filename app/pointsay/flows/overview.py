"""A flow's rows before a run: what is wrong with them, and how far the last run came."""

import contextlib
import functools
from dataclasses import dataclass, field
from pathlib import Path

from pointsay.errors import BadInput
from pointsay.flows.flow import Flow
from pointsay.flows.journal import Journal, Progress
from pointsay.flows.plan import Plan, make_plan, no_value, unanswered
from pointsay.flows.run_report import tally
from pointsay.flows.sheets import Sheet, read_sheet
from pointsay.flows.values.cells import UNKNOWN


@dataclass(frozen=True)
class Overview:
    sheet: Sheet | None = None
    progress: dict[int, Progress] = field(default_factory=dict)  # by row number
    summary: str = ""
    notes: tuple[str, ...] = ()
    problem: str = ""

    @classmethod
    def of(cls, plan: Plan, sheet: Sheet | None, journal: Journal | None, problem: str = "") -> "Overview":
        if not journal:
            return cls(sheet, notes=plan.notes, problem=problem)
        progress = {record.number: each for record, each in zip(plan.records, journal.progress, strict=True)}
        return cls(sheet, progress, f"Last time: {tally(journal.progress)}.", plan.notes, problem)


def stamp_of(data: Path | None) -> int:
    """It changes when the file does."""
    with contextlib.suppress(OSError):  # reading it will say why
        return data.stat().st_mtime_ns if data else 0
    return 0


def overview_of(flow: Flow, data: Path | None) -> Overview:
    """This blocks."""
    if data is None:
        return Overview()
    sheet = None
    try:
        sheet = _sheet(data, stamp_of(data), frozenset(flow.inputs), flow.decimal, flow.dates, flow.encoding)
        if flow.problems or not any(flow.enabled()):
            return Overview(sheet, notes=sheet.notes)
        lacking = unanswered(flow, sheet, {})
        plan = make_plan(flow, sheet, dict.fromkeys(lacking, UNKNOWN))
        problem = next((no_value(flow, sheet, key) for key in lacking if key not in flow.secret_keys), "")
        return Overview.of(plan, sheet, Journal.latest(plan), problem)
    except BadInput as error:
        return Overview(sheet, problem=str(error))


@functools.lru_cache(maxsize=1)
def _sheet(path: Path, stamp: int, wanted: frozenset[str], decimal: str, dates: str, encoding: str) -> Sheet:
    """Each edit of a step asks again."""
    return read_sheet(path, wanted, decimal=decimal, dates=dates, encoding=encoding)
