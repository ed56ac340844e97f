"""The step "save the table", on real programs."""

import json
import time
from dataclasses import replace

import pytest

from pointsay.bootstrap import Services
from pointsay.flows.instructions import with_values
from pointsay.language.step import Step
from pointsay.runner import Approve, Policy, Prompter, StepRunner
from tests.tables.samples import (
    HEADINGS,
    orders,
    page_html,
    read_csv,
    show_in_calc,
    show_in_qt,
    show_page,
    write_pages,
)


@pytest.fixture
def services(desk):
    """Without the accessibility tree."""
    with Services() as opened:
        controller = opened.controller
        look = controller.look

        async def by_pixels():
            return replace(await look(), nodes=())

        controller.look = by_pixels
        yield opened


class Person(Prompter):
    def __init__(self):
        self.questions = []

    async def answer(self, question):
        self.questions.append(question)
        return Approve()


async def done(services, line, prompter=None):
    policy = Policy("test", "always" if prompter else "when warned", act_seconds=30)
    return (await StepRunner(services, policy, prompter or Prompter()).run_line(line))[-1].or_raise()


async def measured(services, path, rows, words=""):
    """Every row must come once and in order. Gives the CPU seconds that it took."""
    start = time.process_time()
    result = await done(services, f'save the table as "{path}"{words}')
    seconds, lines = time.process_time() - start, read_csv(path)
    assert (len(lines), lines[0][: len(HEADINGS)], result.checked) == (len(rows) + 1, HEADINGS, True), (
        result.summary
    )
    pairs = [pair for line, row in zip(lines[1:], rows, strict=True) for pair in zip(line, row, strict=False)]
    wrong = [pair for pair in pairs if pair[0] != pair[1]]
    print(f"\n{len(wrong)} of {len(pairs)} cells wrong in {seconds:.0f} CPU s: {wrong}. {result.summary}")
    assert len(wrong) <= 0.005 * len(pairs)
    return seconds


async def test_a_table_is_saved_from_its_first_row_and_replaces_a_file_only_when_asked(
    desk, services, tmp_path
):
    rows, path, person = [row[:3] for row in orders(24)], tmp_path / "orders.csv", Person()
    window = show_in_qt(desk, tmp_path, rows)
    desk.run("xdotool", "mousemove", *window.box.centre, "click", "--repeat", 2, 5)
    runner = StepRunner(services, Policy("test"))
    assert (await runner.preview(Step("save table", "the Invoices table"))).status == "not_found"
    path.write_text("mine")
    with pytest.raises(ValueError, match="exists, and was left"):
        await done(services, f'save the table as "{path}"')
    result = await done(services, f'save the table as "{path}"', person)
    assert read_csv(path) == result.value == [HEADINGS[:3], *rows]
    (question,) = person.questions
    assert "will be replaced" in question.warning
    assert question.preview.table.texts()[0] == HEADINGS[:3]
    assert (await runner.preview(Step("save table", "the Orders table"))).table.texts()[-1] == rows[-1]


@pytest.mark.parametrize("value", ["../up", "/etc/x", "..", "", "~", r"C:\x", "a/../../b"])
def test_a_value_cannot_steer_the_file_out_of_its_folder(tmp_path, value):
    for template, depth in (("{name}.csv", 1), ("{name}/t.csv", 2), ("{name}{name}/t.csv", 2)):
        name = with_values(Step("save table", text=template), {"name": value}).text
        assert (tmp_path / name).resolve().parents[depth - 1] == tmp_path.resolve()
        assert not name.startswith("~")


@pytest.mark.slow
@pytest.mark.timeout(1200)
async def test_300_rows_over_five_web_pages(desk, services, tmp_path):
    show_page(desk, write_pages(tmp_path, rows := orders(300, seed=11), 60))
    await measured(services, tmp_path / "t.csv", rows, ", following Next")


@pytest.mark.slow
@pytest.mark.timeout(1200)
async def test_300_rows_of_a_qt_table(desk, services, tmp_path):
    show_in_qt(desk, tmp_path, rows := orders(300, seed=12))
    await measured(services, tmp_path / "t.csv", rows)


@pytest.mark.slow
@pytest.mark.timeout(1200)
async def test_300_rows_of_a_calc_sheet(desk, services, tmp_path):
    show_in_calc(desk, tmp_path, rows := orders(300, seed=13))
    await measured(services, tmp_path / "t.csv", rows)


_APP = """<h1>Orders</h1><div id=box style="{box}"></div><p><button id=more>{label}</button>
<script>const rows = {rows}; let shown = 0;
const draw = (from, to) => box.innerHTML = '<table><tr><th>Order<th>Customer<th>Town' +
  rows.slice(from, shown = to).map(row => '<tr><td>' + row.join('<td>')).join('') + '</table>';
draw(0, 20); {script}</script>"""
_APPS = {
    "late pages in a box": (
        "height:300px;overflow:auto",
        "Next",
        "more.onclick = () => { box.style.opacity = .4; setTimeout(() => {"
        " draw(shown, shown + 20); box.style.opacity = 1; more.disabled = shown >= rows.length }, 1500) }",
    ),
    "load more": (
        "",
        "Load more",
        "more.onclick = () => { draw(0, shown + 20); more.hidden = shown >= rows.length }",
    ),
    "endless scrolling": (
        "",
        "Help",
        "onscroll = () => scrollY + innerHeight > document.body.offsetHeight && setTimeout(draw, 300, 0, shown + 20)",
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("kind", _APPS)
async def test_rows_that_a_script_loads(desk, services, tmp_path, kind):
    (box, label, script), rows = _APPS[kind], [row[:3] for row in orders(41)]
    body = _APP.format(box=box, label=label, script=script, rows=json.dumps(rows))
    (tmp_path / "app.html").write_text(page_html(body), encoding="utf-8")
    show_page(desk, tmp_path / "app.html", (640, 560))
    following = f', following "{label}"' * ("onclick" in script)
    result = await done(services, f'save the table as "{tmp_path / "t.csv"}"{following}')
    assert (result.value, result.notes) == ([HEADINGS[:3], *rows], ())
