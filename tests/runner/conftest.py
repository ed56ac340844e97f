import pytest

from tests.runner.reaching import Doer


@pytest.fixture
def do(services):
    return Doer(services)
