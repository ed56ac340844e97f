import pytest

from pointsay.bootstrap import Services
from pointsay.runner import Policy, StepRunner


class NoTree:
    def nodes(self, frame, windows):
        return []

    def node_at(self, frame, window, point):
        return None

    def focused_node(self, frame, window):
        return None


@pytest.fixture(scope="session")
def downloads(request, tmp_path_factory):
    cache = getattr(request.config, "cache", None)
    return cache.mkdir("web-kits") if cache else tmp_path_factory.mktemp("web-kits")


@pytest.fixture
def services(desk, offline, sight):
    """`sight` is a parameter of each test: "tree", or "pixels" for a desktop that has none."""
    if not desk.is_virtual:
        pytest.skip("the gallery needs the virtual X11 desk")
    with Services() as opened, pytest.MonkeyPatch.context() as patch:
        opened.offline = offline
        if sight == "pixels":
            tree = opened.controller.desktop.accessibility
            for name in ("nodes", "node_at", "focused_node"):
                patch.setattr(tree, name, getattr(NoTree(), name))
        yield opened


@pytest.fixture
def do(services):
    runner = StepRunner(services, Policy("test", act_seconds=5))

    async def do(line):
        return (await runner.run_line(line))[-1]

    return do
