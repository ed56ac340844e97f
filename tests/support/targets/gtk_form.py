"""The target form in GTK 3."""

import gi
from answering import ROWS, Answers

gi.require_versions({"Gtk": "3.0", "Gdk": "3.0"})
from gi.repository import Gdk, GLib, Gtk  # noqa: E402

BUTTONS = {1: "left", 2: "middle", 3: "right", 8: "back", 9: "forward"}
MODIFIERS = {"alt": 8, "ctrl": 4, "shift": 1, "win": 64}
PRESSES = {Gdk.EventType._2BUTTON_PRESS: 2, Gdk.EventType._3BUTTON_PRESS: 3}
TURNS = {0: (0, -1), 1: (0, 1), 2: (-1, 0), 3: (1, 0)}


class Form(Answers):
    def __init__(self):
        super().__init__()
        self.window = Gtk.Window(title="Customer form", default_width=700, default_height=420)
        self.window.add_events(Gdk.EventMask.BUTTON_PRESS_MASK | Gdk.EventMask.BUTTON_RELEASE_MASK)
        self.controls = {"form": self.window}
        columns = row(self.fields(), self.orders())
        columns.set_border_width(10)
        self.window.add(column(self.menu_bar(), columns, grow=columns))
        shortcuts = Gtk.AccelGroup()
        for key in "s1":
            heard = lambda *_, key=key: self.note("shortcut", f"ctrl+{key}") or True  # noqa: E731
            shortcuts.connect(ord(key), Gdk.ModifierType.CONTROL_MASK, 0, heard)
        self.window.add_accel_group(shortcuts)
        self.window.show_all()

    def add(self, name, widget, signal=None):
        self.controls[name] = widget
        if signal:
            widget.connect(signal, lambda *_: self.note("click", name))
        return widget

    def button(self, name, label):
        return self.add(name, Gtk.Button(label=label), "clicked")

    def menu_bar(self):
        bar, self.menu = Gtk.MenuBar(), Gtk.Menu()
        bar.append(self.add("file", Gtk.MenuItem(label="File", submenu=self.menu)))
        for name, text in (("open", "Open..."), ("save_as", "Save As...")):
            self.menu.append(self.add(name, Gtk.MenuItem(label=text), "activate"))
        return bar

    def fields(self):
        grid = Gtk.Grid(row_spacing=6, column_spacing=8)
        for line, name in enumerate(("name", "email", "password", "notes")):
            field = self.add(
                name, Gtk.TextView() if name == "notes" else Gtk.Entry(visibility=name != "password")
            )
            grid.attach(Gtk.Label(label=name.title(), xalign=0, mnemonic_widget=field), 0, line, 1, 1)
            shown = Gtk.ScrolledWindow(child=field, expand=True, shadow_type=1) if name == "notes" else field
            grid.attach(shown, 1, line, 1, 1)
        subscribe = self.add("subscribe", Gtk.CheckButton(label="Subscribe"), "clicked")
        buttons = row(self.button("save", "Save"), self.button("cancel", "Cancel"))
        return column(
            grid, subscribe, buttons, self.add("status", Gtk.Label(label="Ready", xalign=0)), grow=grid
        )

    def orders(self):
        rows = [
            row(Gtk.Label(label=name.title(), xalign=0), self.button(f"delete_{name}", "Delete"))
            for name in ("invoice", "receipt")
        ]
        store = Gtk.ListStore(str)
        for text in ROWS:
            store.append([text])
        view = Gtk.TreeView(model=store, headers_visible=False)
        view.append_column(Gtk.TreeViewColumn("Order", Gtk.CellRendererText(), text=0))
        scroller = self.add("list", Gtk.ScrolledWindow(child=view, shadow_type=1))
        return column(*rows, scroller, row(self.parcel(), self.drop_zone()), grow=scroller)

    def tile(self, name, text):
        return self.add(name, Gtk.EventBox(child=Gtk.Frame(child=Gtk.Label(label=text)), height_request=60))

    def parcel(self):
        parcel = self.tile("drag", "Parcel")
        parcel.drag_source_set(Gdk.ModifierType.BUTTON1_MASK, [], Gdk.DragAction.COPY)
        parcel.drag_source_add_text_targets()
        parcel.connect("drag-begin", lambda *_: self.note("drag", "drag"))
        parcel.connect("drag-end", lambda *_: self.note("drag_end", "drag"))
        parcel.connect("drag-data-get", lambda _widget, _context, data, *_: data.set_text("parcel", -1))
        return parcel

    def drop_zone(self):
        zone = self.tile("drop", "Drop here")
        zone.drag_dest_set(Gtk.DestDefaults.ALL, [], Gdk.DragAction.COPY)
        zone.drag_dest_add_text_targets()
        zone.connect("drag-data-received", lambda *_: self.note("drop", "drop"))
        return zone

    def hear(self, event):
        modifiers = sorted(name for name, bit in MODIFIERS.items() if int(event.get_state()[1]) & bit)
        x, y = (round(edge * self.window.get_scale_factor()) for edge in event.get_root_coords()[-2:])
        if event.type == Gdk.EventType.KEY_PRESS:
            name = next((name for name, control in self.controls.items() if control.is_focus()), None)
            self.note(
                "key", name, key=(Gdk.keyval_name(event.get_keyval()[1]) or "").lower(), modifiers=modifiers
            )
        elif event.type == Gdk.EventType.SCROLL:
            right, down = TURNS.get(int(event.scroll.direction)) or event.get_scroll_deltas()[-2:]
            self.note("wheel", self.name_at(x, y), right=right, down=down, modifiers=modifiers)
        elif event.type in PRESSES:
            self.events()[-1]["count"] = PRESSES[event.type]  # it follows the plain press
        elif event.type in (Gdk.EventType.BUTTON_PRESS, Gdk.EventType.BUTTON_RELEASE):
            facts = {"button": BUTTONS.get(event.get_button()[1]), "x": x, "y": y, "modifiers": modifiers}
            if event.type == Gdk.EventType.BUTTON_PRESS:
                self.note("down", self.name_at(x, y), count=1, **facts)
            else:
                self.note("up", self.name_at(x, y), **facts)
        Gtk.main_do_event(event)

    def name_at(self, x, y):
        boxes = {name: self.box(name) for name, control in self.controls.items() if control.get_mapped()}
        inside = [name for name, (x0, y0, x1, y1) in boxes.items() if x0 <= x < x1 and y0 <= y < y1]
        return inside[-1] if inside else None

    def box(self, name):
        control = self.controls[name]
        top, size = control.get_toplevel(), control.get_allocation()
        _, left, upper = top.get_window().get_origin()
        x, y = control.translate_coordinates(top, left, upper)
        return [edge * top.get_scale_factor() for edge in (x, y, x + size.width, y + size.height)]

    def value(self, name):
        control = self.controls[name]
        if name == "file":
            return self.menu.get_mapped()
        if name == "list":
            return [control.get_hadjustment().get_value(), control.get_vadjustment().get_value()]
        if name == "subscribe":
            return control.get_active()
        if name == "notes":
            return control.get_buffer().props.text
        return control.get_text() if isinstance(control, Gtk.Entry) else control.get_label()

    def set_text(self, name, text):
        control = self.controls[name]
        if name == "notes":
            control.get_buffer().set_text(text)
        else:
            (control.set_text if isinstance(control, Gtk.Entry) else control.set_label)(text)
        self.painted()

    def set_visible(self, name, visible):
        self.controls[name].set_child_visible(visible)
        self.painted()

    def focus(self, name):
        self.controls[name].grab_focus()

    def add_rows(self, count):
        view = self.controls["list"].get_child()
        store = view.get_model()
        view.set_model(None)
        for _ in range(count):
            store.insert_with_valuesv(-1, [0], ["More"])
        view.set_model(store)
        self.painted()

    def extend(self, code):
        exec(code, dict(globals()))
        self.window.show_all()
        self.painted()

    def is_active(self):
        return self.window.is_active()

    def painted(self):
        self.window.queue_draw()
        Gtk.test_widget_wait_for_draw(self.window)
        Gdk.Display.get_default().sync()


def row(*widgets):
    box = Gtk.Box(spacing=10, homogeneous=True)
    for widget in widgets:
        box.add(widget)
    return box


def column(*widgets, grow):
    box = Gtk.Box(spacing=6, orientation=Gtk.Orientation.VERTICAL)
    for widget in widgets:
        box.pack_start(widget, widget is grow, True, 0)
    return box


GLib.set_prgname("gtk-form")
Gtk.Settings.get_default().set_properties(gtk_cursor_blink=False, gtk_enable_animations=False)
form = Form()
Gdk.event_handler_set(form.hear)
GLib.io_add_watch(form.line.fileno(), GLib.PRIORITY_LOW, GLib.IO_IN | GLib.IO_HUP, form.answer)
Gtk.main()
