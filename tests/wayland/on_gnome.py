"""What only Wayland needs, on a real headless GNOME with two monitors. `tests/platforms/gnome` runs it."""

import contextlib
import json
import os
import shutil
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from pointsay.desktop import open_desktop
from pointsay.desktop.wayland import spa
from pointsay.errors import DesktopError, Unsupported
from pointsay.screen.geometry import DesktopPoint
from pointsay.settings import Settings, save_settings
from tests.agents.vendors import KEY, Chat, describe
from tests.flows.ledger import POINTED_STEPS, open_ledger, pointed_job, saved
from tests.platforms.gnome_session import SHELL, Gnome
from tests.recording.clerk import sentences_of
from tests.support.acting import Hand, at
from tests.support.native import NativeDesk
from tests.support.target import start_target
from tests.support.waiting import wait_until

SOURCES = ("org.gnome.desktop.input-sources", "sources")
CJK = "".join(chr(0x4E00 + 7 * number) for number in range(40))


@pytest.fixture(scope="module")
def started():
    with Gnome(("1920x1200", "1024x768"), scaled_framebuffers=True) as gnome:
        yield gnome


@pytest.fixture
def gnome(started, monkeypatch):
    for name, value in started.env.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("POINTSAY_TEST_FULLSCREEN", "1")
    started.arrange((0, 0, 1), (1920, 0, 1))
    yield started
    started.run("gsettings", "reset", *SOURCES)
    for name in ("answer", "asked"):
        (started.folder / "run" / name).unlink(missing_ok=True)


@pytest.fixture
def room(gnome, tmp_path):
    """A desk on this GNOME."""
    desk = NativeDesk(tmp_path)
    with contextlib.closing(open_desktop()) as desk.shared_desktop, desk.borrowed():
        yield desk


@pytest.fixture
def wayland(room):
    return room.shared_desktop


@pytest.fixture
def hand(wayland):
    with contextlib.closing(Hand(wayland)) as opened:
        yield opened


def take_control(wayland):
    wayland.permission.obtain(control=True, stop=threading.Event())


@pytest.fixture
def form(room, wayland):
    take_control(wayland)
    return room.launch("qt")


@contextlib.contextmanager
def unplaced(room, kind):
    """A target that has the keyboard, wherever GNOME has put it."""
    take_control(room.shared_desktop)
    room.variables["CHROMIUM_FLAGS"] = "--ozone-platform=wayland"
    room.arrange = lambda target, _: wait_until(lambda: target.ask("is_active"))
    target = start_target(room, kind, 1, None)
    yield target
    target.disconnect()


def asked(gnome):
    log = gnome.folder / "run" / "asked"
    return log.read_text().splitlines() if log.exists() else []


def pointsay(room, *words):
    return subprocess.run(
        [sys.executable, "-m", "pointsay", *words], env=room.env, capture_output=True, text=True
    )


@pytest.mark.parametrize(
    ("layout", "caps_lock", "secret"),
    [("us", True, "aB3<>@"), ("de", False, "a/b@c zü€ß"), ("fr", True, "a1<é@ç"), ("ru", False, "Пароль1")],
)
def test_text_and_shortcuts_are_exact_under_any_layout(gnome, room, wayland, hand, layout, caps_lock, secret):
    gnome.run("gsettings", "set", *SOURCES, f"[('xkb', '{layout}')]")
    take_control(wayland)
    form = room.launch("qt")
    with contextlib.ExitStack() as stack:
        if caps_lock:
            hand("press", keys=["capslock"])
            stack.callback(hand, "press", keys=["capslock"])
        for name, text in (("password", secret), ("name", "a/b@c"), ("email", "Zoë <a日b>")):
            form.focus(name)
            hand("type", text=text, secret=name == "password")
            form.wait_for_value(name, text)
    hand("press", keys=["ctrl", "s"])
    form.wait_for("shortcut", "ctrl+s")


@pytest.mark.parametrize("kind", ["gtk", "chromium"])
def test_other_toolkits_get_exact_text(room, hand, kind):
    if kind == "chromium" and not shutil.which(kind):
        pytest.skip("Chromium is not installed")
    with unplaced(room, kind) as target:
        target.focus("notes")
        text = f"Plain text\n{CJK}\ndéjà vu 😀"
        hand("type", text=text)
        target.wait_for_value("notes", text)


@pytest.mark.parametrize("marked", [True, False])
def test_a_secret_that_needs_pasting_is_refused_whole(hand, form, marked):
    field = "name" if marked else "password"
    form.focus(field)
    with pytest.raises(Unsupported, match="never pasted"):
        hand("type", text="pass日word", secret=marked)
    hand("type", text="x")
    form.wait_for_value(field, "x")
    assert not any("word" in event["text"] for event in form.seen("clipboard"))


def test_the_clipboard_keeps_every_format_and_outlives_pointsay(gnome, hand, form):
    form.focus("name")
    hand("type", text="1")
    form.ask("set_clipboard", "kept")
    kinds = set(gnome.run("wl-paste", "--list-types").split())
    assert len(kinds) > 1
    with contextlib.closing(open_desktop()) as passing:
        passing.input.type_text("日", secret=False, stop=threading.Event())
        form.wait_for_value("name", "1日")
        assert set(gnome.run("wl-paste", "--list-types").split()) == kinds
    wait_until(lambda: gnome.run("wl-paste", "--no-newline", check=False) == "kept")


def test_a_large_picture_on_the_clipboard_survives_and_so_does_emptiness(gnome, hand, form):
    def pasted(*options):
        return subprocess.run(["wl-paste", *options], capture_output=True, timeout=30).stdout

    picture = os.urandom(3_000_000)
    subprocess.run(["wl-copy", "--type", "image/png"], input=picture, check=True, timeout=30)
    wait_until(lambda: form.ask("is_active"))
    form.focus("name")
    hand("type", text="é")
    assert pasted("--type", "image/png") == picture
    subprocess.run(["wl-copy", "--type", "application/x-unkept", "x"], check=True, timeout=30)
    subprocess.run(["wl-copy", "--clear"], check=True, timeout=30)
    hand("type", text="日")
    form.wait_for_value("name", "é日")
    assert pasted("--list-types") == b""


def test_a_paste_that_nothing_takes_is_an_error(room, hand):
    with unplaced(room, "gtk") as target:
        target.focus("subscribe")
        with pytest.raises(DesktopError, match="did not accept"):
            hand("type", text="日本語")


def test_typing_waits_for_a_program_that_stalls(hand, form):
    form.focus("notes")
    text = "Many Words. " * 50
    typing = hand.begin("type", text=text)
    form.wait_for(lambda: form.value("notes"))
    form.freeze()
    time.sleep(8)  # the stall itself: long enough to overflow its connection
    assert not typing.done()
    form.thaw()
    typing.result(timeout=120)
    form.wait_for_value("notes", text)


@pytest.mark.parametrize("scale", [2, 1.5])
def test_a_scaled_monitor_is_captured_in_full_and_clicked_exactly(gnome, room, wayland, hand, scale):
    width = round(1920 / scale)
    gnome.arrange((0, 0, scale), (width, 0, 1))
    take_control(wayland)
    first, second = (monitor.box for monitor in wayland.capture.monitors())
    assert (first.width, second.left, second.width) == (width, width, 1024)
    assert wayland.capture.grab(first).image.size == (1920, 1200)
    assert wayland.capture.grab(second).image.size == (1024, 768)

    def arrange(target, _):
        target.ask("fill_screen")
        target.ask("paint", "drop", "#ff8000")
        wait_until(lambda: target.ask("fills_screen") and shows_drop_zone(target))

    def place(target, name):
        """Qt draws at 200% on both, and the target counts those pixels."""
        return DesktopPoint(*target.box(name).scaled(0.5).centre)

    def shows_drop_zone(target):
        frame, box = wayland.capture.grab(), target.box("drop").scaled(0.5)
        corner = frame.to_image(DesktopPoint(box.right - 6, box.bottom - 6))
        return frame.image.getpixel(corner) == (255, 128, 0)

    for point in [(width + 900, 600), (50, 200), (width - 50, 500), (50, 200)]:
        hand("move", point=at(point))
    wayland.capture.grab()
    assert "false" in gnome.call(*SHELL, "org.freedesktop.DBus.Properties.Get", SHELL[0], "OverviewActive")
    room.arrange = arrange
    form = room.launch("qt")
    x, y = place(form, "delete_receipt")
    hand("click", point=at((x, y)))
    form.wait_for("down", "delete_receipt", x=2 * x, y=2 * y)
    hand("drag", path=[at(place(form, "drag")), at(place(form, "drop"))])
    form.wait_for("drop")
    hand("move", point=at((width + 500, 400)))  # windows open on the pointer's monitor
    room.arrange = lambda target, _: wait_until(lambda: target.ask("is_active"))
    other = room.launch("qt")
    other.ask("paint", "drop", "#0080ff")

    def blue():
        rows, columns = (wayland.capture.grab(second).pixels == (0, 128, 255)).all(axis=2).nonzero()
        return len(rows) and DesktopPoint(width + int(columns.min()), int(rows.min()))

    x, y = wait_until(blue)
    hand("click", point=at((x + 7, y + 5)))
    down, zone = other.wait_for("down", "drop"), other.box("drop")
    assert (down["x"] - zone.left, down["y"] - zone.top) == (1 + 7, 1 + 5)  # the zone has a border


def test_no_picture_is_left_over_from_before_the_stream_paused(wayland, form):
    def green(desktop):
        return desktop.capture.grab(zone).image.getpixel((0, 0))[1]

    zone = form.box("drop").grown(-4)
    with contextlib.closing(open_desktop()) as witness, ThreadPoolExecutor() as pool:
        for level in range(10, 250, 20):
            looking = pool.submit(green, wayland)
            while not looking.done():  # more frames are on their way as it pauses
                form.set_text("status", str(time.time()))
            form.ask("paint", "drop", f"#00{level:02x}00")
            wait_until(lambda level=level: green(witness) == level)
            assert green(wayland) == level


def test_a_stream_that_has_fallen_silent_is_replaced(wayland, monkeypatch):
    size = wayland.capture.grab().image.size
    silent = wayland.capture._video.feeds[0]
    monkeypatch.setattr(silent, "await_picture", lambda _: None)
    assert wayland.capture.grab().image.size == size
    assert silent not in wayland.capture._video.feeds


@pytest.mark.parametrize(("answer", "words"), [("cancel", "declined"), ("share only", "remote interaction")])
def test_refusal_is_an_error_and_is_not_asked_again_unbidden(gnome, wayland, answer, words):
    (gnome.folder / "run" / "answer").write_text(answer)
    for _ in range(2):
        with pytest.raises(DesktopError, match=words):
            wayland.input.move(DesktopPoint(5, 50))
    assert len(asked(gnome)) == 1


def test_consent_to_see_is_remembered(gnome):
    for explained in (True, False):
        with contextlib.closing(open_desktop()) as desktop:
            assert bool(desktop.permission.explanation(control=False)) == explained
            assert desktop.capture.grab().image.size == (1920 + 1024, 1200)
    assert len(asked(gnome)) == 1


def test_gnomes_own_button_stops_pointsay(wayland):
    heard = []
    take_control(wayland)
    wayland.hotkeys.watch({"stop": ["ctrl", "shift", "f12"]}, heard.append)

    def orange():
        panel = wayland.capture.grab().pixels[16, :1920].astype(int)
        return list((panel[:, 0] - panel[:, 2] > 120).nonzero()[0])

    wayland.input.move(DesktopPoint(int(wait_until(orange)[-1]) - 10, 16))
    wayland.input.button("left", down=True)
    with contextlib.suppress(DesktopError):
        wayland.input.button("left", down=False)
    wait_until(lambda: heard == ["stop"])
    for use in (wayland.capture.grab, lambda: wayland.input.move(DesktopPoint(5, 50))):
        with pytest.raises(DesktopError, match="sharing has ended"):
            use()
    take_control(wayland)
    assert wayland.capture.grab().image.size == (1920 + 1024, 1200)


def test_without_pipewire_screenshots_are_used_and_none_is_left(gnome, room, wayland, hand, monkeypatch):
    def no_library():
        raise OSError

    monkeypatch.setattr(spa, "library", no_library)
    store = "org.freedesktop.impl.portal.PermissionStore"
    allowed = ("screenshot", "true", "screenshot", "", "['yes']")
    gnome.call(store, f"/{store.replace('.', '/')}", f"{store}.SetPermission", *allowed)
    take_control(wayland)
    form = room.launch("qt")
    hand("click", point=at(form.centre("save")))
    form.wait_for("click", "save")
    assert not list(gnome.folder.rglob("*.png"))


def test_the_do_command_explains_finds_and_types(room, form):
    done = pointsay(room, "do", 'type "Zoë" into the Email field', "--yes")
    assert done.returncode == 0, done.stderr
    assert "about to ask" in done.stderr
    form.wait_for_value("email", "Zoë")


def test_scrolling_needs_no_place_although_the_pointer_is_unknown(room, form):
    done = pointsay(room, "do", "scroll down", "--yes", "--json")
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["point"] == [960, 600]


def test_a_task_runs_and_halts_before_a_destructive_step(room, form):
    turns = [describe("the Name field", "type", text="Ada")], [describe("the first Delete button")]
    with Chat(*turns) as server:
        room.variables.update(POINTSAY_API_BASE=server.url, POINTSAY_MODEL="planner", POINTSAY_API_KEY=KEY)
        save_settings(Settings(model={"mode": "offline_only"}))  # the script has only the planner's part
        done = pointsay(room, "agent", "tidy up", "--yes")
    assert "This may delete something" in done.stderr, done.stderr
    assert (form.value("name"), form.clicks) == ("Ada", [])


def test_a_flow_runs_for_every_row(room, form, tmp_path):
    flow, rows = tmp_path / "add.yaml", tmp_path / "people.csv"
    flow.write_text('version: 1\nsteps:\n  - type "{name}" into the Name field\n  - click the Save button\n')
    rows.write_text("name\nAda\nZoë\n", "utf-8")
    done = pointsay(room, "run", flow, "--data", rows, "--yes")
    assert done.returncode == 0, done.stderr
    assert (form.value("name"), form.clicks) == ("Zoë", ["save", "save"])


def test_the_doctor_explains_asks_once_and_tries_everything_for_real(gnome, room):
    examined = pointsay(room, "doctor", "--json")
    checks = {check["name"]: check for check in json.loads(examined.stdout)}
    assert examined.returncode == 0, checks
    assert checks["Practice"]["ok"]
    assert examined.stderr.count("about to ask") == len(asked(gnome)) == 1
    assert "pointsay stop" in checks["Hotkeys"]["remedy"]


@pytest.fixture
def window(room, form):
    return room.launch_pointsay()


def test_the_window_is_never_a_target_and_gives_the_keyboard_back(form, window):
    assert not window("click the Task tab").startswith("good")
    form.focus("notes")
    for sentence in ('type "Zoë"', "click the Save button"):
        assert (said := window(sentence)).startswith("good"), said
    assert (form.value("notes"), form.clicks) == ("Zoë", ["save"])


def test_a_menu_that_the_window_closed_is_opened_again_but_no_other_click_is_repeated(form, window):
    for sentence in ("click the File menu", "click Save As", "click Cancel", "click Cancel"):
        assert (said := window(sentence)).startswith("good"), said
    assert form.clicks == ["save_as", "cancel", "cancel"]


def test_the_task_tab_asks_about_each_step_and_does_it(form, window):
    with Chat([describe("the Name field", "type", text="Ada")], [describe("Save")], "Saved.") as server:
        said = window(f"task {server.url}")
    assert said.startswith("2 approved. The model has finished."), said
    assert (form.value("name"), form.clicks) == ("Ada", ["save"])


def test_the_flows_tab_runs_step_by_step(form, window, tmp_path):
    (flow := tmp_path / "add.yaml").write_text(
        'version: 1\nsteps:\n  - type "Ada" into Name\n  - click Save\n'
    )
    assert (said := window(f"flow {flow}")).startswith("2 approved. Finished."), said
    assert (form.value("name"), form.clicks) == ("Ada", ["save"])


@pytest.mark.timeout(900)
def test_a_job_is_recorded_in_the_picture_and_replayed(room, wayland):
    take_control(wayland)
    form = open_ledger(room, "qt")
    job = json.dumps(pointed_job(form))
    flow = Path(room.launch_pointsay()(f"record {job}").strip())
    assert sentences_of(flow) == POINTED_STEPS
    form.ask("extend", 'form.controls["cancel"].click(); form.controls["country"].setCurrentIndex(0)')
    done = pointsay(room, "run", flow, "--var", "password=swordfish", "--yes")
    assert done.returncode == 0, done.stderr
    assert [(each["name"], each["password"], each["subscribe"]) for each in saved(form)] == [
        ("Ada King", "hunter2!", True),
        ("Ada King", "swordfish", True),
    ]
    assert [each["name"] for each in form.seen("country")] == ["Germany"] * 2


def test_the_window_makes_way_for_another_pointsay(room, wayland, form, window):
    assert pointsay(room, "locate", "the Task tab").returncode == 1
    form.focus("notes")
    done = pointsay(room, "do", 'type "under"', "--yes")
    assert done.returncode == 0, done.stderr
    form.wait_for_value("notes", "under")
    wait_until(lambda: any(each.own for each in wayland.windows.stack()))
