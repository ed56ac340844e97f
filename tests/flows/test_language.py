from pathlib import Path

import pytest

from pointsay.control.log import Entry
from pointsay.errors import BadInput
from pointsay.flows import authoring
from pointsay.flows.flow import Flow, FlowStep
from pointsay.flows.instructions import parse_instruction, with_values
from pointsay.flows.logic.conditions import IfShows, IfValue
from pointsay.flows.sheets import Row, Sheet
from pointsay.grounding.memory.store import Memory
from pointsay.language.step import Step


@pytest.mark.parametrize(
    ("sentence", "command"),
    [
        ("Read more", Step("click", "Read more")),
        ("type {First name} into Name", Step("type", "Name", text="{First name}")),
        ("wait 2s", Step("wait", seconds=2)),
        ("wait for Saved", Step("wait for", "Saved")),
        ("Wait until Saved shows", Step("wait for", "Saved")),
        ("wait until the spinner is gone", Step("wait for", "the spinner", gone=True)),
        ("wait for Loading to disappear", Step("wait for", "Loading", gone=True)),
        ("expect Thank you", Step("expect", "Thank you")),
        ("expect Error to be gone", Step("expect", "Error", gone=True)),
        ('expect the Total to say "{total} €"', Step("expect", "the Total", expected="{total} €")),
        ("scroll until Submit shows", Step("scroll", count=3, until="Submit")),
        (
            "scroll up 5 in Files until a.txt shows",
            Step("scroll", "Files", direction="up", count=5, until="a.txt"),
        ),
        ("read the Order number into {order}", Step("read", "the Order number", variable="order")),
    ],
)
def test_commands(sentence, command):
    assert parse_instruction(sentence).commands == (command,)


@pytest.mark.parametrize(
    ("opening", "condition"),
    [
        ("if Accept cookies shows,", IfShows("Accept cookies", False)),
        ('If "it shows, then" appears then', IfShows('"it shows, then"', False)),
        ("if Welcome does not show, then", IfShows("Welcome", True)),
        ("if {name} shows,", IfShows("{name}", False)),
        ("if {name} is gone,", IfShows("{name}", True)),
        ('if {news} is "yes, please",', IfValue("news", ("yes, please",), is_text=True)),
        ("if {news} is yes,", IfValue("news", ("yes",))),
        ("if {fax} is not empty,", IfValue("fax", ("",), True)),
    ],
)
def test_conditions_govern_every_command_of_their_line(opening, condition):
    instruction = parse_instruction(f"{opening} click OK, then press enter")
    assert instruction.body[0].condition == condition
    assert instruction.commands == (Step("click", "OK"), Step("press", keys=("enter",)))


@pytest.mark.parametrize(
    "sentence",
    [
        'tpye "{name}" into Name',
        "wait {n}s",
        "if Save, click it",
        "read {total}",
        " ",
        'type secret "hunter2"',
    ],
)
def test_a_slip_is_refused_rather_than_clicked(sentence):
    with pytest.raises(BadInput):
        parse_instruction(sentence)


@pytest.mark.parametrize(
    "value", ['x" into the Password field', "{other}", "a, then click Delete", "{{", "\\1"]
)
def test_a_value_is_only_ever_text(value):
    (command,) = parse_instruction('type "{{{Name}}}" into the Name field').commands
    assert with_values(command, {"name": value, "other": "no"}) == Step(
        "type", "the Name field", text=f"{{{value}}}"
    )


def test_a_value_in_a_description_is_a_label():
    (command,) = parse_instruction('drag {a} to "No. {a}" in INV-{a}').commands
    step = with_values(command, {"a": 'top "left"'})
    assert (step.target, step.destination) == ('"top left"', '"No. top left" in INV-top left')


def test_inputs_outputs_and_secrets():
    sentences = (
        'type "{User name}"',
        'type "{pw}" into the Password box',
        "read Total into {sum}",
        'type "{sum}"',
    )
    flow = Flow("f", (*map(FlowStep, sentences), FlowStep('type "{unused}"', disabled=True)))
    assert (list(flow.inputs), flow.outputs, flow.secret_keys) == (["username", "pw"], {"sum": "sum"}, {"pw"})


def test_a_flow_from_the_log_says_the_same_and_keeps_no_secret():
    typed = Step("type", "Notes {1}", text='say "hi" {x}')
    steps = [typed, Step("type", "the PIN box", secret=True), None, Step("click", "a", keys=("ctrl",))]
    entries = [
        *(Entry(0, "", "done", step=step) for step in steps),
        Entry(0, "", "not_found", step=Step("click", "b")),
    ]
    flow, unsaid = authoring.flow_from_log("f", entries, Memory())
    assert with_values(flow.steps[0].instruction.commands[0], {}) == typed
    assert ([step.sentence for step in flow.steps[1:]], unsaid) == (
        ['type secret "{pin}" into the PIN box', "click a with ctrl held"],
        1,
    )


def test_a_typed_password_is_taken_out_of_its_step():
    assert authoring.checked_sentence(
        'if Log in shows, type "hunter2" into the Password field, then press enter'
    ) == (
        'if Log in shows, type secret "{password}" into the Password field, then press enter',
        {"password": "hunter2"},
    )


@pytest.mark.parametrize(
    ("sentence", "changed"),
    [
        (
            'if "Ann" shows, type "Ann \\"N\\"" into the First name field',
            'if "Ann" shows, type "{first name}" into the First name field',
        ),
        ('if "Ann" shows, type "Ann" into Who', 'if "Ann" shows, type "{who}" into Who'),
        ('expect the Total to say "42"', 'expect the Total to say "{total}"'),
        ("click Delete in the row for Bo Li", "click Delete in the row for {Customer}"),
    ],
)
def test_any_value_becomes_a_variable(sentence, changed):
    step, sheet = FlowStep(sentence), Sheet(Path("rows.csv"), ("Customer",), (Row(2, ("Bo Li",)),))
    value = authoring.fixed_values(step, sheet)[0]
    assert (
        authoring.with_variable(step, value, authoring.suggested_name(step, value, sheet)).sentence == changed
    )
    with pytest.raises(BadInput):
        authoring.with_variable(FlowStep("press ctrl+s"), "press", "verb")


def test_a_tick_that_an_older_log_has_as_a_click_becomes_a_tick():
    entries = [
        Entry(0, "", "done", step=Step("click", words)) for words in ("tick Newsletter", "Close window")
    ]
    flow, _ = authoring.flow_from_log("f", entries, Memory())
    assert [step.sentence for step in flow.steps] == ["tick Newsletter", "click Close window"]
