"""`pointsay -m self_check`: does the frozen folder hold all that is loaded late? It needs no display."""

import asyncio
import importlib
import json
import os
import pkgutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pointsay

_BACKENDS = {"linux": ("atspi", "linux", "wayland", "x11"), "win32": ("win32",), "darwin": ("macos",)}
_LATE = {"linux": ("Xlib.ext.xtest", "Xlib.ext.randr"), "win32": ("xa11y",), "darwin": ("xa11y", "Quartz")}


def modules() -> None:
    foreign = {name for system, names in _BACKENDS.items() if system != sys.platform for name in names}
    own = [module.name for module in pkgutil.walk_packages(pointsay.__path__, "pointsay.")]
    assert "pointsay.cli.do" in own
    for name in (*own, *_LATE[sys.platform]):
        if set(name.split(".")).isdisjoint({"__main__", *foreign}):
            importlib.import_module(name)


def models() -> None:
    from pointsay.flows.text_files import decoded
    from pointsay.grounding.offline import OfflineLocator
    from pointsay.grounding.offline.words.lexicon import lexicon
    from pointsay.perception.runtime import open_session

    OfflineLocator().warm_up()
    assert "save" in lexicon("de").english("speichern")
    assert decoded("Иван Петров".encode("cp1251"), "", "").encoding == "windows-1251"
    files = list(Path(pointsay.__path__[0]).rglob("*.onnx"))
    assert {"detection", "recognition", "icons"} <= {file.stem for file in files}
    for model in files:
        open_session(model)


def pictures() -> None:
    """Without its plugin, Qt draws nothing for an SVG and says nothing."""
    image = importlib.import_module("PySide6.QtGui").QImage
    assert not image(str(Path(pointsay.__path__[0], "assets/pointsay.svg"))).isNull()


def licences() -> None:
    from pointsay.licences import notices

    assert "GNU LESSER GENERAL PUBLIC LICENSE" in notices()


def keyrings() -> None:
    from importlib import metadata

    assert [entry.load() for entry in metadata.entry_points(group="keyring.backends")]


class _Model(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        reply = {"choices": [{"message": {"content": "hi"}}], "content": [{"type": "text", "text": "hi"}]}
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    def log_message(self, *_: object, **__: object) -> None:
        pass


def model_clients() -> None:
    """Both libraries import most of themselves at the first request."""
    import anthropic
    import openai

    async def ask(address: str) -> None:
        async with openai.AsyncOpenAI(base_url=address, api_key="none") as first:
            chat = await first.chat.completions.create(model="any", messages=[])
            assert chat.choices[0].message.content == "hi"
            await first.responses.create(model="any", input="")
        async with anthropic.AsyncAnthropic(base_url=address, api_key="none") as second:
            assert (await second.beta.messages.create(model="any", max_tokens=1, messages=[])).content

    os.environ["NO_PROXY"] = "127.0.0.1"
    with HTTPServer(("127.0.0.1", 0), _Model) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        asyncio.run(ask(f"http://127.0.0.1:{server.server_port}"))
        server.shutdown()


def helpers() -> None:
    if sys.platform == "linux":
        printed = subprocess.check_output([sys.executable, "-m", "pointsay", "--version"], text=True)
        assert pointsay.__version__ in printed
        return
    # On Windows, the program without a console must still be able to answer through pipes.
    for program in Path(sys.executable).parent.glob("pointsay*"):
        command = [str(program), "-m", "pointsay.desktop.native.tree_walk"]
        assert subprocess.check_output(command, input="", text=True).strip() == "{}"


def other_programs() -> None:
    """They must not inherit a search path that leads into the bundle."""
    importlib.import_module("PySide6.QtWidgets")
    bundle = Path(vars(sys)["_MEIPASS"])
    printed = subprocess.check_output("set", shell=True, text=True, errors="replace")
    values = (line.partition("=")[2].strip("'") for line in printed.splitlines())
    # OpenCV adds a folder that does not exist, from which nothing can load.
    named = {Path(part) for value in values for part in value.split(os.pathsep)}
    leaks = {path for path in named if path.is_relative_to(bundle) and path.exists()}
    if sys.platform == "win32":
        leaks.discard(bundle / "PySide6")  # see entry.py
    assert not leaks, leaks


if __name__ == "__main__":
    for check in (modules, models, pictures, licences, keyrings, model_clients, helpers, other_programs):
        check()
        print(f"ok     {check.__name__.replace('_', ' ')}", flush=True)
