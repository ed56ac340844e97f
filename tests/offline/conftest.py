import pytest

from pointsay.grounding.offline.ranking import rank
from pointsay.grounding.offline.screen.index import ScreenIndex


@pytest.fixture
def look():
    """Ranks a description on a written-out screen."""
    return lambda description, screen: rank(description, ScreenIndex(screen.reading()))
