"""Menu paths in real windows."""

import pytest

from tests.runner.reaching import from_pixels, page

_MENUS = """
def add(menu, *texts):
    for text in texts:
        menu.addAction(text, lambda text=text, note=form.note: note("click", text))
menu = form.window.menuBar().addMenu("Format")
add(menu, "Cells...", "Save", "Quit")
add(menu.addMenu("Align"), "Left", "Centre", "Right")
menu.addAction("Merge").setEnabled(False)
form.context = W.QMenu()
add(form.context, "Rename", "Remove")
add(form.context.addMenu("Send to"), "Archive", "Printer")
form.controls["drag"].setContextMenuPolicy(Qt.CustomContextMenu)
form.controls["drag"].customContextMenuRequested.connect(
    lambda at: form.context.popup(form.controls["drag"].mapToGlobal(at)))
"""
_PAGE = """<style>body{font:16px sans-serif;margin:20px} a{text-decoration:none}
nav>div{display:inline-block;position:relative;padding:8px 20px}
ul{display:none;position:absolute;left:0;top:34px;margin:0;padding:6px 14px;background:#fff;border:1px solid #777;
list-style:none;width:120px;line-height:30px} .hover:hover ul, ul.open{display:block}</style>
<nav><div class=hover><a href="#" onclick="said.push('Products')">Products</a>
<ul><li>Shoes<li>Hats<li>Gloves</ul></div>
<div><button onclick="this.nextSibling.classList.toggle('open')">Account ▾</button><ul
><li>Profile<li>Billing<li>Log out</ul></div>
</nav><p style="margin-top:150px">Hats</p>"""
_SCRIPT = """document.querySelectorAll('li').forEach(each => each.onclick = () => {
    said.push(each.textContent.trim()); each.parentNode.classList.remove('open') })"""


@pytest.fixture
def form(desk):
    form = desk.launch("qt")
    form.ask("extend", _MENUS)
    return form


def menus(desk):
    return [each for each in desk.windows() if each.popup]


async def test_bars_submenus_and_context_menus(form, do, services, monkeypatch):
    assert (await do.done("Format > Align > Centre")).summary == "Chose Format > Align > Centre"
    from_pixels(services, monkeypatch)
    await do.done("Format > Save")  # the form has a Save button too
    await do.done("right-click Parcel > Send to > Archive")
    assert form.clicks == ["Centre", "Save", "Archive"]


@pytest.mark.slow
async def test_a_path_that_cannot_be_finished_closes_what_it_opened(desk, form, do):
    for path, why in (
        ("File > Save", "It has: Open..., Save As..."),
        ("Format > Quit > Now", "opens no further menu"),
        ("Format > Merge", "is disabled"),
        ("right-click Parcel > Send to > Moon", "It has: Archive, Printer"),
    ):
        result = await do(path)
        assert (result.outcome, why in result.summary, menus(desk)) == ("not_found", True, []), result.summary
    assert form.clicks == []
    form.focus("name")
    await do('type "keys"')
    form.wait_for_value("name", "keys")


@pytest.mark.slow
async def test_a_menu_taller_than_the_screen_is_scrolled(form, do):
    form.ask(
        "extend",
        'menu = form.window.menuBar().addMenu("Depots"); menu.setStyleSheet("QMenu { menu-scrollable: 1 }")\n'
        "for text in (f'Depot {n}' for n in range(1, 81)):\n"
        "    menu.addAction(text, lambda text=text, note=form.note: note('click', text))",
    )
    await do.done("Depots > Depot 74")
    assert form.clicks == ["Depot 74"]


@pytest.mark.slow
async def test_a_menu_that_is_open_already(form, do):
    await do("click Format")
    await do.done("Format > Cells")
    assert form.clicks == ["Cells..."]


@pytest.mark.slow
async def test_a_pages_menus_open_on_hover_or_by_a_click(desk, do, services, monkeypatch):
    shop = page(desk, _PAGE, _SCRIPT)
    from_pixels(services, monkeypatch)
    assert (await do("Products > Hats")).is_done
    await do.done("Account > Billing")
    result = await do("Account > Orders")
    assert (result.outcome, "Profile" in result.summary) == ("not_found", True), result.summary
    assert shop.ask("said") == ["Hats", "Billing"]
    assert shop.ask("run", "document.querySelectorAll('.open').length") == 0
