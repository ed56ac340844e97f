"""What one Pointsay process tells the others: a hotkey that came as a command, or to hide or show windows.

Each listener has an entry in a folder that only its user can read. `pointsay stop` imports this module, so
it imports little.
"""

import contextlib
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from multiprocessing.connection import Client, Connection, Listener
from pathlib import Path

from pointsay.errors import DesktopError

HOTKEYS = ("stop", "confirm", "quick_bar")

_PATIENCE_SECONDS = 2.0
_LINGER_SECONDS = 3.0  # steps come in runs, and a window that returns takes the keyboard
_LONGEST_MESSAGE = 64


def listen(pressed: Callable[[str], None]) -> Callable[[], None]:
    """Call `pressed(name)`, on another thread, for each hotkey that is sent. Returns what ends this."""

    def answer(caller: Connection, name: str) -> None:
        if name in HOTKEYS:
            pressed(name)
        caller.send_bytes(b"done")

    return _serve("keys", answer)


def send(name: str) -> tuple[int, int]:
    """Press a hotkey in every Pointsay of this user. Returns how many took it, and how many were silent."""
    with _told("keys", name) as answers:
        return answers.count(b"done"), answers.count(None)


def make_way(hide: Callable[[bool], object]) -> Callable[[], None]:
    """Call `hide(True)` when other processes need our windows gone, and `hide(False)` once none does."""
    guests: set[Connection] = set()
    lock, ended = threading.Lock(), threading.Event()

    def answer(caller: Connection, pid: str) -> None:
        if pid == str(os.getpid()):
            return caller.send_bytes(b"done")
        with lock:
            is_first = not guests
            guests.add(caller)
            if is_first:
                hide(True)
        with contextlib.suppress(OSError, EOFError):
            caller.send_bytes(b"hiding" if is_first else b"done")
            caller.recv_bytes(_LONGEST_MESSAGE)  # until it hangs up, or is killed
        time.sleep(_LINGER_SECONDS)
        with lock:
            guests.discard(caller)
            if not (guests or ended.is_set()):
                hide(False)
        return None

    def end() -> None:
        with lock:
            ended.set()
        stop_serving()

    stop_serving = _serve("windows", answer)
    return end


@contextlib.contextmanager
def others_hidden() -> Iterator[bool]:
    """Keep the windows of other Pointsay processes hidden. True if some are hiding just now."""
    with _told("windows", str(os.getpid())) as answers:
        if None in answers:
            raise DesktopError(
                "Another Pointsay does not answer, and its window may be in the way. Close it."
            )
        yield b"hiding" in answers


def be_the_only(name: str, wanted: Callable[[], None]) -> Callable[[], None] | None:
    """Take `name`, and return what gives it up. If another process has it, call that one's `wanted` instead.

    The one that began first wins, so of two that begin together exactly one goes on.
    """
    began = f"{time.time_ns():020}{os.getpid():010}"
    decided, won = threading.Event(), False

    def answer(caller: Connection, rival: str) -> None:
        stays = rival != began and (began < rival or (decided.wait(_PATIENCE_SECONDS) and won))
        caller.send_bytes(b"mine" if stays else b"yours")
        if stays:
            wanted()

    give_up = _serve(name, answer)
    with _told(name, began) as answers:
        won = b"mine" not in answers
    decided.set()
    if won:
        return give_up
    give_up()
    return None


def _serve(kind: str, answer: Callable[[Connection, str], None]) -> Callable[[], None]:
    entry = _folder() / f"{os.urandom(5).hex()}.{kind}"
    try:
        listener = Listener(_address(entry), backlog=16)
        if sys.platform == "win32":
            entry.touch()
    except OSError as error:
        raise _unusable(entry.parent, str(error)) from error
    ended = threading.Event()

    def attend(caller: Connection) -> None:
        with contextlib.suppress(OSError, EOFError), caller:
            answer(caller, caller.recv_bytes(_LONGEST_MESSAGE).decode(errors="replace"))

    def accept() -> None:
        with contextlib.suppress(OSError), listener:
            while (caller := listener.accept()) and not ended.is_set():
                threading.Thread(target=attend, args=(caller,), daemon=True).start()

    def end() -> None:
        ended.set()
        with contextlib.suppress(OSError):
            Client(_address(entry)).close()  # wakes accept()
        thread.join(_PATIENCE_SECONDS)
        entry.unlink(missing_ok=True)

    thread = threading.Thread(target=accept, name="pointsay-signals", daemon=True)
    thread.start()
    return end


@contextlib.contextmanager
def _told(kind: str, message: str) -> Iterator[list[bytes | None]]:
    """The answers; None from one that is silent. Each is told on a thread, so a frozen one delays no other."""
    entries = list(_folder().glob(f"*.{kind}"))
    answers: dict[Path, bytes | None] = dict.fromkeys(entries)
    with contextlib.ExitStack() as connections:

        def tell(entry: Path) -> None:
            try:
                listener = connections.enter_context(Client(_address(entry)))
                listener.send_bytes(message.encode())
                if listener.poll(_PATIENCE_SECONDS):
                    answers[entry] = listener.recv_bytes(_LONGEST_MESSAGE)
            except (OSError, EOFError) as error:  # it is closing, or its process was killed
                answers[entry] = b"gone"
                if isinstance(error, ConnectionRefusedError | FileNotFoundError):
                    entry.unlink(missing_ok=True)

        threads = [threading.Thread(target=tell, args=(entry,), daemon=True) for entry in entries]
        deadline = time.monotonic() + _PATIENCE_SECONDS + 1
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join(max(deadline - time.monotonic(), 0))
        yield list(answers.values())


def _address(entry: Path) -> str:
    return rf"\\.\pipe\pointsay-{entry.name}" if sys.platform == "win32" else str(entry)


def _folder() -> Path:
    """It belongs to the user, not to POINTSAY_HOME, and is found even where a launcher strips variables."""
    given = os.environ.get("XDG_RUNTIME_DIR")
    if sys.platform == "win32":
        folder = Path(given or Path.home() / "AppData" / "Local" / "Temp") / "pointsay-signals"
    else:
        runtime = Path(given or f"/run/user/{os.getuid()}")
        folder = (runtime if os.access(runtime, os.W_OK) else Path("/tmp")) / f"pointsay-{os.getuid()}"
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        status = folder.lstat()
    except OSError as error:
        raise _unusable(folder, str(error)) from error
    if sys.platform != "win32" and (status.st_uid != os.getuid() or status.st_mode & 0o077):
        raise _unusable(folder, "other users can reach it")
    return folder


def _unusable(folder: Path, cause: str) -> DesktopError:
    return DesktopError(
        f"`pointsay stop` needs the folder {folder}, which cannot be used ({cause}). "
        "Remove it, or set XDG_RUNTIME_DIR to a folder of your own."
    )
