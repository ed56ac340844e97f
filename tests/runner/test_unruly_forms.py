"""Each way in which a form goes wrong, with its right result."""

import json
import os

import pytest

from tests.runner.order_desk import FONTS, enter, open_order_desk, row, unruly_row, without_tree

KINDS = ("qt", "gtk", "chromium")
_BEHAVING, _UNRULY = 6, 12  # rows of the soak, for each of its 18 set-ups


@pytest.mark.parametrize(
    ("kind", "tree", "font"),
    [pytest.param("qt", False, FONTS[0], marks=pytest.mark.slow), ("chromium", True, FONTS[2])],
)
async def test_what_can_be_mended_is_and_the_rest_halts_before_save(
    desk, services, monkeypatch, kind, tree, font
):
    if not tree:
        without_tree(services, monkeypatch)
    rows = [
        row(1, "complete", "Town", (0, 0.8, 0), town="York", name="Bill Ilyich"),
        row(2, "slow", "Name", (1.2, 0, 0), name="Lloyd Olli"),
        row(3, "stale", name="Ann Lee"),
        row(4, "filter", "Amount", amount="12.50", name="Ann Lee"),
        row(5, "truncate", "Name", name="Newcastle upon Tyne"),
        row(6, "dialog", "Name", name="Tony Yang Young"),
    ]
    verdicts = await enter(services, open_order_desk(desk, kind, font), rows, patience=3)
    assert [(each.step, each.harm) for each in verdicts] == [(step, []) for step in (0, 0, 6, 4, 2, 2)], (
        verdicts
    )
    stale, filtered, cut, dialog = (each.halt for each in verdicts[2:])
    assert "was showing before" in stale and "broken off" in dialog
    assert 'holds "1250", not "12.50"' in filtered and 'holds "Newc"' in cut


@pytest.mark.slow
@pytest.mark.timeout(1500)
@pytest.mark.parametrize("font", FONTS)
@pytest.mark.parametrize("tree", [False, True], ids=["pixels", "tree"])
@pytest.mark.parametrize("kind", KINDS)
async def test_soak(desk, services, monkeypatch, kind, tree, font):
    """With POINTSAY_TEST_SOAK_LOG, each row's verdict is added to that file."""
    if not tree:
        without_tree(services, monkeypatch)
    first = 1000 * (1 + KINDS.index(kind)) + 100 * FONTS.index(font) + 50 * tree
    rows = [
        *(row(first + n) for n in range(_BEHAVING)),
        *(unruly_row(first + 20 + n) for n in range(_UNRULY)),
    ]
    verdicts = await enter(services, open_order_desk(desk, kind, font), rows, patience=4)
    if path := os.environ.get("POINTSAY_TEST_SOAK_LOG"):
        with open(path, "a", encoding="utf-8") as log:  # noqa: PTH123
            for at, ((values, plan), verdict) in enumerate(zip(rows, verdicts, strict=True)):
                facts = {
                    "set-up": [kind, tree, font],
                    "behaves": at < _BEHAVING,
                    "plan": plan,
                    "values": values,
                }
                print(json.dumps(facts | vars(verdict)), file=log)
    assert [each for each in verdicts if each.harm] == []
    assert [each for each in verdicts[:_BEHAVING] if each.halt] == []
