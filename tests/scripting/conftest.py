import pytest

import pointsay


@pytest.fixture(autouse=True)
def _models_are_loaded_once(offline, monkeypatch):
    monkeypatch.setattr("pointsay.bootstrap.OfflineLocator", lambda **_: offline)


@pytest.fixture
def form(desk):
    return desk.launch("qt")


@pytest.fixture
def screen(desk):
    with pointsay.Desktop(timeout=30) as opened:
        yield opened
