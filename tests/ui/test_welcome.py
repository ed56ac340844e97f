from pointsay.ui.help.welcome import SUGGESTION
from pointsay.ui.settings.dialog import SettingsDialog
from pointsay.ui.window_state import load_habits
from tests.support.app import SLOW, click
from tests.support.waiting import until


async def reaches(tour, number, button):
    await until(lambda: tour.count.text() == f"Step {number} of 4" and button.isVisible(), SLOW)


async def test_the_tour_teaches_stop_and_ends_in_a_real_click(app, desk):
    tour = app.presenter.welcome()
    await reaches(tour, 1, tour.next)
    assert "is ready" in tour.news.text()
    click(tour.next)

    await reaches(tour, 2, tour.other)
    assert tour.sample.text() == "Ctrl+Shift+F12"
    desk.press("ctrl+shift+f12")

    await until(lambda: tour.sample.text() == SUGGESTION, SLOW)
    await until(app.tab.box.hasFocus)
    await app.do(SUGGESTION)

    await reaches(tour, 4, tour.next)
    assert not load_habits().welcomed
    click(tour.next)
    await until(lambda: load_habits().welcomed)
    assert not tour.isVisible()
    assert app.context.open_practice().state["clicked"] == "Save"


async def test_every_step_can_be_skipped_and_a_model_is_only_offered(app):
    tour = app.presenter.welcome()
    for number, button in ((1, tour.next), (2, tour.other), (3, tour.other), (4, tour.other)):
        await reaches(tour, number, button)
        click(button)

    assert isinstance(await app.dialog(), SettingsDialog)
    assert app.context.services.log.entries() == []
