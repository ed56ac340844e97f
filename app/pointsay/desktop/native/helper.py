"""A module of ours run as a process of its own, which answers lines of JSON and can be killed."""

import contextlib
import json
import queue
import subprocess
import sys
import threading
from collections.abc import Callable
from typing import IO, Any

from pointsay.errors import DesktopError

_START_SECONDS = 30.0  # a virus scanner may read all of Python first
_NO_CONSOLE: int = getattr(subprocess, "CREATE_NO_WINDOW", 0)


class NoAnswer(DesktopError):
    """The helper took too long or died, and is gone. The next question starts another."""


class Helper:
    """For one thread at a time. A frozen program's entry point has to honour `-m MODULE`."""

    def __init__(self, module: str) -> None:
        self._module = module
        self._process: subprocess.Popen[bytes] | None = None
        self._lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def ask(self, question: object, timeout: float) -> Any:
        try:
            process = self._process or self._start()
            assert process.stdin
            process.stdin.write(json.dumps(question).encode() + b"\n")
            process.stdin.flush()
            answer = json.loads(self._lines.get(timeout=timeout))
        except (OSError, ValueError, queue.Empty) as cause:
            self.close()
            raise NoAnswer(f"Pointsay's helper ({self._module}) gave no answer.") from cause
        if "error" in answer:
            raise DesktopError(answer["error"])
        return answer["value"]

    def close(self) -> None:
        process, self._process = self._process, None
        if process and process.stdin:
            process.kill()
            process.wait()
            with contextlib.suppress(OSError):
                process.stdin.close()

    def _start(self) -> subprocess.Popen[bytes]:
        # Without -P, a stray json.py in the current folder would be run in place of the library.
        safe_path = [] if getattr(sys, "frozen", False) else ["-P"]
        self._lines = queue.SimpleQueue()
        self._process = process = subprocess.Popen(
            [sys.executable, *safe_path, "-m", self._module],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            creationflags=_NO_CONSOLE,
        )
        threading.Thread(target=_forward, args=(process.stdout, self._lines), daemon=True).start()
        json.loads(self._lines.get(timeout=_START_SECONDS))
        return process


def _forward(stream: IO[bytes], lines: queue.SimpleQueue[bytes]) -> None:
    """Windows cannot wait on a pipe with a deadline, but it can on a queue."""
    with stream:
        for line in stream:
            lines.put(line)
    lines.put(b"")


def serve(answer: Callable[[Any], object]) -> None:
    """The helper's side: say that it is ready, then answer until the asker has gone."""
    if sys.platform == "darwin":
        from pointsay.desktop.macos.own import stay_out_of_the_dock

        stay_out_of_the_dock()
    print("{}", flush=True)
    for line in sys.stdin:
        try:
            reply = {"value": answer(json.loads(line))}
        except Exception as error:
            reply = {"error": str(error) or type(error).__name__}
        print(json.dumps(reply), flush=True)
