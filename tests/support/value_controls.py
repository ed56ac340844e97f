"""Controls that hold a value, added to a target form in place of its list of orders.

country (a dropdown), city (one that can be typed in), quantity (a spin button), volume (a slider),
reference (read-only), partly (a half-ticked box), bold (a button that stays down) and toppings (a list that
takes several). A page also has letter (rich text) and size (a dropdown made of ARIA).
"""

_QT = """
rows = W.QFormLayout()
form.controls["list"].hide()
form.window.centralWidget().layout().itemAt(1).insertLayout(2, rows)
for name, control in {
    "country": W.QComboBox(), "city": W.QComboBox(editable=True),
    "quantity": W.QDoubleSpinBox(minimum=1, maximum=50, decimals=1, value=12.5),
    "volume": W.QSlider(Qt.Horizontal, minimum=-10, maximum=90, value=30),
    "reference": W.QLineEdit("A-17", readOnly=True), "toppings": W.QListWidget(maximumHeight=50),
}.items():
    rows.addRow(name.title(), form.add(name, control))
form.controls["country"].addItems(["France", "Germany"])
form.controls["country"].setCurrentIndex(1)
form.controls["city"].setEditText("Oslo")
form.controls["toppings"].setSelectionMode(W.QListWidget.MultiSelection)
rows.addRow(form.add("partly", W.QCheckBox("Partly")), form.add("bold", W.QPushButton("Bold", checkable=True)))
form.controls["partly"].setCheckState(Qt.PartiallyChecked)
form.controls["bold"].setChecked(True)
"""

_GTK = """
grid, old = Gtk.Grid(), form.controls.pop("list")
old.get_parent().pack_start(grid, True, True, 0)
old.destroy()
country, city, toppings = Gtk.ComboBoxText(), Gtk.ComboBoxText.new_with_entry(), Gtk.ListBox(selection_mode=3)
for text in ("France", "Germany"):
    country.append_text(text)
country.set_active(1)
city.get_child().set_text("Oslo")
toppings.add(Gtk.Label(label="Ham"))
for line, (name, control) in enumerate({
    "country": country, "city": city,
    "quantity": Gtk.SpinButton(adjustment=Gtk.Adjustment(lower=1, upper=50, value=12.5), digits=1),
    "volume": Gtk.Scale(adjustment=Gtk.Adjustment(lower=-10, upper=90, value=30), draw_value=False),
    "reference": Gtk.Entry(text="A-17", editable=False), "toppings": toppings,
}.items()):
    grid.attach(Gtk.Label(label=name.title(), mnemonic_widget=control), 0, line, 1, 1)
    grid.attach(form.add(name, control), 1, line, 1, 1)
grid.attach(form.add("partly", Gtk.CheckButton(label="Partly", inconsistent=True)), 0, 9, 1, 1)
grid.attach(form.add("bold", Gtk.ToggleButton(label="Bold", active=True)), 1, 9, 1, 1)
"""

_PAGE = """
control("list").outerHTML = `
<label>Country <select id=country><option>France<option selected>Germany</select></label>
<label>City <input id=city list=cities value=Oslo size=6></label><datalist id=cities><option>Oslo</datalist><br>
<label>Quantity <input id=quantity type=number min=1 max=50 step=0.1 value=12.5></label>
<label>Volume <input id=volume type=range min=-10 max=90 value=30></label><br>
<label>Reference <input id=reference readonly value=A-17 size=6></label>
<label>Toppings <select id=toppings multiple size=2><option>Ham</select></label><br>
<label><input id=partly type=checkbox> Partly</label> <button id=bold aria-pressed=true>Bold</button>
<span id=size role=combobox tabindex=0 aria-label=Size aria-expanded=true><b>Large</b></span>
<div id=letter contenteditable aria-label=Letter><div>Dear <a href=#>Ada</a>,</div><div><br></div><div>Yes</div></div>`;
control("partly").indeterminate = true;
"""


def add_value_controls(target):
    target.ask("extend", {"qt": _QT, "gtk": _GTK, "chromium": _PAGE}[target.kind])
