"""Each kind of step, defined once. The help, the guide's table and the MCP tool's description come from here."""

from dataclasses import dataclass, replace

from pointsay.language.step import Step, Verb
from pointsay.language.table import mentions_secret


@dataclass(frozen=True)
class Kind:
    title: str
    verbs: tuple[Verb, ...]
    forms: tuple[str, ...]  # plain sentences, each of which parses; the first is the example
    help: str

    @property
    def example(self) -> str:
        return self.forms[0]


KINDS = (
    Kind(
        "Click",
        ("click", "double-click", "triple-click", "right-click", "middle-click"),
        ("the blue Save button", "click Save", "double-click report.txt", "ctrl-click notes.txt"),
        "Clicks. A description by itself is a click. Also right-click, middle-click and triple-click",
    ),
    Kind("Hover", ("hover",), ("hover over Help",), "Moves the pointer there"),
    Kind(
        "Type",
        ("type",),
        ('type "Ada" into the Name field', 'type "Dear Ada,"', 'type secret "1234"'),
        "Replaces the text of a one-line field, or types at the caret. A secret stays out of the log and the clipboard",
    ),
    Kind("Clear", ("clear",), ("clear the Name field",), "Empties a field"),
    Kind(
        "Choose",
        ("choose",),
        ('choose "Germany" in Country', 'choose "Red" and "Blue" in Colours'),
        "Picks from a dropdown, list or radio group",
    ),
    Kind(
        "Tick",
        ("tick", "untick"),
        ("tick Newsletter", "untick Active"),
        "Turns a box or switch on or off. If it is already, nothing is sent",
    ),
    Kind(
        "Set",
        ("set",),
        ('set Volume to "75"', 'set Start date to "2027-03-05"'),
        "Gives any control a value, also a slider, a spin box or a date",
    ),
    Kind(
        "Select",
        ("select", "select range"),
        ("select Newsletter", 'select "Large" in Size', "select A1 to C5"),
        "Ticks, chooses or clicks, as suits the control; or selects a range of cells",
    ),
    Kind(
        "Open",
        ("open",),
        ("open notes.txt", "open the File menu", "open Mousepad"),
        "Double-clicks a file, clicks a control, or brings up a program",
    ),
    Kind(
        "Menu",
        ("menu",),
        ("Format > Cells", "right-click notes.txt > Rename"),
        "Chooses the item at the end of a menu path",
    ),
    Kind(
        "Press",
        ("press",),
        ("press ctrl+s", "press down 3 times", "select all", "copy", "paste"),
        "Presses a key or a shortcut",
    ),
    Kind(
        "Scroll",
        ("scroll",),
        ("scroll down", "scroll up 5 in the list", "scroll down until Submit shows"),
        "Turns the wheel; also left and right",
    ),
    Kind(
        "Scroll to",
        ("scroll to",),
        ("scroll to Credit limit", "scroll to the top", "scroll to the bottom"),
        "Scrolls until that shows",
    ),
    Kind("Drag", ("drag",), ("drag report.txt to the bin",), "Drags one thing to another"),
    Kind("Switch", ("switch to",), ("switch to Mousepad",), "Brings a window to the front"),
    Kind("Launch", ("launch",), ("launch Calculator",), "Starts an installed program"),
    Kind("Go to", ("go to",), ("go to example.org/help",), "Opens a web address"),
    Kind("Close", ("close",), ("close the Preferences window",), "Closes a window or a dialog"),
    Kind(
        "Wait",
        ("wait for", "wait"),
        ("wait for Saved", "wait until Loading is gone", "wait 2s"),
        "Waits until that shows, or is gone, or for that long",
    ),
    Kind(
        "Expect",
        ("expect",),
        ("expect Thank you", "expect Error to be gone", 'expect the Total to say "42"'),
        "Checks, and stops if it is not so",
    ),
    Kind(
        "Read",
        ("read",),
        ("read the Order number", "read the Total into {total}", 'read the number after "#"'),
        "Gives the text or value there. A flow keeps it under the name",
    ),
    Kind(
        "Save a table",
        ("save table",),
        ('save the table as "orders.csv"', 'save the Orders list as "orders.xlsx", following Next'),
        "Writes the whole table to a file, if asked from every page",
    ),
)
SEQUENCES = ("File, then Save As", "tick Email, Post and SMS", 'type "Ada" into Name and press enter')
_SEQUENCE_HELP = "Each in turn, stopping at the first that is not done"
_ROWS = (*((kind.forms, kind.help) for kind in KINDS), (SEQUENCES, _SEQUENCE_HELP))


def kind_of(step: Step) -> Kind:
    return next(kind for kind in KINDS if step.verb in kind.verbs)


def understood(step: Step) -> str:
    """What the step was taken for, to show to a person: "Choose Germany in Country"."""
    if step.text and mentions_secret(step.target):
        step = replace(step, secret=True)
    match step.verb:
        case "choose" | "select" if step.values:
            *others, last = step.values
            values = f"{', '.join(others)} and {last}" if others else last
            words = f"{step.verb} {values} in {step.target}" if step.target else f"{step.verb} {values}"
        case "menu":
            path = " > ".join(step.values)
            words = (
                f"right-click {step.target} and choose {path}"
                if step.target
                else f"choose the menu item {path}"
            )
        case "select range":
            words = f"select the cells {step.target} to {step.destination}"
        case _:
            words = step.sentence()
    return words[0].upper() + words[1:]


def examples() -> list[tuple[str, str]]:
    """A sentence of each kind, with what it does."""
    return [(forms[0], does) for forms, does in _ROWS]


def help_text() -> str:
    """Every form as plain text, for a terminal or a model."""
    return "\n".join(f"  {' | '.join(forms)}\n      {does}." for forms, does in _ROWS)


def guide_table() -> str:
    """Every form as a Markdown table."""
    rows = (f"| {', '.join(f'`{form}`' for form in forms)} | {does} |" for forms, does in _ROWS)
    return "\n".join(("| Sentence | Does |", "|---|---|", *rows))
