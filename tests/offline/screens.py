"""Small screens written out as elements, so that ranking is tested without reading any pixels."""

from types import SimpleNamespace

import numpy as np
from PIL import Image

from pointsay.grounding.offline import OfflineLocator
from pointsay.perception.elements import Element, Reading, Role, Source, State, Word
from pointsay.perception.icons import vocabulary
from pointsay.screen.frame import Frame
from pointsay.screen.geometry import Box
from pointsay.screen.scene import Scene

LINE = 13
LETTER = 8


class Screen:
    """Elements as pixels alone would give them. `named` holds those that were given a `key`."""

    def __init__(self, width=1200, height=800):
        self.box = Box(0, 0, width, height)
        self.elements, self.named = [], {}

    def add(self, role, box, key=None, **fields):
        element = Element(Box(*box), role, sources=frozenset({Source.SHAPE, Source.OCR}), **fields)
        self.elements.append(element)
        self.named[key or element.label or element.text] = element
        return element

    def text(self, text, x, y, role=Role.TEXT, key=None, pad=0, **fields):
        words, left = [], x + pad
        for word in text.split():
            words.append(Word(word, Box(left, y + pad, left + LETTER * len(word), y + pad + LINE)))
            left += LETTER * (len(word) + 1)
        box = (x, y, left - LETTER + pad, y + LINE + 2 * pad)
        return self.add(role, box, key, text=text, words=tuple(words), **fields)

    def button(self, text, x, y, key=None, **fields):
        return self.text(text, x, y, Role.BUTTON, key, pad=8, **fields)

    def icon(self, look, x, y, key=None, **fields):
        row = np.array([label == look for label in vocabulary().labels], np.float32)
        return self.add(Role.ICON, (x, y, x + 18, y + 18), key or look, icon=row, **fields)

    def field(self, label, x, y, role=Role.FIELD, key=None, **fields):
        caption = self.text(label, x, y + 8, key=f"label of {key or label}", parent=fields.get("parent"))
        return self.add(role, (x + 130, y, x + 380, y + 30), key, label=label, caption=caption, **fields)

    def checkbox(self, label, x, y, role=Role.CHECKBOX, **fields):
        caption = self.text(label, x + 24, y + 1, key=f"label of {label}")
        return self.add(role, (x, y, x + 15, y + 15), label=label, caption=caption, **fields)

    def reading(self):
        return Reading(tuple(sorted(self.elements, key=lambda each: each.box.top)), self.box, LINE)


def locator_of(screen):
    """A locator that reads `screen` in the scene that comes with it."""
    offline, reading = OfflineLocator(), screen.reading()
    offline.reader = SimpleNamespace(read=lambda scene, skim: reading)
    return offline, Scene(Frame(Image.new("RGB", screen.box[2:])))


def form():
    screen = Screen()
    screen.text("Delivery address", 40, 30)
    for place, label in enumerate(("First name", "Last name", "Email", "Postcode")):
        screen.field(label, 40, 60 + 42 * place)
    screen.field("Country", 40, 228, Role.DROPDOWN, text="Norway")
    screen.text("Billing address", 40, 310)
    screen.field("Postcode", 40, 340, key="billing postcode")
    screen.named["Postcode"] = next(each for each in screen.elements if each.label == "Postcode")
    screen.field("Password", 40, 382, Role.PASSWORD)
    screen.field("Repeat password", 40, 424, Role.PASSWORD)
    screen.checkbox("Send me news", 40, 490, states=frozenset({State.CHECKED}))
    screen.checkbox("I agree to the terms", 40, 520)
    screen.checkbox("Standard", 40, 560, Role.RADIO)
    screen.checkbox("Express", 200, 560, Role.RADIO)
    screen.button("Cancel", 860, 740, fill="grey")
    screen.button("Reset", 960, 740, fill="red")
    screen.button("Save", 1050, 740, fill="green")
    return screen


def invoices():
    screen = Screen()
    for place, name in enumerate(("Dashboard", "Customers", "Reports", "Preferences")):
        screen.text(name, 300 + 130 * place, 60, Role.TAB, pad=8)
    columns = (300, 400, 620, 740)
    for x, name in zip(columns, ("Invoice", "Customer", "Amount", "Status"), strict=True):
        screen.text(name, x, 150, Role.HEADER)
    rows = (
        ("1043", "Harbour Books", "120.00", "Paid"),
        ("1044", "Lumen Yoga", "86.50", "Overdue"),
        ("1048", "Tide Plumbing", "410.00", "Draft"),
    )
    for place, cells in enumerate(rows):
        y = 190 + 44 * place
        row = screen.add(Role.ROW, (250, y - 14, 1100, y + 28), f"row {cells[0]}")
        screen.add(Role.CHECKBOX, (262, y, 276, y + 14), f"tick {cells[0]}", row=row, parent=row)
        for x, cell in zip(columns, cells, strict=True):
            screen.text(cell, x, y, Role.CELL, row=row, parent=row)
        screen.button("Edit", 900, y - 8, f"edit {cells[0]}", row=row, parent=row)
        screen.button("Delete", 970, y - 8, f"delete {cells[0]}", row=row, parent=row)
    return screen


def editor():
    screen = Screen()
    bar = screen.add(Role.MENU_BAR, (0, 0, 1200, 26), "menu bar")
    for place, name in enumerate(("File", "Edit", "View", "Format", "Help")):
        screen.text(name, 10 + 70 * place, 6, Role.MENU_ITEM, parent=bar)
    tools = screen.add(Role.TOOLBAR, (0, 28, 1200, 64), "toolbar")
    for place, look in enumerate(("floppy disk", "printer", "scissors", "magnifying glass", "trash can")):
        screen.icon(look, 12 + 34 * place, 37, parent=tools)
    screen.icon("gear", 1160, 37, parent=tools)
    screen.text("We need four people to turn the compost heap on Sunday", 200, 200, key="sentence")
    screen.text("Heading 1", 40, 400, Role.ITEM)
    screen.text("Heading 2", 40, 426, Role.ITEM)
    screen.text("notes-2024.txt", 40, 452, Role.ITEM)
    screen.button("OK", 40, 740, "outer OK")
    dialog = screen.add(Role.DIALOG, (500, 320, 900, 560), "dialog", name="Export")
    screen.button("Advanced", 520, 510, parent=dialog)
    screen.button("OK", 830, 510, "inner OK", parent=dialog)
    return screen


def other_scripts():
    screen = Screen()
    for place, name in enumerate(("保存", "另存为", "取消", "Отправить", "Paramètres", "キャンセル")):
        screen.button(name, 40 + 150 * place, 300)
    screen.field("用户名", 40, 100)
    screen.field("密码", 40, 150, Role.PASSWORD)
    return screen
