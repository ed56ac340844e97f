"""The examples of tools and agents in docs/library.md, as they stand and as they were released."""

import ast
import re
from pathlib import Path

import pytest

import pointsay
from tests.agents.vendors import KEY, Anthropic, At, Responses, call, click
from tests.llm.server import ModelServer
from tests.support.examples import examples

GUIDE = (Path(__file__).parents[2] / "docs" / "library.md").read_text(encoding="utf-8")
TODAY = examples("docs/library.md", after="## Tools for a model")
RELEASED = examples("tests/release/library_examples.txt", after="They are never edited.")
OFFLINE, WITH_MODEL, TASK, APPROVAL, SUBCLASS = range(5)


def each_text_of(*places):
    """A text that has not changed since the release is run once."""
    texts = {tuple(TODAY[at] for at in places): "today"} | {tuple(RELEASED[at] for at in places): "released"}
    return pytest.mark.parametrize("texts", texts, ids=texts.values())


async def run(example, **names):
    await eval(compile(example, "library.md", "exec", flags=ast.PyCF_ALLOW_TOP_LEVEL_AWAIT), names)
    return names


@each_text_of(OFFLINE, WITH_MODEL)
async def test_clicking_by_description(texts, form, monkeypatch):
    await run(texts[0])
    await form.until(lambda: form.clicks == ["save"])

    def point(request):
        return "({}, {})".format(*(side * request.image.width // 1920 for side in form.centre("save")))

    with ModelServer(point) as server:
        monkeypatch.setenv("POINTSAY_API_BASE", server.url)
        monkeypatch.setenv("POINTSAY_MODEL", "pointer")
        await run(texts[1])
    await form.until(lambda: form.clicks == ["save", "save"])


@each_text_of(TASK)
async def test_running_a_task(texts, form, monkeypatch, capsys):
    steps = [click(form, "name"), {"action": "type", "text": "Ada"}, click(form, "save")]
    with Anthropic(steps, "Saved.") as server:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", server.url)
        monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
        await run(texts[0])
    assert (capsys.readouterr().out, form.value("name"), form.clicks) == (
        "done 1.0 Saved.\n",
        "Ada",
        ["save"],
    )


@each_text_of(APPROVAL)
async def test_asking_a_person(texts, form, monkeypatch):
    answers = iter("ny")
    with Responses(*[[call({"type": "click", "at": At(*form.centre("save"))})]] * 2, "Saved.") as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        names = await run(texts[0], input=lambda question: next(answers))
    assert (names["trace"].content, form.clicks) == ("Saved.", ["save"])


@each_text_of(SUBCLASS)
async def test_writing_an_agent(texts, form):
    await run(texts[0])
    await form.until("shortcut", "ctrl+s")


def test_the_list_of_public_names_is_whole():
    table = GUIDE.partition("## Public names")[2].partition("\n## ")[0]
    rows = re.findall(r"^\| (`.*?) \|", table, re.MULTILINE)
    assert set(re.findall(r"`(\w+)`", " ".join(rows))) == set(dir(pointsay)) - {
        "actions",
        "errors",
        "__version__",
    }
