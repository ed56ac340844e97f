import pytest

from tests.controls.kits import open_gallery


@pytest.mark.parametrize(("kit", "sight"), [("qt", "pixels"), ("gtk", "tree")])
async def test_a_toggle_is_clicked_only_if_it_is_not_as_said(desk, do, downloads, kit):
    values = open_gallery(desk, kit, downloads)
    first = values()
    for line in ("tick Active", "untick Newsletter", "turn off Dark mode"):
        result = await do(line)
        assert (result.outcome, result.checked, result.actions) == ("done", True, ()), result.summary
    for line in ("untick Active", "turn on Dark mode"):
        result = await do(line)
        assert (result.outcome, result.checked, len(result.actions)) == ("done", True, 1), result.summary
    assert values() == first | {"Active": False, "Dark mode": True}
