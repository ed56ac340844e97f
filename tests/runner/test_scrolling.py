"""Reaching what is scrolled out of view, in real windows that report where they stand."""

import pytest

from pointsay.runner import StepOptions
from pointsay.runner.scrolling.panes import wheel_point
from pointsay.runner.step_runner import read_line
from pointsay.screen.geometry import Box, ImagePoint
from pointsay.session import Session
from tests.runner.reaching import from_pixels, page
from tests.support.waiting import until

_LONG_FORM = """
form.long, inner = W.QScrollArea(widgetResizable=True), W.QWidget()
rows, form.kept = W.QFormLayout(inner, verticalSpacing=22), form.window.takeCentralWidget()
for name in "Width Height Depth Weight Price Margin Rebate Stock Batch Shelf Aisle Floor Pallet Crate".split():
    control = W.QSpinBox(value=50) if len(name) % 2 else W.QComboBox()
    if isinstance(control, W.QComboBox):
        control.addItems(["one", "two", "three"])
        control.setCurrentIndex(1)
    signal = control.valueChanged if len(name) % 2 else control.currentIndexChanged
    signal.connect(lambda _, name=name, note=form.note: note("changed", name))
    rows.addRow(name, control)
rows.addRow("", W.QPushButton("Submit order", clicked=lambda *_, note=form.note: note("click", "submit")))
form.long.setWidget(inner)
form.window.setCentralWidget(form.long)
form.window.resize(420, 300)
form.place = lambda bar=form.long.verticalScrollBar(): [bar.value(), bar.maximum()]
form.put = form.long.verticalScrollBar().setValue
"""
_TREES = (
    "Alder Aspen Beech Birch Cedar Cherry Elder Elm Fir Hazel Holly Juniper Larch Laurel Lime Maple Oak Olive"
)
_DEPOTS = "".join(
    f"<div>{each} Yard</div>" for each in f"{_TREES} Pine Poplar Rowan Spruce Walnut Yew".split()
)
_PAGE = f"""<style>body{{font:15px sans-serif;margin:40px;height:900px}} #l div{{padding:6px 10px}}
#l div:hover{{background:#def}}</style><h2>Delivery</h2>Depot<br>
<button style="width:220px" onclick="l.hidden=!l.hidden">Choose one</button>
<div id=l hidden style="width:218px;height:150px;overflow:auto;border:1px solid #888">{_DEPOTS}</div>
<button style="position:absolute;top:800px" onclick="said.push('Send')">Send parcel</button>"""
_SCRIPT = "l.onclick = event => { said.push(event.target.textContent); l.hidden = true }"


@pytest.fixture
def form(desk):
    form = desk.launch("qt")
    form.ask("extend", _LONG_FORM)
    return form


def test_the_wheel_keeps_clear_of_what_would_pass_under_it():
    box, middle = Box(0, 0, 400, 400), ImagePoint(200, 200)
    (x, _), free = wheel_point(box, [Box(80, 300, 400, 330)], "down", 150, middle)
    assert (x < 80, free >= 150) == (True, True)
    (_, y), free = wheel_point(box, [Box(0, 100, 400, 130)], "up", 500, middle)
    assert 130 < y - free + 4 < 140
    assert wheel_point(box, [box], "down", 1, middle) is None


async def test_a_target_below_the_fold_is_reached_and_no_control_is_changed(form, do, services, monkeypatch):
    from_pixels(services, monkeypatch)
    form.ask("put", 120)
    missing = await do("click Refund")
    assert (missing.outcome, missing.actions, form.ask("place")[0]) == ("not_found", (), 120)
    await do.done("click Submit order", checked=False)
    await form.until("click", "submit")
    assert form.seen("changed") == []


@pytest.mark.slow
async def test_to_the_ends_and_to_a_thing_and_waiting_does_not_scroll(form, do):
    waited = await do.runner.run(read_line("wait for Crate")[0].steps[0], StepOptions(seconds=0.1))
    assert (waited.outcome, form.seen("wheel")) == ("not_found", [])
    await do.done("scroll to the bottom")
    assert len(set(form.ask("place"))) == 1
    await do.done("scroll to Height")
    assert form.ask("place")[0] < 80
    await do("hover over the Weight field")
    await do("scroll down")
    await form.until(lambda: form.ask("place")[0] > 100)
    await do.done("scroll to the top")
    assert (form.ask("place")[0], form.seen("changed")) == (0, [])


@pytest.mark.slow
async def test_in_the_window_scrolling_is_offered_and_then_the_step(form, services):
    session = Session(services)
    session.edit("click Submit order")
    session.enter()
    await until(lambda: session.offers_scrolling, 60)
    assert form.seen("wheel") == []
    session.enter()
    await until(lambda: session.is_ready, 60)
    assert form.clicks == []
    session.enter()
    await form.until("click", "submit")
    await until(lambda: session.phase == "idle")
    await session.close()


@pytest.mark.slow
@pytest.mark.parametrize("has_tree", [False, True])
async def test_a_list_inside_a_page(desk, do, services, monkeypatch, has_tree):
    depot = page(desk, _PAGE, _SCRIPT)
    if not has_tree:
        from_pixels(services, monkeypatch)
    await do.done("click Choose one", checked=False)
    await do.done("scroll down until Rowan Yard shows")
    assert depot.ask("run", "scrollY") == 0
    before = depot.ask("run", "[scrollY, l.scrollTop]")
    assert (await do("click Banyan Depot")).outcome == "not_found"
    assert depot.ask("run", "[scrollY, l.scrollTop]") == before
    await do.done("click Cedar Yard", checked=False)
    await do.done("click Send parcel", checked=False)
    await until(lambda: depot.ask("said") == ["Cedar Yard", "Send"])
