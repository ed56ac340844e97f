"""The command line. A command is a module here with `configure(parser)` and `run(args) -> exit code`."""

import argparse
import contextlib
import importlib
import io
import signal
import sys
import threading
from collections.abc import Sequence

from pointsay import __version__, tuning
from pointsay.errors import PointsayError, Stopped, StorageError

# Only the chosen command's module is imported, so that --help is quick and needs no display.
COMMANDS = {
    "demo": ("demo", "open a practice window and do a few described steps on it"),
    "locate": ("locate", "find something on the screen or in a picture, without acting"),
    "describe": ("describe", "give words that find the thing at a point, and nothing else"),
    "table": ("table", "write the table that shows to a CSV or .xlsx file, without acting"),
    "do": ("do", "carry out one sentence, such as 'click the Save button'"),
    "record": ("record", "write a flow from what you do, until the stop key or Ctrl+C"),
    "run": ("run", "replay a flow, once or for every row of a spreadsheet"),
    "eval": ("evaluate", "score a set of cases"),
    "convert": ("convert", "write a set of cases in another format"),
    "agent": ("agent", "have a model carry out a task of many steps"),
    "mcp": ("mcp", "serve the desktop to an MCP client on stdio"),
    "calibrate": ("calibrate", "test the connected model and learn how it counts pixels"),
    "practice": ("practice", "open a small form to try things on"),
    "stop": ("hotkey_commands", "stop every running Pointsay, as the stop key does"),
    "confirm": ("hotkey_commands", "do the step that is being previewed, as the confirm key does"),
    "quick-bar": ("hotkey_commands", "open the quick bar, as its key does"),
    "doctor": ("doctor", "check what works on this machine"),
}


def _parser(chosen: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="pointsay",
        description="Describe something on your screen, see the point, and click it. "
        "With no command, opens the window.",
        epilog="Exit codes: 0 done or found, 1 not found, 2 bad usage or input, 3 ambiguous, 4 failure.",
    )
    parser.add_argument("--version", action="version", version=f"pointsay {__version__}")
    parser.add_argument(
        "--tray", action="store_true", help="start with the window hidden, for scheduled flows"
    )
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    for name, (module_name, summary) in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        if name == chosen:
            module = importlib.import_module(f"pointsay.cli.{module_name}")
            module.configure(command)
            command.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    tuning.use_one_heap()
    words = list(sys.argv[1:] if argv is None else argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a label may hold any script
    if threading.current_thread() is threading.main_thread():
        _unwind_on_signals()
    with tuning.starting() if argv is None else contextlib.nullcontext():  # given words, it is a guest
        args = _parser(words[0] if words else None).parse_args(words)
    try:
        if args.command is None:
            from pointsay.ui.app import run_app

            return run_app(in_tray=args.tray)
        return int(args.run(args))
    except KeyboardInterrupt:
        return _report(Stopped())
    except PointsayError as error:
        return _report(error)
    except Exception as error:  # Python's own exit code for a crash, 1, would read as "not found"
        return _report(_unexpected(error))


def _unwind_on_signals() -> None:
    """As Ctrl+C does, so that held keys are let go and the keyboard is put back."""

    def hang_up(number: int, _: object) -> None:
        signal.signal(number, lambda *_: None)  # a closing terminal and its shell each send one
        raise KeyboardInterrupt

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # not under nohup
        signal.signal(signal.SIGHUP, hang_up)


def _unexpected(error: Exception) -> PointsayError:
    """The fault's own message is left out, since it may quote a key or typed text."""
    from pointsay import diagnostics

    if diagnostics.is_developing():
        raise error
    try:
        advice = f"Please report it, with {diagnostics.save(error)}."
    except StorageError as failure:
        advice = str(failure)
    return PointsayError(
        f"Unexpected fault ({type(error).__name__}). {advice} PYTHONDEVMODE=1 shows all of it."
    )


def _report(error: PointsayError) -> int:
    with contextlib.suppress(OSError):  # the terminal may have closed
        print(f"pointsay: {error}", file=sys.stderr)
    return error.exit_code
