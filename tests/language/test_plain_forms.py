"""The fixed forms, and what is written out for a step."""

import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pointsay.errors import BadInput
from pointsay.language.parser import parse_line
from pointsay.language.step import Step

SHORTCUT = "command" if sys.platform == "darwin" else "ctrl"


def steps_of(line):
    return [step for clause in parse_line(line) for step in clause.steps]


@pytest.mark.parametrize(
    ("sentence", "step"),
    [
        ("the blue Save button", Step("click", "the blue Save button")),
        ("Click on  Save\n", Step("click", "Save")),
        ("double click report.txt", Step("double-click", "report.txt")),
        ("right-click the tab", Step("right-click", "the tab")),
        ("middle-click Docs", Step("middle-click", "Docs")),
        ("ctrl-click a.pdf", Step("click", "a.pdf", keys=("ctrl",))),
        ("ctrl+shift+click Docs", Step("click", "Docs", keys=("ctrl", "shift"))),
        ("hover over Help", Step("hover", "Help")),
        ('type "Hi  there"', Step("type", text="Hi  there")),
        ('type "" into Name', Step("type", "Name")),
        ("Type “Zoë” in the Name field", Step("type", "the Name field", text="Zoë")),
        ("type 'it's here' into Notes", Step("type", "Notes", text="it's here")),
        ('type "a" into "Name"', Step("type", '"Name"', text="a")),
        ('type "log into it" into Notes', Step("type", "Notes", text="log into it")),
        ('type "say "hi" into the mic" into Notes', Step("type", "Notes", text='say "hi" into the mic')),
        ('type "5" nails" into Item', Step("type", "Item", text='5" nails')),
        ('type "{"a": "b"}"', Step("type", text='{"a": "b"}')),
        ('type "a, then b"', Step("type", text="a, then b")),
        (r'type "say \"hi\""', Step("type", text='say "hi"')),
        (r'type "C:\new\"', Step("type", text="C:\\new\\")),
        ('type secret "pw"', Step("type", text="pw", secret=True)),
        ('type "1234" into the PIN box', Step("type", "the PIN box", text="1234")),
        ("type {First name} into Name", Step("type", "Name", text="{First name}")),
        ("type secret {pw} into Code", Step("type", "Code", text="{pw}", secret=True)),
        ("set Due to {today:yyyy-mm-dd}", Step("set", "Due", text="{today:yyyy-mm-dd}")),
        ("clear Name", Step("clear", "Name")),
        ('choose "Germany" in Country', Step("choose", "Country", values=("Germany",))),
        ('choose "Red" and "Blue" in Colours', Step("choose", "Colours", values=("Red", "Blue"))),
        ("choose Germany", Step("choose", values=("Germany",))),
        ("tick Newsletter", Step("tick", "Newsletter")),
        ("check Newsletter", Step("tick", "Newsletter")),
        ("untick Active", Step("untick", "Active")),
        ('set Volume to "75"', Step("set", "Volume", text="75")),
        ("select Newsletter", Step("select", "Newsletter")),
        ("select Large in Size", Step("select", "Size", values=("Large",))),
        ("select A1 to C5", Step("select range", "A1", "C5")),
        ("open the File menu", Step("open", "the File menu")),
        ("open notes.txt", Step("open", "notes.txt")),
        ("File > Save As... > PDF", Step("menu", values=("File", "Save As...", "PDF"))),
        ("Select > All", Step("menu", values=("Select", "All"))),
        ("right-click a.txt > Open With > Vim", Step("menu", "a.txt", values=("Open With", "Vim"))),
        ("press Ctrl+S", Step("press", keys=("ctrl", "s"))),
        ("press ctrl++", Step("press", keys=("ctrl", "+"))),
        ("press ctrl+,", Step("press", keys=("ctrl", ","))),
        ("press .", Step("press", keys=(".",))),
        ("press the Page Down key 3 times", Step("press", keys=("pagedown",), count=3)),
        ("press the Save button", Step("click", "the Save button")),
        ("select all", Step("press", keys=(SHORTCUT, "a"))),
        ("paste", Step("press", keys=(SHORTCUT, "v"))),
        ("scroll down", Step("scroll", count=3)),
        ("scroll left 5 in the list", Step("scroll", "the list", direction="left", count=5)),
        ("scroll until Submit shows", Step("scroll", count=3, until="Submit")),
        ("scroll until Ann shows in Files", Step("scroll", "Files", count=3, until="Ann")),
        ("scroll up 5 in Files until a shows", Step("scroll", "Files", direction="up", count=5, until="a")),
        ("scroll to Credit limit", Step("scroll to", "Credit limit")),
        ("scroll to the top", Step("scroll to", direction="up")),
        ("scroll to the bottom", Step("scroll to")),
        ("scroll bar", Step("click", "scroll bar")),
        ("drag the file next to Notes to the bin", Step("drag", "the file next to Notes", "the bin")),
        ("drag Parcel to the slot next to Van", Step("drag", "Parcel", "the slot next to Van")),
        ('drag Parcel onto "Back to top"', Step("drag", "Parcel", '"Back to top"')),
        ("drag handle", Step("click", "drag handle")),
        ("type column header", Step("click", "type column header")),
        ("switch to Mousepad", Step("switch to", "Mousepad")),
        ("launch Calculator", Step("launch", "Calculator")),
        ("close the tip of the day", Step("close", "the tip of the day")),
        ("go to 127.0.0.1:8761/admin/", Step("go to", text="127.0.0.1:8761/admin/")),
        ("go to https://example.org/{order id}", Step("go to", text="https://example.org/{order id}")),
        ("wait 2s", Step("wait", seconds=2)),
        ("wait 500 ms", Step("wait", seconds=0.5)),
        ("wait for 1,5 minutes", Step("wait", seconds=90)),
        ("wait for Saved", Step("wait for", "Saved")),
        ("wait for 1048", Step("wait for", "1048")),
        ("Wait until Saved shows", Step("wait for", "Saved")),
        ("wait until the spinner is gone", Step("wait for", "the spinner", gone=True)),
        ("wait for Loading to disappear", Step("wait for", "Loading", gone=True)),
        ("expect Thank you", Step("expect", "Thank you")),
        ("check that Saved shows", Step("expect", "Saved")),
        ("expect Error to be gone", Step("expect", "Error", gone=True)),
        ('expect the Total to say "{total} €"', Step("expect", "the Total", expected="{total} €")),
        ("expect the Total to be {total}", Step("expect", "the Total", expected="{total}")),
        ("read the Total", Step("read", "the Total")),
        ("read the Order number into {order}", Step("read", "the Order number", variable="order")),
        ("read the text in Status into state", Step("read", "Status", variable="state")),
        ("read the number after # into {id}", Step("read", part="#", variable="id")),
        ('read the number after "No." in the banner', Step("read", "the banner", part="No.")),
        ("Read more", Step("click", "Read more")),
        ('save the table as "a b.csv"', Step("save table", text="a b.csv")),
        (
            "save Orders as o.xlsx, following Next",
            Step("save table", "Orders", text="o.xlsx", next_page="Next"),
        ),
    ],
)
def test_a_form_gives_its_step(sentence, step):
    assert steps_of(sentence) == [step]
    assert step.secret or steps_of(step.sentence()) == [step]


@pytest.mark.parametrize(
    ("sentence", "cause"),
    [
        ("  ", "empty"),
        ("x" * 2001, "limit"),
        ("click " + "x" * 2001, "limit"),
        ("x" * 500_000, "longer"),
        ('type "' + "x" * 100_001 + '"', "longer"),
        ("click", "what to click"),
        ('type "unclosed', 'type "Ada" into'),
        ("press ctrl+entr", "'enter'"),
        ("press ctrl+", "not a key"),
        ("scroll down 0", "from 1 to"),
        ("wait 999 minutes", "an hour"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_sentence_names_the_cause(sentence, cause):
    with pytest.raises(BadInput, match=cause):
        parse_line(sentence)


PIECES = ['"', " into ", " in ", " to ", " and ", ", then ", " > ", "a", "\n", "日", "'", "\\n", "{x}", "."]
texts = st.lists(st.sampled_from(PIECES)).map("".join)
options = st.lists(texts.filter(str.strip), min_size=1, max_size=3).map(tuple)
targets = st.sampled_from(
    ["Name", "the Town field", '"Back to top"', "{who}", "Size in the dialog", "the 2nd one"]
)
maybe = targets | st.just("")
held = st.sampled_from([(), ("ctrl",), ("ctrl", "shift")])
limits = st.sampled_from([0, 2.5, 60])
steps = st.one_of(
    st.builds(Step, st.sampled_from(["click", "double-click", "right-click", "hover"]), targets, keys=held),
    st.builds(
        Step, st.sampled_from(["clear", "tick", "untick", "open", "scroll to", "launch", "close"]), targets
    ),
    st.builds(Step, st.just("type"), maybe, text=texts),
    st.builds(Step, st.just("set"), targets, text=texts),
    st.builds(Step, st.just("choose"), maybe, values=options),
    st.builds(Step, st.just("select"), targets, values=options),
    st.builds(Step, st.just("menu"), maybe, values=options.map(lambda items: ("File", *items))),
    st.builds(Step, st.just("drag"), targets, targets, keys=held),
    st.builds(
        Step,
        st.just("scroll"),
        maybe,
        direction=st.sampled_from(["up", "down", "left", "right"]),
        count=st.integers(1, 500),
        until=maybe,
    ),
    st.builds(Step, st.sampled_from(["wait for", "expect"]), targets, gone=st.booleans(), seconds=limits),
    st.builds(Step, st.just("expect"), targets, expected=texts, seconds=limits),
    st.builds(Step, st.just("read"), targets, part=texts, variable=st.sampled_from(["", "order id"])),
    st.builds(Step, st.just("save table"), maybe, text=st.just("my table.csv"), next_page=maybe),
)


@settings(derandomize=True, max_examples=500, deadline=None)
@given(st.lists(steps, min_size=1, max_size=2))
def test_steps_survive_being_written_out(written):
    assert steps_of(", then ".join(step.sentence() for step in written)) == written


def test_a_secret_is_not_in_the_sentence_or_a_repr():
    (clause,) = parse_line('type secret "hunter2"')
    assert "hunter2" not in clause.steps[0].sentence() + repr(clause)
