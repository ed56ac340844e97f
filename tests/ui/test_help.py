from PySide6.QtWidgets import QApplication

from pointsay.practice import trials
from pointsay.ui.help.doctor import DoctorPage
from tests.support.app import SLOW, click
from tests.support.waiting import until


async def test_the_doctor_page_tries_the_practice_window_and_saves_a_report(app, monkeypatch, tmp_path):
    monkeypatch.setattr(trials, "ABILITIES", {})
    monkeypatch.setattr(trials, "WINDOW_ABILITIES", {})
    next(each for each in app.window.help.menu().actions() if each.text() == "Check this computer").trigger()
    page = (await app.dialog()).findChild(DoctorPage)
    await until(lambda: page.checks and page.try_button.isEnabled())

    click(page.try_button)

    practice = await until(
        lambda: next((each for each in page.checks if each.name == "Practice"), None), 2 * SLOW
    )
    assert practice.ok, practice.detail
    await until(page.isVisible)
    assert app.context.services.log.entries() == []

    click(page.save_button)
    await until(lambda: QApplication.activeModalWidget() is not page.window())
    await app.choose_file(tmp_path / "report.txt")
    await until(lambda: "report.txt" in page.verdict.text())
    assert "ok     Practice" in (tmp_path / "report.txt").read_text()
