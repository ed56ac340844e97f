import pytest

from tests.runner.front_ends import UNWATCHED
from tests.runner.scenarios import run_scenarios, share


@pytest.mark.parametrize("name", UNWATCHED)
async def test_the_scenarios_end_alike_with_no_one_watching(name, desk, offline, monkeypatch):
    share(offline, monkeypatch)
    await run_scenarios(UNWATCHED[name], desk, monkeypatch, looks_again=name != "library")
