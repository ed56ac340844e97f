from tests.runner.front_ends import window
from tests.runner.scenarios import run_scenarios


async def test_the_scenarios_show_their_doubts_in_the_window(app, desk, monkeypatch):
    app.window.move(900, 20)
    await run_scenarios(window(app), desk, monkeypatch)
