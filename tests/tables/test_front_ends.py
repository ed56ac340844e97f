"""A whole table through the library and the MCP server."""

import csv

import pytest

import pointsay
from tests.mcp_server.test_mcp_server import client
from tests.support.waiting import wait_until
from tests.tables.samples import HEADINGS, orders, read_csv, show_in_qt

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]


def test_the_library_gives_every_row_and_says_when_columns_are_out_of_view(desk, tmp_path):
    window = show_in_qt(desk, tmp_path, rows := orders(30))
    with pointsay.Desktop(timeout=30) as screen:
        assert screen.table() == [HEADINGS, *rows]
        desk.run("xdotool", "windowsize", window.id, 500, 520)  # no text runs into the side
        wait_until(lambda: any(each.id == window.id and each.box.width < 520 for each in desk.windows()))
        saved = screen.save_table(tmp_path / "narrow.csv")
    assert read_csv(tmp_path / "narrow.csv")[0][:3] == HEADINGS[:3]
    assert not saved.checked
    assert "goes on to the right, out of view" in saved.summary


async def test_the_mcp_tool_gives_every_row(desk, tmp_path):
    show_in_qt(desk, tmp_path, rows := orders(30), tree=True)
    async with client("--allow-input") as session:
        body, remarks = (await session.call_tool("read_whole_table", {})).content
    assert list(csv.reader(body.text.splitlines())) == [HEADINGS, *rows]
    assert remarks.text.startswith("31 lines in all")
