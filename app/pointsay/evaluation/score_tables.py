"""Standings as text, CSV and JSON lines."""

import json
from collections.abc import Sequence

from pointsay.control.summaries import shortened
from pointsay.evaluation.answers import GrounderAnswer
from pointsay.evaluation.case import Case
from pointsay.evaluation.leaderboard import GROUPINGS, Leaderboard
from pointsay.evaluation.scoring import CaseScore, Score
from pointsay.storage import csv_bytes

HEADINGS = (
    "cases",
    "right",
    "95% interval",
    "wrong clicks",
    "refusals",
    "offered",
    "faults",
    "median ms",
    "p95 ms",
)
_CASE_COLUMNS = ("id", "picture", "instruction", "kind", "program", "expected")
_ANSWER_COLUMNS = ("verdict", "status", "x", "y", "confidence", "ms", "offered", "reply", "fault")


def score_cells(score: Score) -> list[str]:
    """One for each of `HEADINGS`."""
    shares = score.shares
    return [
        str(score.cases),
        str(shares["right"]),
        shares["right"].range_words,
        *(str(shares[name]) for name in ("wrong_clicks", "refusals", "offered")),
        str(score.faults),
        *(f"{ms:.0f}" if score.cases else "-" for ms in (score.median_ms, score.p95_ms)),
    ]


def as_text(standings: Leaderboard, grouping: str) -> str:
    """A table for each grounder."""
    groups, tables = standings.scores_by(grouping), []
    for name in standings.names:
        scores = [*((group, each[name]) for group, each in groups.items()), ("all", standings.score(name))]
        rows = [
            [grouping, *HEADINGS],
            *([shortened(group, 40), *score_cells(score)] for group, score in scores),
        ]
        tables.append(
            f"{name}\n{_aligned(rows)}" if standings.names[1:] or name != "offline" else _aligned(rows)
        )
    return "\n\n".join(tables)


def answers_csv(standings: Leaderboard) -> bytes:
    """A row for each case and grounder."""
    rows = (
        [*_case_cells(case), name, *_answer_cells(case, answer)]
        for case in standings.cases
        for name, answer in standings.answers_to(case).items()
    )
    return csv_bytes([[*_CASE_COLUMNS, "grounder", *_ANSWER_COLUMNS], *rows])


def scores_csv(standings: Leaderboard) -> bytes:
    """A row for each grounder: in all, by kind and by program."""
    rows = [("all", "", name, standings.score(name)) for name in standings.names]
    for grouping in GROUPINGS:
        for group, scores in standings.scores_by(grouping).items():
            rows += [(grouping, group, name, score) for name, score in scores.items()]
    figures = [_figures(score) for *_, score in rows]
    body = ([*row[:3], *each.values()] for row, each in zip(rows, figures, strict=True))
    return csv_bytes([["by", "group", "grounder", *figures[0]], *body])


def predictions(standings: Leaderboard) -> bytes:
    """A result a line. With several grounders each line names its own. A fault is no result."""
    lines = (
        outcome.to_json() | ({"grounder": name} if standings.names[1:] else {})
        for name in standings.names
        for outcome in standings.outcomes(name)
    )
    return "".join(f"{json.dumps(line)}\n" for line in lines).encode()


def _figures(score: Score) -> dict[str, float]:
    figures: dict[str, float] = {"cases": score.cases, "with_box": score.with_box}
    for name, share in score.shares.items():
        low, high = share.interval
        figures |= {name: share.count, f"{name}_low": round(low, 4), f"{name}_high": round(high, 4)}
    return figures | {"faults": score.faults, "median_ms": score.median_ms, "p95_ms": score.p95_ms}


def _case_cells(case: Case) -> list[object]:
    return [case.id, case.picture.name, case.instruction, case.kind, case.application, case.expected]


def _answer_cells(case: Case, answer: GrounderAnswer) -> list[object]:
    cells: dict[str, object] = {"verdict": answer.verdict(case), "reply": answer.reply, "fault": answer.fault}
    if result := answer.result:
        cells |= {"status": result.status, "ms": round(answer.ms, 1)}
        cells |= result.target.point._asdict() if result.target else {}
        cells |= {} if answer.confidence is None else {"confidence": round(answer.confidence, 3)}
        cells |= {"offered": "yes" if CaseScore(case, result).offered else "no"} if case.boxes else {}
    return [cells.get(name, "") for name in _ANSWER_COLUMNS]


def _aligned(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join([first.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]) for first, *cells in rows
    )
