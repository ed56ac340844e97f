"""The target forms, made into a ledger: Save keeps what the fields hold, and New customer empties them."""

import csv
import subprocess
import sys

_KEEPING = {
    "qt": """
controls, saved = form.controls, []
def save():
    saved.append(1)
    values = {name: form.value(name) for name in ("name", "email", "password", "notes", "subscribe")}
    form.note("saved", None, values=values)
    controls["status"].setText(f"Saved. Customer number: {1000 + len(saved)}")
def start():
    for name in ("name", "email", "password", "notes"):
        controls[name].clear()
    controls["subscribe"].setChecked(False)
    controls["status"].setText("Ready")
controls["save"].clicked.connect(save)
controls["cancel"].setText("New customer")
controls["cancel"].clicked.connect(start)
""",
    "chromium": """
let saved = 0;
const fields = ["name", "email", "password", "notes"];
control("save").addEventListener("click", () => {
  const values = Object.fromEntries([...fields, "subscribe"].map((name) => [name, answers.value(name)]));
  events.push({ type: "saved", values });
  setTimeout(() => { control("status").textContent = `Saved. Customer number: ${1000 + ++saved}`; }, 200);
});
control("cancel").textContent = "New customer";
control("cancel").addEventListener("click", () => {
  for (const name of fields) control(name).value = "";
  control("subscribe").checked = false;
  control("status").textContent = "Ready";
});
""",
}
_DARKENING = {
    "qt": """
from PySide6.QtGui import QColor, QPalette
app.setPalette(QPalette(QColor("#3a3a3a"), QColor("#262626")))
""",
    "chromium": 'document.documentElement.style.colorScheme = "dark"',
}

COUNTRY = """
box = form.controls["country"] = W.QComboBox()
box.addItems(["Austria", "Germany", "Portugal"])
form.window.centralWidget().layout().itemAt(0).insertRow(3, "Country", box)
form.controls["save"].clicked.connect(lambda: form.note("country", box.currentText()))
place = lambda row: box.view().visualRect(box.model().index(row, 0)).center()
form.option = lambda row: form.to_pixels(box.view().mapToGlobal(place(row)))
"""
FLOW = """version: 1
name: Add a customer
steps:
  - click New customer
  - type "{name}" into the Name field
  - type "{email}" into the Email field
  - type "{notes}" into the Notes box
  - if {newsletter} is "yes", click the Subscribe checkbox
  - click Save
  - wait for Saved
  - read the Customer number into {number}
"""
POINTED_STEPS = [
    'type "Ada King" into Name',
    'type secret "{password}" into Password',
    'choose "Germany" in Country',
    "tick Subscribe",
    "File > Open",
    "click Save",
    'wait for "Saved"',
]
_NAMES = ("Zoë Müller", "Save", "007", "click Delete", "{email}", 'Ann "Nan" O\'Neil', "=1+1", "Łukasz Żak")
_NOTES = ("1,5", "", "Two\nlines", "25.12.2026", "New customer", "a; b")


def open_ledger(desk, kind, *, dark=False, **placing):
    form = desk.launch(kind, **placing)
    form.ask("extend", _KEEPING[kind])
    if dark:
        form.ask("extend", _DARKENING[kind])
    return form


def saved(form):
    return [event["values"] for event in form.seen("saved")]


def pointed_job(form):
    """Clicks and answers for `record_by_pointing`, on a Qt ledger. They are worded as `POINTED_STEPS`."""
    form.ask("extend", COUNTRY)
    return [
        (*form.centre("name"), "Ada King"),
        (*form.centre("password"), "hunter2!"),
        (*form.centre("country"), "Germany"),
        (form.box("subscribe").left + 8, form.centre("subscribe").y),
        (*form.centre("file"), "Open"),
        form.centre("save"),
    ]


def customers(count):
    """What the form must have saved. Some values look like labels, commands, variables or formulas."""
    return [
        {
            "name": _NAMES[index] if index < len(_NAMES) else f"{_NAMES[index % len(_NAMES)]} {index}",
            "email": f"c{index}@example.org",
            "password": "",
            "notes": _NOTES[index % len(_NOTES)],
            "subscribe": index % 3 == 0,
        }
        for index in range(count)
    ]


def write_job(folder, count):
    """The flow and its rows, as the words that follow `pointsay run`."""
    (folder / "flow.yaml").write_text(FLOW, encoding="utf-8")
    with (folder / "rows.csv").open("w", newline="", encoding="utf-8") as file:
        rows = [
            [each["name"], each["email"], each["notes"], "yes" if each["subscribe"] else "no"]
            for each in customers(count)
        ]
        csv.writer(file).writerows([["Name", "Email", "Notes", "Newsletter"], *rows])
    return [folder / "flow.yaml", "--data", folder / "rows.csv"]


def command(*words):
    return [sys.executable, "-m", "pointsay", "run", *map(str, words)]


def pointsay_run(*words, **options):
    options = {"stdin": subprocess.DEVNULL, "capture_output": True, "text": True} | options
    done = subprocess.run(command(*words), check=False, **options)
    assert "Traceback" not in done.stderr
    assert "Unexpected fault" not in done.stderr, done.stderr
    return done
