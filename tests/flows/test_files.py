from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pointsay.errors import BadInput, NewerFile
from pointsay.flows import flow_store
from pointsay.flows.editor import Editor
from pointsay.flows.flow import Flow, FlowStep
from pointsay.flows.flow_file import load_flow, save_flow
from pointsay.flows.plan import check_steps, make_plan, sheet_for

STORED = Path(__file__).parent / "formats" / "flow-1.yaml"
HEAD = "version: 1\nname: x\nsteps:\n"


def loaded(folder, text, encoding="utf-8"):
    (folder / "f.yaml").write_bytes(text.encode(encoding))
    return load_flow(folder / "f.yaml")


def test_version_1_opens_and_is_written_back_whole(tmp_path):
    flow = load_flow(STORED)
    assert (flow.name, flow.timeout, flow.secret_keys, flow.decimal) == ("Add a customer", 20, {"code"}, ",")
    assert flow.comments == ("# For the morning's new customers.",)
    assert flow.steps[1:3] == (
        FlowStep('type "Re: {name}" into the Name field', comments=("# as on the letter",)),
        FlowStep("click Order #5", disabled=True, timeout=2.5),
    )
    assert (flow.targets[0].words, flow.targets[0].target.neighbours[0].dx) == ("Save", -7.5)
    save_flow(flow, tmp_path / "again.yaml")
    assert load_flow(tmp_path / "again.yaml") == flow
    assert "\nversion: 1\n" in (tmp_path / "again.yaml").read_text()


def test_version_2_opens_and_is_written_only_for_what_needs_it(tmp_path):
    flow = load_flow(STORED.with_name("flow-2.yaml"))
    assert flow.encoding == "windows-1250"
    save_flow(flow, tmp_path / "again.yaml")
    assert load_flow(tmp_path / "again.yaml") == flow
    assert (tmp_path / "again.yaml").read_bytes().startswith(b"version: 2\n")


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.lists(st.text("ab #:'\"-{}[]\n\té\u2028!&*%", min_size=1).map(str.strip), max_size=3))
def test_any_sentence_survives_its_file(tmp_path_factory, sentences):
    path = tmp_path_factory.getbasetemp() / "any.yaml"
    flow = Flow("no", tuple(FlowStep(each, disabled=len(each) % 2 == 0) for each in sentences))
    save_flow(flow, path)
    assert load_flow(path) == flow


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_as_notepad_saves_it(tmp_path, encoding):
    flow = loaded(tmp_path, f"{HEAD}- click Größe\n- No\n- 007\n".replace("\n", "\r\n"), encoding)
    assert [step.sentence for step in flow.steps] == ["click Größe", "No", "007"]
    assert ("The guess is windows-1252" in "".join(make_plan(flow, None, {}).notes)) == (encoding == "cp1252")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "is not a flow"),
        ("steps: [a]", 'line 1: A flow begins with the line "version: 1"'),
        (HEAD, "has no steps"),
        (f"{HEAD}- a\nencoding: cp1250", 'line 5: encoding needs "version: 2"'),
        ("version: 2\nencoding: base64", 'line 2: "base64" is not an encoding'),
        ("version: 1\nstep:\n- a", 'line 2: "step" is not known'),
        (f"{HEAD}- a\nsteps:\n- b", 'line 5: "steps" is given twice'),
        (f"{HEAD}- a\n\t- b", "line 5: .*spaces, not tabs"),
        (f"{HEAD}- a\n  - b", "line 5: This step is indented"),
        (f"{HEAD}- a\n- press ctrl+nokey", "line 5: "),
        (f"{HEAD}- click Order #5", "line 4: A # begins a comment"),
        (f'{HEAD}- type "Flat # 5" into Street', "line 4: A # begins a comment"),
        (f"{HEAD}- do: a\n  timeout: soon", "line 5: timeout must be"),
        (f"{HEAD}- click: Save", "line 4: A step is a sentence"),
        (f"{HEAD}- !!python/object/apply:os.getcwd []", "line 4: .*tags"),
        (f"{HEAD}- &a x\n- *a", "line 5: .*aliases"),
        (f"{HEAD}- {'[' * 20}{']' * 20}", "line 4: .*nested"),
        (f"{HEAD}- {'[' * 50_000}", "line 4: .*nest"),
        (HEAD + "- a\n" * 2001, "at most 2,000 steps"),
        (f"{HEAD}- a\ntargets:\n- words: a", "line 6: This target is damaged"),
        (f'{HEAD}- type secret "{{k}}"\n- click {{k}}', "line 5: {k} is a secret"),
    ],
    ids=lambda value: value[-24:],
)
def test_a_mistake_is_named_with_its_line(tmp_path, text, words):
    with pytest.raises(BadInput, match=words):
        check_steps(loaded(tmp_path, text))


def test_a_newer_flow_is_refused_before_its_new_keys_are(tmp_path):
    with pytest.raises(NewerFile, match="Please update Pointsay"):
        loaded(tmp_path, "loops: 3\nversion: 3\nsteps: {}")


def test_the_examples_are_sound():
    assert flow_store.FIRST_EXAMPLE in flow_store.examples()
    for path in flow_store.examples():
        flow, rows = load_flow(path), flow_store.example_rows(path)
        sheet = rows and sheet_for(flow, rows)
        assert make_plan(flow, sheet, {} if sheet else dict.fromkeys(flow.inputs, "x")).flow.practice


def test_a_changed_example_becomes_a_flow_of_its_own():
    before = flow_store.FIRST_EXAMPLE.read_bytes()
    editor = Editor(load_flow(flow_store.FIRST_EXAMPLE), lambda: None)
    assert editor.save().path == flow_store.FIRST_EXAMPLE
    editor.splice(0, 1)
    copy = editor.save()
    assert (flow_store.saved_flows(), flow_store.FIRST_EXAMPLE.read_bytes()) == ([copy.path], before)
    editor.undo()
    editor.save()
    assert load_flow(copy.path) == load_flow(flow_store.FIRST_EXAMPLE)
    save_flow(replace(copy, name="Edited elsewhere"), copy.path)
    assert editor.reread().name == "Edited elsewhere"
