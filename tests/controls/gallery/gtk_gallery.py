"""The gallery in GTK 3."""

import gi
from reporting import FORM, Gallery

gi.require_version("Gtk", "3.0")
from gi.repository import GLib, Gtk  # noqa: E402

GLib.set_prgname("gtk-gallery")
gallery, window = Gallery(), Gtk.Window(title="Customer form", border_width=12)
columns = Gtk.Box(spacing=50)
left, right = (Gtk.Grid(row_spacing=10, column_spacing=12) for _ in range(2))
for column in (left, right):
    columns.add(column)
window.add(columns)


def add(column, label, widget, read, *, has_caption=True):
    row = len(gallery.readers)
    if has_caption:
        column.attach(Gtk.Label(label=label, xalign=0, mnemonic_widget=widget), 0, row, 1, 1)
    column.attach(widget, int(has_caption), row, 2 - has_caption, 1)
    gallery.readers[label] = read


def add_list(label, options, mode, height, read):
    store = Gtk.ListStore(str)
    for option in options:
        store.append([option])
    view = Gtk.TreeView(model=store, headers_visible=False)
    view.append_column(Gtk.TreeViewColumn("", Gtk.CellRendererText(), text=0))
    selection = view.get_selection()
    selection.set_mode(mode)
    pane = Gtk.ScrolledWindow(child=view, min_content_height=height, shadow_type=Gtk.ShadowType.IN)
    add(right, label, pane, lambda: read(sorted(store[path][0] for path in selection.get_selected_rows()[1])))
    return selection


for label, is_on in FORM["boxes"].items():
    box = Gtk.CheckButton(label=label, active=is_on)
    add(left, label, box, box.get_active, has_caption=False)
for label, is_on in FORM["switches"].items():
    switch = Gtk.Switch(active=is_on, halign=Gtk.Align.START)
    add(left, label, switch, switch.get_active)
for label, options in FORM["radios"].items():
    holder, radios = Gtk.Box(spacing=10), []
    for option in options:
        radios.append(Gtk.RadioButton.new_with_label_from_widget(radios[0] if radios else None, option))
        holder.add(radios[-1])
    add(left, label, holder, lambda radios=radios: next(r.get_label() for r in radios if r.get_active()))
for label, options in (FORM["dropdowns"] | {"City": FORM["cities"]}).items():
    combo = Gtk.ComboBoxText.new_with_entry() if label == "City" else Gtk.ComboBoxText()
    for option in options:
        combo.append_text(option)
    combo.set_active(0)
    add(left, label, combo, combo.get_active_text)
name, quantity = Gtk.Entry(text="Ada"), Gtk.SpinButton.new_with_range(0, 50, 1)
quantity.set_value(1)
add(left, "Name", name, name.get_text)
add(left, "Quantity", quantity, quantity.get_value_as_int)
volume = Gtk.Scale.new_with_range(Gtk.Orientation.HORIZONTAL, 0, 100, 1)
volume.set_value(20)
add(left, "Volume", volume, volume.get_value)

add_list("Toppings", FORM["toppings"], Gtk.SelectionMode.MULTIPLE, 105, list)
add_list("Colour", FORM["colours"], Gtk.SelectionMode.BROWSE, 135, "".join).select_path(0)
due = Gtk.Entry(text="25.12.2026")
add(right, "Due date", due, lambda: "-".join(reversed(due.get_text().split("."))))
start = Gtk.Entry(text="09:00")
add(right, "Start time", start, start.get_text)
calendar = Gtk.Calendar(year=2027, month=0, day=12)
day = calendar.props
add(right, "Delivery", calendar, lambda: f"{day.year}-{day.month + 1:02}-{day.day:02}")

window.show_all()
GLib.io_add_watch(gallery.line.fileno(), GLib.PRIORITY_LOW, GLib.IO_IN | GLib.IO_HUP, gallery.answer)
Gtk.main()
