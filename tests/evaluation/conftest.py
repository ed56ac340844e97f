import pytest

from pointsay import bootstrap
from pointsay.llm import client
from tests.evaluation.stand_ins import Offline


@pytest.fixture(autouse=True)
def _quick(monkeypatch):
    monkeypatch.setattr(client, "FIRST_PAUSE", 0.001)
    monkeypatch.setattr(bootstrap.Services, "offline", Offline())
