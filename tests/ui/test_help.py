from pointsay.ui.help.doctor import DoctorPage
from tests.support.app import SLOW, click
from tests.support.waiting import until


async def test_the_doctor_page_tries_the_practice_window(app):
    next(each for each in app.window.help.menu().actions() if each.text() == "Check this computer").trigger()
    page = (await app.dialog()).findChild(DoctorPage)
    await until(lambda: page.checks and page.try_button.isEnabled())

    click(page.try_button)

    practice = await until(
        lambda: next((each for each in page.checks if each.name == "Practice"), None), 2 * SLOW
    )
    assert practice.ok, practice.detail
    await until(page.isVisible)
