"""Real windows for the tests of menus, windows and scrolling."""

import contextlib

import psutil

from pointsay.runner import Policy, StepRunner
from tests.support.target import _CHROMIUM_FLAGS as CHROMIUM_FLAGS


class Doer:
    """`await do("…")` gives the result of the sentence's last step, with no one watching."""

    def __init__(self, services):
        self.runner = StepRunner(services, Policy("test"))

    async def __call__(self, sentence):
        return (await self.runner.run_line(sentence))[-1]

    async def done(self, sentence, *, checked=True):
        result = await self(sentence)
        assert (result.outcome, result.checked) == ("done", checked), (result.report, result.notes)
        return result


def from_pixels(services, monkeypatch):
    monkeypatch.setattr(type(services.controller.desktop.accessibility), "nodes", lambda *_: [])


def page(desk, markup, script=""):
    """A page in Chromium. `said` in its script is the list that `page.ask("said")` gives."""
    target = desk.launch("chromium")
    target.ask("painted")
    target._line._evaluate(
        f"document.body.innerHTML = {markup!r}; var said = []; answers.said = () => said;"
        "answers.run = code => eval(code);"
        "document.querySelectorAll('style:not(body *), link').forEach(each => each.remove());"
        f"{script}"
    )
    target.ask("painted")
    return target


@contextlib.contextmanager
def usual_browser(folder, monkeypatch):
    """Chromium with its address bar, as the browser that the desktop gives addresses to."""
    profile = f"--user-data-dir={folder}/profile"
    flags = [each for each in CHROMIUM_FLAGS.split() if not each.startswith(("--remote", "--window-size"))]
    (folder / "applications").mkdir()
    (folder / "applications/test-browser.desktop").write_text(
        "[Desktop Entry]\nType=Application\nName=Test Browser\n"
        f"Exec=chromium {' '.join(flags)} --window-size=1100,700 {profile} %U\n"
    )
    kinds = "".join(f"x-scheme-handler/{each}=test-browser.desktop\n" for each in ("http", "https"))
    (folder / "mimeapps.list").write_text(f"[Default Applications]\n{kinds}")
    for name in ("XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "HOME"):
        monkeypatch.setenv(name, str(folder))
    try:
        yield
    finally:
        for process in psutil.Process().children(recursive=True):
            with contextlib.suppress(psutil.Error):
                if profile in " ".join(process.cmdline()):
                    process.kill()
