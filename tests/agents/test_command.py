"""`pointsay agent`, with and without a person at the terminal."""

import contextlib
import json
import os
import pty
import sys
import threading

import pytest

from pointsay.agents.factory import AgentChoice
from pointsay.cli import main
from pointsay.settings import Settings, save_settings
from pointsay.settings.agents import AgentSettings
from tests.agents.vendors import KEY, REASON, Anthropic, Chat, click, describe
from tests.llm.server import ollama_tags
from tests.support.waiting import wait_until


@contextlib.contextmanager
def person(monkeypatch, capfd, *answers):
    """Answers each prompt on a real terminal with a line, or by calling a function. Gives what was shown."""
    ours, theirs = pty.openpty()
    shown = []

    def prompts():
        shown.append(capfd.readouterr().err)
        return "".join(shown).count("   > ")

    def answer():
        for number, each in enumerate(answers, 1):
            wait_until(lambda number=number: prompts() >= number, 120)
            each() if callable(each) else os.write(ours, f"{each}\n".encode())

    with os.fdopen(theirs) as terminal:
        monkeypatch.setattr(sys, "stdin", terminal)
        thread = threading.Thread(target=answer, daemon=True)
        thread.start()
        yield shown
        thread.join()
        prompts()
    os.close(ours)


def test_it_says_what_is_missing_and_sends_nothing(monkeypatch, capsys):
    with Anthropic("Done.") as server:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", server.url)
        for words, hint in (
            ([" "], "empty"),
            (["tidy up"], "none is chosen"),
            (["tidy up", "--model", "claude-sonnet-5-5"], "set ANTHROPIC_API_KEY"),
        ):
            assert main(["agent", *words]) == 2
            assert hint in capsys.readouterr().err
        monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
        assert main(["agent", "tidy up"]) == 2
        assert "no terminal to ask on" in capsys.readouterr().err
    assert server.requests == []


def test_with_yes_it_halts_before_a_destructive_step(form, monkeypatch, capsys):
    with Anthropic([click(form, "save")], [click(form, "delete_invoice")]) as server:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", server.url)
        monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
        assert main(["agent", "tidy up", "--yes", "--json"]) == 4
    out, err = capsys.readouterr()
    assert err.startswith("Pictures of your screen will be sent to claude-sonnet-5-5 on this machine")
    assert "This may delete something" in err
    assert (json.loads(out)["error_type"], form.clicks) == ("NeedsApproval", ["save"])


def test_it_names_the_machine_that_a_local_server_hands_the_screen_on_to(form, monkeypatch, capsys):
    with Chat("Done.") as server:
        server.tags = ollama_tags(mine="https://ollama.com:443")
        for name, value in {"API_BASE": server.url, "MODEL": "mine", "API_KEY": KEY}.items():
            monkeypatch.setenv(f"POINTSAY_{name}", value)
        assert main(["agent", "tidy up", "--yes"]) == 0
    assert capsys.readouterr().err.startswith("Pictures of your screen will be sent to mine at ollama.com.")


def test_a_model_that_says_nothing_has_not_finished(form, monkeypatch, capsys):
    with Anthropic(Anthropic.message([], "end_turn")) as server:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", server.url)
        monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
        assert main(["agent", "tidy up", "--yes", "--json"]) == 4
    result = json.loads(capsys.readouterr().out)
    assert (result["done"], result["error_type"]) == (False, "EmptyReply")


def test_a_person_approves_picks_corrects_and_skips(form, desk, monkeypatch, capfd):
    turns = [[describe(name)] for name in ("Save", "Delete", "Save", "Save")]
    answers = (lambda: desk.press("ctrl+shift+f9"), "2", "what?", "c click Cancel", "y", "s not now")
    with Chat(*turns, "All \x1b[2Jdone.") as server, person(monkeypatch, capfd, *answers) as shown:
        for name, value in {"API_BASE": server.url, "MODEL": "planner", "API_KEY": KEY}.items():
            monkeypatch.setenv(f"POINTSAY_{name}", value)
        save_settings(Settings(model={"mode": "offline_only"}))  # the script has only the planner's part
        assert main(["agent", "tidy up"]) == 0
        assert capfd.readouterr().out == "All [2Jdone.\n"
    assert [name.partition("_")[0] for name in form.clicks] == ["save", "delete", "cancel"]
    assert f"Why: {REASON}" in "".join(shown)
    assert 'instead: Clicked "Cancel"' in server.results()[2] and "not now" in server.results()[3]


@pytest.mark.parametrize(
    ("agent", "model", "expected"),
    [
        ({}, None, ("planner", "qwen", "localhost:8000", None)),
        ({"kind": "claude"}, None, ("claude", "claude-sonnet-5-5", "anthropic", "api.anthropic.com")),
        (
            {"kind": "claude", "api_base": "localhost:9"},
            "gpt-5.4",
            ("openai", "gpt-5.4", "openai", "api.openai.com"),
        ),
        (
            {"kind": "planner", "api_base": "a.example", "model": "m"},
            "n",
            ("planner", "n", "a.example", "a.example"),
        ),
    ],
)
def test_the_settings_choose_the_agent_and_say_where_the_screen_goes(agent, model, expected):
    connected = {"connections": [{"api_base": "http://localhost:8000/v1", "model": "qwen"}]}
    choice = AgentChoice.of(Settings(agent=AgentSettings(**agent), model=connected), model)
    kind, name, host, destination = expected
    assert (choice.kind, choice.connection.model, choice.unagreed_destination) == (kind, name, destination)
    assert host in choice.connection.api_base and host in choice.notice


@pytest.mark.parametrize("store", [True, False])
def test_the_notice_says_when_openai_keeps_the_pictures(store, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    choice = AgentChoice.of(Settings(agent=AgentSettings(kind="openai", store=store)))
    assert ("30 days" in choice.notice) is choice.build().store is store
