import getpass
import json
import platform

import pytest

from pointsay.bootstrap import Services
from pointsay.control.log import ActionLog
from pointsay.desktop.checks import Check
from pointsay.practice import health, health_report, trials
from tests.cli.test_commands import pointsay


def test_every_ability_is_tried_and_the_log_stays_empty(desk, tmp_path, pointsay_home):
    done = pointsay("doctor", "--json", "--report", tmp_path / "report.txt")

    checks = {check["name"]: check["ok"] for check in json.loads(done.stdout)}
    tried = ["Capture", "Practice", *trials.ABILITIES, *trials.WINDOW_ABILITIES, "Recording"]
    assert done.returncode == 0, done.stdout
    assert [name for name in tried if not checks[name]] == []
    assert ActionLog().entries() == []
    report = (tmp_path / "report.txt").read_text()
    assert [name for name in tried if f"ok     {name}" not in report] == []
    assert str(pointsay_home) not in report


@pytest.mark.slow
async def test_a_step_that_the_window_does_not_confirm_fails_and_the_rest_go_on(desk, monkeypatch):
    abilities = {
        "Unconfirmed": trials.Trial("tick Pays by invoice", {"invoice": False}),
        "Misread": trials.Trial("read the Name field", value="Ada"),
        "Missing": trials.Trial('switch to "Zeppelin"'),
        "Choosing": trials.ABILITIES["Choosing"],
    }
    monkeypatch.setattr(trials, "ABILITIES", abilities)
    monkeypatch.setattr(trials, "WINDOW_ABILITIES", {})

    with Services() as services:
        checks = {check.name: check async for check in health.trial(services)}

    assert [checks[name].ok for name in abilities] == [False, False, False, True]
    assert not health.is_sound(checks.values())
    assert "Pointsay practice" in checks["Missing"].remedy
    report = health_report.save(list(checks.values())).read_text()
    assert "FAILED Missing: TargetNotFound" in report
    assert "Pointsay practice" not in report


def test_the_report_holds_nothing_private(monkeypatch):
    monkeypatch.setattr(getpass, "getuser", lambda: "ada")
    monkeypatch.setattr(platform, "node", lambda: "ada-laptop")
    checks = [
        Check("Settings", True, "/home/ada/.config/pointsay/settings.json"),
        Check("Accessibility", True, "40 controls in Payroll"),
        Check("Rights", False, '"Payroll 2027" runs as administrator.'),
        Check("A check of a later release", True, "Payroll"),
        Check("Display", False, "ada-laptop:0 refused Ada."),
        Check("Input", False, r"C:\Users\Ada Lovelace\Payroll could not be opened."),
        Check("Capture", True, "1366x768 pixels"),
    ]

    report = health_report.save(checks).read_text()

    assert [word for word in ("ada", "lovelace", "payroll", "laptop") if word in report.lower()] == []
    assert "FAILED Rights\n" in report
    assert "Capture: 1366x768 pixels" in report


def test_a_report_is_saved_even_with_no_display(pointsay_home):
    done = pointsay("doctor")

    (report,) = pointsay_home.rglob(health_report.FILE_NAME)
    assert done.returncode == 4
    assert str(report) in done.stderr
    assert "FAILED Display" in report.read_text()
