import pytest

from pointsay.bootstrap import Services
from pointsay.grounding.offline import OfflineLocator
from tests.runner.reaching import Doer


@pytest.fixture(scope="session")
def offline():
    return OfflineLocator()


@pytest.fixture
def services(desk, offline):
    with Services() as opened:
        opened.offline = offline
        yield opened


@pytest.fixture
def do(services):
    return Doer(services)
