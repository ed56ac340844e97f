"""The gallery in Tk, which has no accessibility tree, no switch and no calendar."""

import tkinter as tk
from tkinter import font, ttk

from reporting import FORM, Gallery

gallery, window = Gallery(), tk.Tk()
window.title("Customer form")
for usual in ("TkDefaultFont", "TkTextFont"):
    font.nametofont(usual).configure(size=-14)
left, right = tk.Frame(window), tk.Frame(window)
for column in (left, right):
    column.pack(side="left", anchor="n", padx=24, pady=12)


def add(label, widget, read, *, has_caption=True):
    row = len(gallery.readers)
    if has_caption:
        tk.Label(widget.master, text=label).grid(row=row, column=0, sticky="w", padx=(0, 10))
    widget.grid(row=row, column=int(has_caption), sticky="w", pady=5)
    gallery.readers[label] = read


def add_entry(label, text, read=str):
    entry = ttk.Entry(left)
    entry.insert(0, text)
    add(label, entry, lambda: read(entry.get()))


def add_list(label, options, mode, height, read):
    box = tk.Listbox(right, selectmode=mode, height=height, exportselection=False)
    box.insert(0, *options)
    add(label, box, lambda: read(sorted(map(box.get, box.curselection()))))
    return box


def iso(american):
    month, day, year = [*american.split("/"), "", ""][:3]
    return f"{year}-{month}-{day}"


for kind, boxes in ((tk.Checkbutton, FORM["boxes"]), (ttk.Checkbutton, FORM["switches"])):
    for label, is_on in boxes.items():
        state = tk.BooleanVar(value=is_on)
        add(label, kind(left, name=label.lower(), text=label, variable=state), state.get, has_caption=False)
for label, options in FORM["radios"].items():
    holder, chosen = tk.Frame(left), tk.StringVar(value=options[0])
    for option in options:
        tk.Radiobutton(holder, text=option, value=option, variable=chosen).pack(side="left")
    add(label, holder, chosen.get)
for label, options in (FORM["dropdowns"] | {"City": FORM["cities"]}).items():
    combo = ttk.Combobox(left, values=options, state="normal" if label == "City" else "readonly")
    combo.current(0)
    add(label, combo, combo.get)
add_entry("Name", "Ada")
quantity = ttk.Spinbox(left, from_=0, to=50)
quantity.set(1)
add("Quantity", quantity, lambda: int(quantity.get()))
volume = tk.Scale(left, to=100, orient="horizontal", length=220)
volume.set(20)
add("Volume", volume, volume.get)
add_entry("Due date", "12/25/2026", iso)
add_entry("Start time", "09:00")
add_list("Toppings", FORM["toppings"], "extended", 5, list)
add_list("Colour", FORM["colours"], "browse", 7, "".join).selection_set(0)

window.tk.createfilehandler(gallery.line, tk.READABLE, gallery.answer)
window.mainloop()
