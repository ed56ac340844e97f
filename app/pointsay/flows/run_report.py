"""What a run leaves behind: a results file and a report, both made from its journal."""

import datetime
import io
from collections import Counter

from PIL import Image

from pointsay.bootstrap import Services
from pointsay.control.preview import Preview, area_of
from pointsay.flows.instructions import SECTION_TITLES
from pointsay.flows.journal import ONCE, Journal, Once, Progress
from pointsay.flows.plan import Plan, Record
from pointsay.grounding.drawing import marked
from pointsay.markup import Html, page, picture_url, tag
from pointsay.screen.images import png_bytes
from pointsay.storage import csv_bytes, write_atomic

RESULTS, REPORT, HALT_PICTURE = "results.csv", "report.html", "halt.png"
_OUTCOMES = {
    "waiting": "not started",
    "started": "half done",
    "changed": "changed since",
    "unneeded": "skipped",
}
TONES = {"done": "good", "waiting": "muted", "unneeded": "muted", "halted": "danger", "failed": "danger"}
_MOST_PICTURES = 30
_STYLE = (
    "img { border: 1px solid var(--line); border-radius: 6px; margin-top: 8px } td { white-space: pre-line }"
)


def outcome_of(progress: Progress) -> str:
    return _OUTCOMES.get(progress.state, progress.state)


def tally(progress: list[Progress]) -> str:
    """`48 of 50 rows done, 1 halted, 1 not started`"""
    counts = Counter(map(outcome_of, progress))
    done = f"{counts.pop('done', 0)} of {len(progress)} {'row' if len(progress) == 1 else 'rows'} done"
    return ", ".join([done, *(f"{count} {outcome}" for outcome, count in counts.items())])


def failures(plan: Plan, journal: Journal) -> list[str]:
    """A line for each failed row."""
    pairs = zip(plan.records, journal.progress, strict=True)
    return [
        record.problem
        or f"Row {record.number or 1}{f', step {each.step}' if each.step else ''}: {each.message}"
        for record, each in pairs
        if each.state == "failed"
    ]


def halt_picture(preview: Preview, services: Services) -> bytes:
    """Text in which a secret was read is blacked out."""
    image = preview.scene.frame.image.copy()
    for each in services.offline.read(preview.scene).elements if services.secrets.knows_any else ():
        if not each.role.is_container and services.secrets.masked(each.text) != each.text:
            image.paste("black", each.box)
    return png_bytes(marked(image, preview.results, area_of(preview)))


def write_results(plan: Plan, journal: Journal) -> None:
    header = ["Row", "Outcome", *plan.columns, *_read_names(plan), "Step", "Message", "Time"]
    rows = [_line(plan, *pair) for pair in zip(plan.records, journal.progress, strict=True)]
    write_atomic(journal.folder / RESULTS, csv_bytes([header, *rows]))
    write_atomic(journal.folder / REPORT, _report(plan, journal, header, rows))


def _read_names(plan: Plan) -> list[str]:
    taken = {column.casefold() for column in plan.columns}
    return [f"{name} (read)" if name.casefold() in taken else name for name in plan.flow.outputs.values()]


def _line(plan: Plan, record: Record, progress: Progress) -> list[str]:
    step = "" if progress.state == "done" else str(progress.step or "")
    when = f"{datetime.datetime.fromtimestamp(progress.time):%Y-%m-%d %H:%M:%S}" if progress.time else ""
    read = (progress.read.get(key, "") for key in plan.flow.outputs)
    return [str(record.number or 1), outcome_of(progress), *record.cells, *read, step, progress.message, when]


def _report(plan: Plan, journal: Journal, header: list[str], rows: list[list[str]]) -> bytes:
    flow, progress = plan.flow, journal.progress
    troubled = [index for index, each in enumerate(progress) if each.message and not each.is_finished]
    body = (
        tag(
            "tr",
            tag("td", row[0]),
            tag("td", row[1], class_=TONES.get(each.state, "warning")),
            (tag("td", cell) for cell in row[2:]),
        )
        for row, each in zip(rows, progress, strict=True)
    )
    table = tag("table", tag("thead", tag("tr", (tag("th", name) for name in header))), tag("tbody", body))
    steps = (
        tag("li", "\u2003" * 2 * step.depth + step.sentence, value=number) for number, step in flow.enabled()
    )
    return page(
        f"{flow.name}: report",
        tag("h1", flow.name),
        tag("p", f"{tally(progress)}.", class_="good" if journal.done == len(progress) else "warning"),
        tag(
            "p", " ".join([f"Rows from {plan.data.name}." if plan.data else "", *plan.notes]), class_="muted"
        ),
        (_trouble(plan, journal, name) for name in ONCE if journal.once[name].state in ("halted", "stopped")),
        (_trouble(plan, journal, index) for index in troubled[-_MOST_PICTURES:]),
        tag("h2", "Rows"),
        tag("div", table, class_="card"),
        tag("h2", "Steps"),
        tag("div", tag("ol", steps), class_="card"),
        style=_STYLE,
    )


def _trouble(plan: Plan, journal: Journal, index: int | Once) -> list[Html]:
    progress, picture = journal.get(index), journal.picture(index)
    who = f"Row {plan.records[index].number or 1}" if isinstance(index, int) else SECTION_TITLES[index]
    steps = plan.flow.steps[progress.step - 1 : progress.step]
    image = Image.open(io.BytesIO(picture)) if picture else None
    return [
        tag("h2", f"{who}: {outcome_of(progress)}" + (f" at step {progress.step}" if progress.step else "")),
        tag(
            "div",
            (tag("h3", step.sentence) for step in steps),
            tag("p", progress.message),
            tag("img", src=picture_url(image), alt="The screen at that moment") if image else None,
            class_="card",
        ),
    ]
