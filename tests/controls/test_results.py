"""What a step says when there is nothing to do, or when the control will not do it."""

import pytest

from pointsay.errors import BadInput, NotAsSaid, TargetNotFound
from pointsay.runner import Approve, Policy, Prompter, StepRunner
from tests.controls.kits import open_page

PAGE = """<body style="font-size:15px;margin:30px">
<p><label><input type=checkbox id=active checked> Active</label>
<p><label><input type=checkbox id=locked onchange="setTimeout(() => checked = false, 60)"> Archived</label>
<p><label>Country <select id=country><option>Austria<option>Niger<option>Spain<option>Sweden</select></label>
<p><label>Carrier <select id=carrier onchange="value = 'Post'"><option>Post<option>Courier</select></label>
<p><label>Depot <select id=depot></select></label>
<p><label>Volume <input id=volume type=range value=20 step=5 style="width:400px;vertical-align:middle"
  oninput="shown.textContent = value"></label> <span id=shown>20</span>
<p><label>Born <input id=born value=01/02/1990></label>
<p><button onclick="sent = true">Approve</button>
<script>
sent = false; changes = 0; onchange = () => changes++;
for (let n = 1; n <= 200; n++) depot.add(new Option(`Depot ${n}`));
answers = { values: () => ({ active: active.checked, locked: locked.checked, country: country.value, changes, sent,
  carrier: carrier.value, depot: depot.value, volume: +volume.value, born: born.value }) };
</script>"""
SIGHTS = ["tree", pytest.param("pixels", marks=pytest.mark.slow)]


class Person(Prompter):
    def __init__(self):
        self.asked = []

    async def answer(self, question):
        self.asked.append(question)
        return Approve()


@pytest.mark.parametrize("sight", SIGHTS)
async def test_a_result_is_done_only_if_it_shows(desk, services, do):
    values = open_page(desk, PAGE)
    first = values()
    for line in ("tick Active", "untick Archived", "choose Austria in Country", "set Volume to 20"):
        result = await do(line)
        assert (result.outcome, result.checked, result.actions) == ("done", True, ()), result.summary

    missing = (await do("choose Swedn in Country")).error
    assert isinstance(missing, TargetNotFound)
    assert missing.candidates[0].label == "Sweden"
    assert values() == first

    assert isinstance((await do("tick Archived")).error, NotAsSaid)
    refused = (await do("choose Courier in Carrier")).error
    assert (type(refused), refused.wanted, refused.found) == (NotAsSaid, "Courier", "Post")

    person = Person()
    (result,) = await StepRunner(services, Policy("test", asks="always"), person).run_line(
        "choose Spain in Country"
    )
    (question,) = person.asked
    assert (result.checked, values()["country"]) == (True, "Spain")
    assert question.preview.targets[0].role == "dropdown"
    assert question.words.startswith('Choose Spain in "Country"')


@pytest.mark.slow
@pytest.mark.timeout(900)
@pytest.mark.parametrize("sight", ["tree", "pixels"])
async def test_values_that_are_far_off_or_cannot_be_had(desk, do):
    values = open_page(desk, PAGE)
    far = await do('choose "Depot 187" in Depot')
    assert (far.checked, values()["depot"]) == (True, "Depot 187"), (far.summary, far.actions)
    assert ((await do("set the Volume slider to 75")).checked, values()["volume"]) == (True, 75)
    for line in ("set Volume to 73", "set Volume to 140"):
        assert ((await do(line)).outcome, values()["volume"]) == ("not_found", 75)

    either_way = (await do("set Born to 1985-03-05")).error
    assert isinstance(either_way, BadInput)
    assert '"05/03/1985" or "03/05/1985"' in str(either_way)
    assert values()["born"] == "01/02/1990"

    clicked = await do("choose Approve")
    assert (clicked.summary, clicked.checked, values()["sent"]) == ('Clicked "Approve"', False, True)
