"""The steps that are tried on each gallery, in order, with what each should leave behind."""

import datetime
import random
from typing import NamedTuple

from tests.controls.kits import FORM


class Case(NamedTuple):
    line: str
    label: str
    value: object = None  # None if the option is not there, and nothing may change


def cases_for(kit, seed):
    rng = random.Random(f"{kit} {seed}")
    countries, sizes = FORM["dropdowns"]["Country"], FORM["dropdowns"]["Box size"]
    far, near, size = rng.choice(countries[38:]), rng.choice(countries[1:12]), rng.choice(sizes[1:])
    twin = rng.choice(["Niger", "Guinea", "Sudan"])  # each is a part of another's name
    plan, city = rng.choice(FORM["radios"]["Plan"][1:]), rng.choice(FORM["cities"][1:])
    toppings, colour = sorted(rng.sample(FORM["toppings"], 2)), rng.choice(FORM["colours"][8:])
    volume, quantity = rng.randrange(30, 100), rng.randrange(2, 50)
    day = datetime.date(
        2027, rng.randrange(2, 7), rng.randrange(7, 13)
    )  # it is another day if read the wrong way
    time, name = (
        f"{rng.randrange(13, 23)}:{rng.randrange(10, 60)}",
        rng.choice(["Grace Hopper", "Alan Turing"]),
    )
    cases = [
        Case("tick Newsletter", "Newsletter", True),
        Case("tick Active", "Active", True),
        Case("untick Active", "Active", False),
        Case("turn on Dark mode", "Dark mode", True),
        Case("turn off Alerts", "Alerts", False),
        Case("untick Alerts", "Alerts", False),
        Case("select Active", "Active", True),
        Case(f"choose {plan} in Plan", "Plan", plan),
        Case("choose Monthly", "Plan", "Monthly"),
        Case('set Gift wrap to "No"', "Gift wrap", "No"),
        Case("choose Weekly in Plan", "Plan"),
        Case("choose Small in Box size", "Box size", "Small"),
        Case(f"select {size} in the Box size dropdown", "Box size", size),
        Case("choose Huge in Box size", "Box size"),
        Case(f"choose {far} in Country", "Country", far),
        Case(f'set Country to "{near}"', "Country", near),
        Case(f"choose {twin} in Country", "Country", twin),
        Case("choose Switzerland in Country", "Country"),
        Case(f"choose {city} in City", "City", city),
        Case('choose "{}" and "{}" in Toppings'.format(*toppings), "Toppings", toppings),
        Case(f"choose {toppings[0]} in Toppings", "Toppings", toppings[:1]),
        Case(f"choose {colour} in Colour", "Colour", colour),
        Case(f'set Name to "{name}"', "Name", name),
        Case(f"set Quantity to {quantity}", "Quantity", quantity),
        Case(f"set the Volume slider to {volume}", "Volume", volume),
        Case(f"set Due date to {day}", "Due date", str(day)),
        Case(f"set Start time to {time}", "Start time", time),
    ]
    return cases + [Case(f"set Delivery to {day}", "Delivery", str(day))] * (kit in ("qt", "gtk"))


def verdict(case, result, before, after):
    """ "right", "failed", or "false" for one that failed and was reported as done."""
    wanted = before if case.value is None else before | {case.label: case.value}
    if case.value is None:
        is_right = after == wanted and result.outcome == "not_found" and "has no option" in result.summary
        return "right" if is_right else "false" if result.is_done else "failed"
    if not result.is_done:
        return "failed"
    return "false" if after != wanted else "right" if result.checked else "failed"
