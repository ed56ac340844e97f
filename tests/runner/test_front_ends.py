import pytest

from tests.runner.front_ends import UNWATCHED
from tests.runner.scenarios import run_scenarios, share


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=() if name == "library" else pytest.mark.slow) for name in UNWATCHED]
)
async def test_the_scenarios_end_alike_with_no_one_watching(name, desk, offline, monkeypatch):
    share(offline, monkeypatch)
    await run_scenarios(UNWATCHED[name], desk, monkeypatch, looks_again=name != "library")
