"""`pointsay run` itself. Without a display, an exit code of 2 shows that the check came before any action."""

import os
import pty
import subprocess

import keyring
import pytest
from keyring.backend import KeyringBackend

from pointsay.cli import main
from pointsay.flows import flow_store, stored_secrets
from pointsay.flows.flow_file import load_flow
from tests.flows.ledger import command, open_ledger, pointsay_run, saved, write_job


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["gone.yaml"], "Could not open gone.yaml"),
        (["flow.yaml", "--yes"], "flow.yaml, line 5: {name} has no value. Give it with --var 'name=…'"),
        (["flow.yaml", "--var", "name"], "not of the form K=V"),
        (
            ["flow.yaml", "--data", "few.csv", "--yes"],
            "line 6: {email} is not a column of few.csv. Its columns are: Name, Mail.",
        ),
        (["flow.yaml", "--data", "rows.csv"], "no terminal to ask on"),
        (["flow.yaml", "--data", "rows.csv", "--yes", "--resume"], "nothing to resume"),
        (["flow.yaml", "--data", "rows.csv", "--encoding", "klingon"], '"klingon" is not an encoding'),
        (["flow.yaml", "--data", "rows.csv", "--encoding", "cp1250"], "no terminal to ask on"),
        (["rows.csv"], "is not a flow"),
    ],
)
def test_bad_input(tmp_path, monkeypatch, capsys, words, message):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("signal.signal", lambda *_: None)
    write_job(tmp_path, 2)
    (tmp_path / "few.csv").write_text("Name,Mail\na,b\n")
    assert main(["run", *words]) == 2
    assert message in capsys.readouterr().err


def test_a_secret_comes_from_the_keyring(tmp_path, monkeypatch, capsys):
    kept = {}

    class Ring(KeyringBackend):
        priority = 1

        def get_password(self, *name):
            return kept.get(name)

        def set_password(self, service, name, value):
            kept[service, name] = value

        def delete_password(self, *name):
            del kept[name]

    monkeypatch.setattr(keyring, "get_keyring", Ring)
    monkeypatch.setattr("signal.signal", lambda *_: None)
    path = tmp_path / "login.yaml"
    path.write_text('version: 1\nname: Log in\nsteps:\n- type "{password}"\n')
    assert main(["run", str(path)]) == 2
    assert "keyring set pointsay 'flow/Log in/password'" in capsys.readouterr().err
    assert stored_secrets.keep_secret(load_flow(path), "password", "hunter2")
    assert kept == {("pointsay", "flow/Log in/password"): "hunter2"}
    assert main(["run", str(path)]) == 2
    assert "no terminal to ask on" in capsys.readouterr().err
    stored_secrets.forget_secrets(load_flow(path))
    assert not kept


def test_it_asks_for_values_and_once_before_it_starts_and_exits_with_the_code_of_a_halt(desk, tmp_path):
    form, path = open_ledger(desk, "qt"), tmp_path / "ask.yaml"
    steps = '- type "{first} {last}" into Name\n- click Save\n- {do: click Delete, timeout: 0.1}\n'
    path.write_text(f"version: 1\nsteps:\n{steps}")
    ours, theirs = pty.openpty()
    os.write(ours, b"Lovelace\ny\n")
    done = subprocess.run(
        command(path, "--var", "first=Ada"), stdin=theirs, capture_output=True, text=True, check=False
    )
    os.close(ours)
    os.close(theirs)
    assert done.returncode == 3, done.stderr
    assert 'Halted at step 3 (click Delete): 2 things fit "Delete"' in done.stderr
    assert "halt.png" in done.stdout
    assert ([each["name"] for each in saved(form)], form.clicks) == (["Ada Lovelace"], ["save"])


@pytest.mark.slow
@pytest.mark.parametrize("example", flow_store.examples(), ids=lambda path: path.stem)
def test_the_examples_run_on_the_practice_window_and_nowhere_else(desk, example):
    form = open_ledger(desk, "qt")
    values = ["--var", "name=Ada", "--var", "email=a@example.org"] * (example.stem == "add-a-customer")
    done = pointsay_run(example.stem, "--yes", *values)
    assert done.returncode == 0, done.stderr
    assert not flow_store.example_rows(example) or "entered: grace@example.org" in done.stdout
    assert form.events == []
