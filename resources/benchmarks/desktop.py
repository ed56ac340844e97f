"""What the X11 backend costs, on a virtual desk. Run `python -m resources.benchmarks.desktop`."""

import contextlib
import os
import statistics
import time
from collections.abc import Callable

import mss

from pointsay.desktop import open_desktop
from pointsay.desktop.protocols import Backend
from pointsay.settings.hotkeys import HotkeySettings
from tests.support.acting import Hand
from tests.support.desk import Desk, open_desk

_PANE_POLLS_A_SECOND = 15
_SENTENCE = "The quick brown fox jumps over the lazy dog, 42 times. "


def _seconds(work: Callable[[], object], times: int = 21) -> float:
    spans = []
    for _ in range(times):
        start = time.perf_counter()
        work()
        spans.append(time.perf_counter() - start)
    return statistics.median(spans)


def _report(what: str, seconds: float, baseline: float) -> None:
    print(f"{what:<58}{seconds * 1000:8.1f} ms {seconds / baseline:6.2f}x")


def _looking(desktop: Backend) -> None:
    with mss.MSS() as camera:
        bare = _seconds(lambda: camera.grab(camera.monitors[0]).rgb)
    print(f"Against a bare mss grab to RGB, {bare * 1000:.1f} ms:")
    frame, windows = desktop.capture.grab(), desktop.windows.stack()
    _report("  capture", _seconds(desktop.capture.grab), bare)
    _report("  stack of 3 windows", _seconds(desktop.windows.stack), bare)
    trees = _seconds(lambda: desktop.accessibility.nodes(frame, windows), 7)
    _report("  trees of a Qt, a GTK and a Chromium form", trees, bare)


def _idling(desktop: Backend) -> None:
    end = desktop.hotkeys.watch(HotkeySettings().chords(), print)
    start, used = time.perf_counter(), time.process_time()
    for _ in range(3 * _PANE_POLLS_A_SECOND):
        desktop.capture.changes()
        time.sleep(1 / _PANE_POLLS_A_SECOND)
    share = (time.process_time() - used) / (time.perf_counter() - start)
    end()
    print(f"Watching a still screen and the hotkeys: {share:.2%} of a core")


def _typing(desk: Desk, desktop: Backend) -> None:
    form, hand = desk.launch("gtk"), Hand(desktop)
    form.focus("notes")
    english, chinese = (_SENTENCE * 10)[:500], "".join(map(chr, range(0x4E00, 0x4E00 + 500)))

    def typed(text: str, send: Callable[[], object]) -> None:
        form.set_text("notes", "")
        send()
        form.wait_for_value("notes", text)

    bare = _seconds(lambda: typed(english, lambda: desk.run("xdotool", "type", english)), 1)
    print(f"500 characters, against xdotool's {bare * 1000:.0f} ms for English at its default pace:")
    for what, text, layout, group in (
        ("English", english, "us", 0),
        ("English while a second, Russian layout is active", english, "us,ru", 1),
        ("Chinese, all different", chinese, "us", 0),
    ):
        desk.set_layout(layout, group=group)
        _report(f"  {what}", _seconds(lambda t=text: typed(t, lambda: hand("type", text=t)), 3), bare)


def main() -> None:
    with open_desk() as desk:
        os.environ.update(desk.variables)
        with contextlib.closing(open_desktop()) as desktop:
            for kind, at in (("qt", (0, 0)), ("gtk", (900, 0)), ("chromium", (0, 550))):
                desk.launch(kind, at=at)
            _looking(desktop)
            desk.close_programs()
            _idling(desktop)
            _typing(desk, desktop)


if __name__ == "__main__":
    main()
