import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pointsay.errors import BadInput
from pointsay.language.parser import parse_line
from pointsay.language.step import Step


def parse_sentence(sentence):
    ((step,),) = (clause.steps for clause in parse_line(sentence))
    return step


@pytest.mark.parametrize(
    ("sentence", "step"),
    [
        ("the blue Save button", Step("click", "the blue Save button")),
        ("Click on  Save\n", Step("click", "Save")),
        ("double click report.txt", Step("double-click", "report.txt")),
        ("right-click the tab", Step("right-click", "the tab")),
        ("middle-click Docs", Step("middle-click", "Docs")),
        ("hover over Help", Step("hover", "Help")),
        ('type "Hi  there"', Step("type", text="Hi  there")),
        ('type "" into Name', Step("type", "Name")),
        ("Type “Zoë” in the Name field", Step("type", "the Name field", text="Zoë")),
        ("type 'it's here' into Notes", Step("type", "Notes", text="it's here")),
        ('type "a" into "Name"', Step("type", '"Name"', text="a")),
        ('type "log into it" into Notes', Step("type", "Notes", text="log into it")),
        ('type "say "hi" into the mic" into Notes', Step("type", "Notes", text='say "hi" into the mic')),
        (r'type "say \"hi\""', Step("type", text='say "hi"')),
        (r'type "C:\new\"', Step("type", text="C:\\new\\")),
        ('type secret "pw"', Step("type", text="pw", secret=True)),
        ("press Ctrl+S", Step("press", keys=("ctrl", "s"))),
        ("press ctrl++", Step("press", keys=("ctrl", "+"))),
        ("press the Page Down key 3 times", Step("press", keys=("pagedown",), count=3)),
        ("press the Save button", Step("click", "the Save button")),
        ("scroll down", Step("scroll", count=3)),
        ("scroll left 5 in the list", Step("scroll", "the list", direction="left", count=5)),
        ("scroll bar", Step("click", "scroll bar")),
        ("drag the file next to Notes to the bin", Step("drag", "the file next to Notes", "the bin")),
        ('drag Parcel onto "Back to top"', Step("drag", "Parcel", '"Back to top"')),
        ("drag handle", Step("click", "drag handle")),
        ("type column header", Step("click", "type column header")),
        ("wait 2s", Step("wait", seconds=2)),
        ("wait 500 ms", Step("wait", seconds=0.5)),
        ("wait for 1,5 minutes", Step("wait", seconds=90)),
        ("wait for Saved", Step("wait for", "Saved")),
        ("wait for 1048", Step("wait for", "1048")),
    ],
)
def test_sentence_forms(sentence, step):
    assert parse_sentence(sentence) == step


@pytest.mark.parametrize(
    ("sentence", "cause"),
    [
        ("  ", "empty"),
        ("x" * 2001, "limit"),
        ("x" * 500_000, "longer"),
        ("click", "what to click"),
        ('type "unclosed', "nearest forms"),
        ("press ctrl+entr", "'enter'"),
        ("press ctrl+", "not a key"),
        ("scroll down 0", "from 1 to"),
        ("wait 999 minutes", "an hour"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_sentences_name_the_cause(sentence, cause):
    with pytest.raises(BadInput, match=cause):
        parse_sentence(sentence)


def test_then_splits_steps_but_not_quoted_text():
    assert [each.words for each in parse_line('File, then Save As; then type "a, then b"')] == [
        "File",
        "Save As",
        'type "a, then b"',
    ]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(st.sampled_from(['"', " into ", " in ", "a", "\n", "日", "'", "\\n"])),
    st.sampled_from(["", "Name"]),
)
def test_a_typing_step_survives_being_written_out(pieces, target):
    step = Step("type", target, text="".join(pieces))
    assert parse_sentence(step.sentence()) == step


def test_a_secret_is_not_in_the_sentence_or_the_repr():
    step = Step("type", text="hunter2", secret=True)
    assert "hunter2" not in step.sentence() + repr(step)
