import threading

import pytest


@pytest.fixture(autouse=True)
def _consent(desktop):
    """One dialog for the whole suite. KDE's dialog for seeing alone is not one that the test's person can answer."""
    if desktop.permission:
        desktop.permission.obtain(control=True, stop=threading.Event())
