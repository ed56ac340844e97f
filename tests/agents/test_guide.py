"""The examples of tools and agents in docs/library.md, as they stand."""

import ast
import re
from pathlib import Path

import pointsay
from tests.agents.vendors import KEY, Anthropic, At, Responses, call, click
from tests.llm.server import ModelServer
from tests.support.examples import examples

GUIDE = (Path(__file__).parents[2] / "docs" / "library.md").read_text(encoding="utf-8")
OFFLINE, WITH_MODEL, TASK, APPROVAL, SUBCLASS = examples("docs/library.md", after="## Tools for a model")


async def run(example, **names):
    await eval(compile(example, "library.md", "exec", flags=ast.PyCF_ALLOW_TOP_LEVEL_AWAIT), names)
    return names


async def test_clicking_by_description(form, monkeypatch):
    await run(OFFLINE)
    await form.until(lambda: form.clicks == ["save"])

    def point(request):
        return "({}, {})".format(*(side * request.image.width // 1920 for side in form.centre("save")))

    with ModelServer(point) as server:
        monkeypatch.setenv("POINTSAY_API_BASE", server.url)
        monkeypatch.setenv("POINTSAY_MODEL", "pointer")
        await run(WITH_MODEL)
    await form.until(lambda: form.clicks == ["save", "save"])


async def test_running_a_task(form, monkeypatch, capsys):
    steps = [click(form, "name"), {"action": "type", "text": "Ada"}, click(form, "save")]
    with Anthropic(steps, "Saved.") as server:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", server.url)
        monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
        await run(TASK)
    assert (capsys.readouterr().out, form.value("name"), form.clicks) == (
        "done 1.0 Saved.\n",
        "Ada",
        ["save"],
    )


async def test_asking_a_person(form, monkeypatch):
    answers = iter("ny")
    with Responses(*[[call({"type": "click", "at": At(*form.centre("save"))})]] * 2, "Saved.") as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        names = await run(APPROVAL, input=lambda question: next(answers))
    assert (names["trace"].content, form.clicks) == ("Saved.", ["save"])


async def test_writing_an_agent(form):
    await run(SUBCLASS)
    await form.until("shortcut", "ctrl+s")


def test_the_list_of_public_names_is_whole():
    table = GUIDE.partition("## Public names")[2].partition("\n## ")[0]
    rows = re.findall(r"^\| (`.*?) \|", table, re.MULTILINE)
    assert set(re.findall(r"`(\w+)`", " ".join(rows))) == set(dir(pointsay)) - {
        "actions",
        "errors",
        "__version__",
    }
