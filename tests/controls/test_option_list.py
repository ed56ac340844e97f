"""Searching a list by the wheel ends, and passes over nothing."""

from pointsay.runner.procedures.controls.options import Option, OptionList
from pointsay.screen.geometry import Box


class Wheeled(OptionList):
    """Shows five of the rows that `row_at` gives, and moves one for each notch."""

    def __init__(self, row_at, length=None):
        super().__init__(None, Box(0, 0, 100, 100))
        self.row_at, self.length, self.first, self.turns = row_at, length, 0, 0

    async def read(self, wanted=""):
        rows = (Option(self.row_at(self.first + n), Box(0, 20 * n, 100, 20 * n + 20), True) for n in range(5))
        self.showing = list(rows)
        self.seen |= {each.text: each for each in self.showing}
        return self.showing

    async def _turn(self, notches, wanted=""):
        before, self.turns = self.first, self.turns + 1
        self.first += notches
        if self.length:
            self.first = min(max(self.first, 0), self.length - 5)
        self._turned += self.first - before
        await self.read()
        return self.first != before


async def test_a_list_that_goes_round_is_given_up_and_put_back():
    months = Wheeled(lambda row: f"Month {row % 12}")
    assert await months.find("Smarch") is None
    assert months.first == 0 and months.turns < 25


async def test_a_long_list_is_searched_to_its_end_also_a_second_time():
    towns = Wheeled(lambda row: f"Town {row:03}", length=120)
    assert await towns.find("Zurich") is None and len(towns.seen) == 120
    assert (await towns.find("Town 119")).text == "Town 119"
