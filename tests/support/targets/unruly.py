"""Turns the Qt or GTK target form into an order desk that misbehaves as planned. unruly.js is its twin."""

import random
import time

FIELDS = ("Name", "Town", "Amount")
ORDERS = 5


class OrderDesk:
    """A subclass draws it. The events `saved`, `deleted` and `answered` are its own records."""

    def __init__(self, form, font):
        self.form, self.plan, self.turn, self.receipts = form, {}, 0, 1000
        self.orders, self.moved_at, self.is_busy = [], 0.0, False
        self.held = dict.fromkeys(FIELDS, "")
        self.build(font)
        form.begin = self.begin

    def begin(self, plan):
        self.close_dialog()
        self.plan, self.turn, self.random = plan, self.turn + 1, random.Random(plan["seed"])
        for name in FIELDS:
            self.set_editable(name, self.fault(name) not in ("read-only", "slow"))
        self.show_orders(list(plan["orders"]))
        if plan["fault"] == "shift":
            self.shift()
        self.form.painted()

    def fault(self, name):
        return self.plan["fault"] if self.plan.get("field") == name else None

    def later(self, seconds, work):
        turn = self.turn
        self.schedule(seconds, lambda: turn == self.turn and work()) if seconds else work()

    def put(self, name, text, selected_from=None):
        self.is_busy, self.held[name] = True, text
        self.set_text(name, text, selected_from)
        self.is_busy = False

    def on_new(self):
        def empty():
            for name in FIELDS:
                self.put(name, "")
            if self.plan["fault"] != "stale":
                self.set_status("Ready")

        self.later(self.plan["delays"][0], empty)

    def on_save(self):
        def answer():
            self.set_status(f"Saved. Receipt number: {self.receipts}")

        if self.plan["fault"] == "error":
            self.later(self.plan["delays"][1], lambda: self.set_status("Error: 0 records saved"))
        elif self.plan["fault"] != "stale":
            self.receipts += 1
            self.form.note("saved", None, values=dict(self.held), receipt=str(self.receipts))
            self.later(self.plan["delays"][1], answer)

    def on_delete(self, place):
        order = self.orders[place]
        self.form.note("deleted", order, since_moved=self.pressed_at - self.moved_at)
        self.later(self.plan["delays"][2], lambda: self.show_orders([o for o in self.orders if o != order]))

    def on_press(self):
        self.pressed_at = time.monotonic()

    def on_focus(self, name):
        if self.fault(name) == "slow":
            self.later(0.15 + self.random.random() / 4, lambda: self.set_editable(name, True))

    def on_edit(self, name, text):
        if self.is_busy:
            return
        before, self.held[name], fault = self.held[name], text, self.fault(name)
        if fault == "truncate" and len(text) > 4:
            self.put(name, text[:4])
        elif fault == "filter" and not text.isalnum():
            self.put(name, "".join(filter(str.isalnum, text)))
        elif fault == "drop" and len(text) > len(before) and self.random.random() < 0.12:
            self.put(name, text[:-1])
        elif fault == "complete" and text and len(text) > self.plan.get("typed", 0):
            self.put(name, f"{text}ton", len(text))
        elif fault == "capitals":
            self.put(name, text.upper())
        elif fault == "dialog" and len(text) == 3:
            self.open_dialog()
        self.plan["typed"] = len(text)

    def shift(self):
        self.show_orders(self.random.sample(self.orders, len(self.orders)))
        self.later(0.3 + 1.5 * self.random.random(), self.shift)

    def show_orders(self, orders):
        self.orders, self.moved_at = orders, time.monotonic()
        for place in range(ORDERS):
            self.set_order(place, "".join(f"Order {each}" for each in orders[place : place + 1]))


class QtDesk(OrderDesk):
    dialog = None

    def build(self, font):
        from PySide6 import QtCore, QtGui
        from PySide6 import QtWidgets as W

        W.QApplication.setFont(QtGui.QFont(font, 10))
        W.QApplication.setCursorFlashTime(1000)
        self.schedule = lambda seconds, work: QtCore.QTimer.singleShot(round(seconds * 1000), work)
        self.fields, self.status, self.rows = {}, W.QLabel("Ready"), []
        page, left, right = W.QWidget(), W.QFormLayout(), W.QGridLayout()
        for name in FIELDS:
            field = self.fields[name] = self.form.controls[name] = W.QLineEdit()
            field.textEdited.connect(lambda text, name=name: self.on_edit(name, text))
            left.addRow(name, field)
        W.QApplication.instance().focusChanged.connect(
            lambda _, now: [self.on_focus(name) for name, field in self.fields.items() if field is now]
        )
        left.addRow(W.QPushButton("New", clicked=self.on_new), W.QPushButton("Save", clicked=self.on_save))
        left.addRow(self.status)
        for place in range(ORDERS):
            button = W.QPushButton("Delete", pressed=self.on_press)
            button.clicked.connect(lambda _=False, place=place: self.on_delete(place))
            self.rows.append((W.QLabel(), button))
            for column, widget in enumerate(self.rows[-1]):
                right.addWidget(widget, place, column)
        right.setRowStretch(ORDERS, 1)
        columns = W.QHBoxLayout(page, spacing=40)
        columns.addLayout(left, 3)
        columns.addLayout(right, 2)
        self.form.controls = {"form": self.form.window, **self.fields}
        self.form.window.setCentralWidget(page)
        page.show()

    def set_text(self, name, text, selected_from):
        self.fields[name].setText(text)
        if selected_from is not None:
            self.fields[name].setSelection(selected_from, len(text))

    def set_editable(self, name, editable):
        self.fields[name].setReadOnly(not editable)

    def set_status(self, text):
        self.status.setText(text)

    def set_order(self, place, text):
        self.rows[place][0].setText(text)
        self.rows[place][1].setVisible(bool(text))

    def open_dialog(self):
        from PySide6.QtWidgets import QMessageBox as Box

        self.dialog = Box(Box.NoIcon, "Question", "Discard all orders?", Box.Yes | Box.No, self.form.window)
        self.dialog.buttonClicked.connect(lambda button: self.form.note("answered", button.text()))
        self.dialog.open()

    def close_dialog(self):
        if self.dialog:
            self.dialog.hide()


class GtkDesk(OrderDesk):
    dialog = None

    def build(self, font):
        from gi.repository import GLib, Gtk

        Gtk.Settings.get_default().set_properties(gtk_font_name=f"{font} 10", gtk_cursor_blink=True)
        self.schedule = lambda seconds, work: GLib.timeout_add(
            round(seconds * 1000), lambda: work() and False
        )
        self.fields, self.status, self.rows = {}, Gtk.Label(label="Ready", xalign=0), []
        grid = Gtk.Grid(row_spacing=8, column_spacing=20, border_width=14)
        for line, name in enumerate(FIELDS):
            field = self.fields[name] = Gtk.Entry(hexpand=True)
            field.connect_after("event-after", lambda field, _, name=name: self.after_event(name, field))
            field.connect("focus-in-event", lambda *_, name=name: self.on_focus(name))
            grid.attach(Gtk.Label(label=name, xalign=0, mnemonic_widget=field), 0, line, 1, 1)
            grid.attach(field, 1, line, 1, 1)
        for column, (text, work) in enumerate((("New", self.on_new), ("Save", self.on_save))):
            button = Gtk.Button(label=text, halign=Gtk.Align.START)
            button.connect("clicked", lambda _, work=work: work())
            grid.attach(button, column, 3, 1, 1)
        grid.attach(self.status, 0, 4, 2, 1)
        for place in range(ORDERS):
            self.rows.append(
                (Gtk.Label(xalign=0, width_chars=11, margin_start=30), Gtk.Button(label="Delete"))
            )
            self.rows[-1][1].connect("pressed", lambda _: self.on_press())
            self.rows[-1][1].connect("clicked", lambda _, place=place: self.on_delete(place))
            for column, widget in enumerate(self.rows[-1], 2):
                grid.attach(widget, column, place, 1, 1)
        window = self.form.window
        window.remove(window.get_child())
        window.add(grid)
        self.form.controls = {"form": window, **self.fields}

    def after_event(self, name, field):
        if field.get_text() != self.held[name] or self.fault(name) == "complete":
            bounds = field.get_selection_bounds()
            if not bounds:
                self.on_edit(name, field.get_text())

    def set_text(self, name, text, selected_from):
        self.fields[name].set_text(text)
        self.fields[name].select_region(len(text) if selected_from is None else selected_from, -1)

    def set_editable(self, name, editable):
        self.fields[name].set_editable(editable)

    def set_status(self, text):
        self.status.set_label(text)

    def set_order(self, place, text):
        self.rows[place][0].set_label(text)
        self.rows[place][1].set_child_visible(bool(text))

    def open_dialog(self):
        from gi.repository import Gtk

        self.close_dialog()
        self.dialog = Gtk.MessageDialog(
            transient_for=self.form.window,
            modal=True,
            text="Discard all orders?",
            buttons=Gtk.ButtonsType.YES_NO,
        )
        self.dialog.connect("response", lambda _, answer: self.form.note("answered", str(answer)))
        self.dialog.show()

    def close_dialog(self):
        if self.dialog:
            self.dialog.destroy()
        self.dialog = None
