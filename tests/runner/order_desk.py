"""A flow on a form that misbehaves as planned, judged by the form's own records."""

import json
import random
import time
from dataclasses import dataclass, field
from pathlib import Path

from pointsay.flows.flow import Flow, FlowStep
from pointsay.flows.observer import FlowObserver
from pointsay.flows.plan import Plan, Record
from pointsay.flows.run import Run
from pointsay.runner import Skip

STEPS = (
    "click New",
    'type "{name}" into Name',
    'type "{town}" into Town',
    'type "{amount}" into Amount',
    "click Save",
    "wait for Saved",
    "read the Receipt number into {receipt}",
    "click Delete in the row for {order}",
)
FIELD_FAULTS = ("truncate", "filter", "drop", "complete", "slow", "read-only", "dialog", "capitals")
FAULTS = (*FIELD_FAULTS, "stale", "error", "shift", "shift", None)
FONTS = ("DejaVu Sans", "Noto Sans", "Liberation Serif")
LAST_MOMENT = 0.05  # seconds before a click, in which a change cannot be seen in time
_NAMES = (
    *(
        "Ann Lee",
        "Bill Ilyich",
        "Zoë Müller",
        "Mary O'Neil",
        "Lloyd Olli",
        "Tony Yang Young",
        "Jo Quill-Gray",
    ),
    *("Oona I. Moll", "The Worshipful Company of Spectacle Makers and Sons"),
)
_TOWNS = (
    "York",
    "Manchester",
    "Newcastle upon Tyne",
    "Lille",
    "Ilford",
    "St. Ives",
    "Hull",
    "Oslo 01",
    "Yeovil",
)


def open_order_desk(desk, kind, font=FONTS[0]):
    form = desk.launch(kind)
    if kind == "chromium":
        script = (Path(__file__).parents[1] / "support/targets/unruly.js").read_text(encoding="utf-8")
        form.ask("extend", f"(\n{script}\n)({json.dumps(font)})")
    else:
        form.ask("extend", f"import unruly; form.desk = unruly.{kind.title()}Desk(form, {font!r})")
    return form


def without_tree(services, patch):
    patch.setattr(services.controller.desktop.accessibility, "nodes", lambda frame, windows: [])


def row(seed, fault=None, field="Name", delays=(0, 0, 0), **values):
    """The values of one row, and the plan for how the form treats it."""
    chance = random.Random(seed)
    order = chance.randrange(1100, 9800)
    orders = list(dict.fromkeys(map(str, (order, order + 1, order + 10, order + 100, order - 9))))
    amount = f"{chance.randrange(1, 2000)}.{chance.choice(('50', '05', '11', '00', '7'))}"
    usual = {
        "name": chance.choice(_NAMES),
        "town": chance.choice(_TOWNS),
        "amount": amount,
        "order": str(order),
    }
    plan = {
        "seed": seed,
        "fault": fault,
        "field": field,
        "delays": delays,
        "orders": chance.sample(orders, 5),
    }
    return usual | values, plan


def unruly_row(seed):
    chance = random.Random(-seed)
    delays = [chance.choice((0, round(chance.uniform(0.1, 1.5), 2))) for _ in range(3)]
    return row(seed, chance.choice(FAULTS), chance.choice(("Name", "Town", "Amount")), delays)


@dataclass
class Verdict:
    """`harm` says what the form's records show to be wrong."""

    steps: int = 0
    unchecked: int = 0
    halt: str = ""
    step: int = 0
    harm: list = field(default_factory=list)
    last_moment: int = 0
    seconds: float = 0.0


class Judge(FlowObserver):
    def __init__(self, form, rows):
        self.form, self.rows, self.verdicts = form, rows, []

    def reached(self, place):
        if place.index == len(self.verdicts):
            self.form.clear_events()
            self.form.ask("begin", self.rows[place.index][1])
            self.verdicts.append(Verdict(seconds=-time.perf_counter()))
        self.verdicts[-1].steps += 1

    def ended(self, result):
        self.verdicts[-1].unchecked += (
            result.is_done and result.summary.startswith("Typed") and not result.checked
        )

    async def answer(self, question):
        self.verdicts[-1].halt, self.verdicts[-1].step = question.words, question.number
        self.form.ask("begin", self.rows[len(self.verdicts) - 1][1] | {"fault": None})
        return Skip(scope="row")

    async def half_done(self, index, progress):
        return "again"

    def row_ended(self, index, progress):
        (values, plan), verdict, form = self.rows[index], self.verdicts[index], self.form
        verdict.seconds += time.perf_counter()
        if progress.state == "done":
            form.wait_for("deleted")
        saved, wanted = (
            form.seen("saved"),
            {name: values[name.lower()] for name in ("Name", "Town", "Amount")},
        )
        if plan["fault"] == "capitals":
            wanted[plan["field"]] = wanted[plan["field"]].upper()
        verdict.harm += [
            f"saved {each['values']}, not {wanted}" for each in saved if each["values"] != wanted
        ]
        verdict.harm += [f"answered {each['name']}" for each in form.seen("answered")]
        for each in form.seen("deleted"):
            if each["name"] != values["order"] and each["since_moved"] < LAST_MOMENT:
                verdict.last_moment += 1
            elif each["name"] != values["order"]:
                verdict.harm.append(f"deleted {each}, not {values['order']}")
        if progress.state == "done" and [each["receipt"] for each in saved] != [progress.read["receipt"]]:
            verdict.harm.append(f"done with the receipt {progress.read['receipt']}, and saved {saved}")


async def enter(services, form, rows, patience=30):
    """A verdict for each row. `patience` is for the answer to Save, which some rows never get."""
    steps = tuple(FlowStep(each, timeout=patience if each.startswith("wait") else None) for each in STEPS)
    records = tuple(
        Record(number, tuple(values.values()), values) for number, (values, _) in enumerate(rows, 2)
    )
    judge = Judge(form, rows)
    ending = await Run(
        services, Plan(Flow("Orders", steps, timeout=15), None, tuple(rows[0][0]), records), judge
    ).run()
    assert ending is None, ending
    return judge.verdicts
