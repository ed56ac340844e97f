import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pointsay.grounding.vision.dialects import DIALECTS, UNKNOWN
from pointsay.grounding.vision.reply_parser import parse_reply
from pointsay.grounding.vision.sizing import ResizeRule, grid
from pointsay.grounding.vision.spaces import PERCENT, PIXELS, THOUSAND, ModelPoint

quick = settings(derandomize=True, max_examples=300, deadline=None, database=None)
sizes = st.tuples(st.integers(100, 8000), st.integers(100, 5000))
dialects = st.sampled_from([*DIALECTS, UNKNOWN])


@quick
@given(dialects, sizes, st.floats(0.01, 1), st.floats(0.01, 1))
def test_a_point_survives_the_round_trip(dialect, size, across, down):
    point = int(across * (size[0] - 1)), int(down * (size[1] - 1))
    space, sent = dialect.space, dialect.resize.size_for(size)
    shares = [at / side for at, side in zip(point, size, strict=True)]
    if space.padded:
        shares = [0.5 + (share - 0.5) * side / max(sent) for share, side in zip(shares, sent, strict=True)]
    x, y = (share * (space.span or side) for share, side in zip(shares, sent, strict=True))
    reply = f"({y:.9f}, {x:.9f})" if space.y_first else f"({x:.9f}, {y:.9f})"
    if max(x, y) > 1 or space.span == 1:
        assert space.to_image(parse_reply(reply).points[0], sent, size) == point


@quick
@given(dialects, sizes)
def test_a_resized_picture_gives_the_server_nothing_to_do(dialect, size):
    rule = dialect.resize
    sent = rule.size_for(size)
    assert rule.size_for(sent) == sent
    assert sent[0] * sent[1] <= rule.max_pixels and max(sent) <= rule.max_long and min(sent) <= rule.max_short


@pytest.mark.parametrize(
    ("rule", "size", "sent"),
    [
        (ResizeRule(), (1921, 1083), (1921, 1083)),
        (ResizeRule(), (5120, 2880), (3948, 2212)),
        (ResizeRule(), (20, 10), (84, 56)),
        (grid(28, 3136, 12_845_056), (1920, 1080), (1932, 1092)),
        (grid(32, 1024, 6_553_600), (3840, 2160), (3392, 1920)),
    ],
)
def test_sizes(rule, size, sent):
    assert rule.size_for(size) == sent


@pytest.mark.parametrize(
    ("space", "written", "point"),
    [
        (PIXELS, (5000, 9000), None),
        (PIXELS, (-4, 10), None),
        (PIXELS, (800, 600), (799, 599)),
        (THOUSAND, (1001, 10), None),
        (THOUSAND, (0.25, 0.5), (200, 300)),
        (THOUSAND, (1, 1), (1, 1)),
        (PERCENT, (0.5, 0.5), (4, 3)),
    ],
)
def test_edges_and_slips(space, written, point):
    assert space.to_image(ModelPoint(*written), (800, 600), (800, 600)) == point
