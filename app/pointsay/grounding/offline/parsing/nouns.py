"""What people call the kinds of thing on a screen, and the roles that each name may mean."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from pointsay.perception.elements import Role as R

Axis = Literal["across", "down"]


@dataclass(frozen=True, eq=False)
class Noun:
    """`roles` says how well each role fits. `guesses` adds those it may be mistaken for in pixels."""

    name: str
    roles: Mapping[R, float] = field(default_factory=dict)
    guesses: tuple[R, ...] = ()
    axis: Axis | None = None  # the way in which such things are usually counted
    area: bool = False  # other things can be in it
    everyday: bool = False  # the word is as likely to be part of a label or a goal


_WORDED = (R.TEXT, R.BUTTON, R.LINK, R.ITEM, R.CELL, R.MENU_ITEM, R.TAB, R.HEADER)
_INPUTS = {R.FIELD: 1.0, R.PASSWORD: 1.0, R.TEXT_AREA: 1.0, R.DROPDOWN: 0.8}
_LISTED = {R.ITEM: 1.0, R.CELL: 0.9, R.LINK: 0.6, R.TEXT: 0.5}
_CHOICES = {R.MENU_ITEM: 1.0, R.ITEM: 1.0, R.RADIO: 0.9, R.TAB: 0.8, R.LINK: 0.8, R.CELL: 0.8}
_MARKS = (R.ICON, R.TEXT, R.ITEM, R.CHECKBOX, R.RADIO, R.SWITCH)

BUTTON = Noun(
    "button",
    {R.BUTTON: 1, R.ICON: 0.95, R.LINK: 0.6, R.RADIO: 0.5, R.SWITCH: 0.5, R.DROPDOWN: 0.5, R.TAB: 0.4},
    (*_WORDED, R.FIELD),
)
ICON = Noun("icon", {R.ICON: 1, R.BUTTON: 0.9, R.IMAGE: 0.9, R.ITEM: 0.6, R.LINK: 0.6}, (R.CHECKBOX, R.RADIO))
TOOL = Noun("tool", {R.ICON: 1, R.BUTTON: 1, R.ITEM: 0.8, R.RADIO: 0.8, R.CHECKBOX: 0.8}, _WORDED)
FIELD = Noun("field", {**_INPUTS, R.CELL: 0.3}, (R.BUTTON,), "down")
BOX = Noun("box", {**_INPUTS, R.CHECKBOX: 0.8, R.CELL: 0.3}, (R.BUTTON,), "down")
BAR = Noun("bar", {**_INPUTS, R.SLIDER: 1}, (R.BUTTON,), area=True)
DROPDOWN = Noun("dropdown", {R.DROPDOWN: 1, R.BUTTON: 0.6, R.FIELD: 0.5, R.MENU_ITEM: 0.4}, (R.FIELD, R.TEXT))
CHECKBOX = Noun("checkbox", {R.CHECKBOX: 1, R.SWITCH: 0.8, R.RADIO: 0.6}, _MARKS, "down")
RADIO = Noun("radio button", {R.RADIO: 1, R.CHECKBOX: 0.5}, _MARKS, "down")
SWITCH = Noun("switch", {R.SWITCH: 1, R.CHECKBOX: 0.9, R.BUTTON: 0.6, R.RADIO: 0.5}, _MARKS, "down")
SLIDER = Noun("slider", {R.SLIDER: 1, R.SWITCH: 0.5})
LINK = Noun("link", {R.LINK: 1, R.TEXT: 0.6, R.BUTTON: 0.5, R.ITEM: 0.5}, _WORDED)
TAB = Noun("tab", {R.TAB: 1, R.LINK: 0.5, R.ITEM: 0.5, R.RADIO: 0.5, R.BUTTON: 0.4}, _WORDED, "across")
MENU = Noun(
    "menu",
    {R.MENU_ITEM: 1, R.DROPDOWN: 0.8, R.BUTTON: 0.7, R.ICON: 0.7, R.LINK: 0.6, R.TAB: 0.4},
    _WORDED,
    "across",
    area=True,
)
MENU_ITEM = Noun("menu item", {R.MENU_ITEM: 1, R.ITEM: 0.6, R.LINK: 0.6}, _WORDED, "down")
OPTION = Noun("option", {**_CHOICES, R.CHECKBOX: 0.9, R.BUTTON: 0.7, R.ICON: 0.6, R.SWITCH: 0.8}, _WORDED)
ITEM = Noun("item", {**_CHOICES, R.TEXT: 0.5, R.FIELD: 0.5}, _WORDED, "down")
THING = Noun("thing", _LISTED, _WORDED, "down", everyday=True)
SHEET = Noun("sheet", {R.TAB: 1, R.ITEM: 0.5}, _WORDED, "across", everyday=True)
CELL = Noun("cell", {R.CELL: 1, R.ITEM: 0.7, R.TEXT: 0.6, R.HEADER: 0.6}, _WORDED)
VALUE = Noun("value", {R.CELL: 1, R.TEXT: 0.9, R.FIELD: 0.9, R.ITEM: 0.7}, _WORDED, everyday=True)
TEXT = Noun("text", {R.TEXT: 1, R.LINK: 0.8, R.CELL: 0.8, R.ITEM: 0.7}, _WORDED, "down", everyday=True)
HEADING = Noun("heading", {R.TEXT: 1, R.HEADER: 1, R.LINK: 0.6}, _WORDED, "down", everyday=True)
HEADER = Noun("header", {R.HEADER: 1, R.TEXT: 0.7, R.CELL: 0.5}, _WORDED, "across", area=True)
IMAGE = Noun("picture", {R.IMAGE: 1, R.ICON: 0.7, R.ITEM: 0.7, R.LINK: 0.5}, (R.BUTTON,), everyday=True)
ROW = Noun("row", {**_LISTED, R.TEXT: 0.7}, _WORDED, "down", area=True, everyday=True)
COLUMN = Noun("column", {R.HEADER: 1, R.CELL: 0.5, R.TEXT: 0.5}, _WORDED, "across", area=True, everyday=True)
LIST = Noun("list", {R.DROPDOWN: 1, R.ITEM: 0.8, R.CELL: 0.7}, _WORDED, area=True, everyday=True)
SECTION = Noun("section", {**_CHOICES, R.TEXT: 0.8, R.BUTTON: 0.7, R.TEXT_AREA: 0.8}, _WORDED, area=True)
PAGE = Noun("page", area=True, everyday=True)
WINDOW = Noun("window", area=True, everyday=True)
DIALOG = Noun("dialog", area=True, everyday=True)
POPUP = Noun("popup", area=True, everyday=True)
OPEN_MENU = Noun("open menu", area=True)
TOOLBAR = Noun("toolbar", area=True, everyday=True)
SIDEBAR = Noun("sidebar", area=True, everyday=True)
MENU_BAR = Noun("menu bar", area=True, everyday=True)
NAVIGATION = Noun("navigation", area=True, everyday=True)
TAB_BAR = Noun("tab bar", area=True, everyday=True)
TITLE_BAR = Noun("title bar", {R.TEXT: 1}, area=True, everyday=True)
FOOTER = Noun("status bar", area=True, everyday=True)

NAMES = {
    BUTTON: "button, buttons, btn, buton, botton, push button, toolbar button, icon button, key, control, "
    "pill, chip",
    TOOL: "tool",
    ICON: "icon, icons, symbol, glyph, sign, toolbar icon, emblem, shape",
    FIELD: "field, fields, input, input field, input box, text field, text box, textbox, textfield, "
    "text input, text input field, text input box, entry field, entry box, edit box, text area, textarea, "
    "input area, form field, spinner, spin box, spinbox, spin button, feild",
    BOX: "box, boxes",
    BAR: "bar",
    DROPDOWN: "dropdown, drop down, dropdown menu, drop down menu, dropdown list, drop down list, combo, "
    "dropdown box, drop down box, combo box, combobox, select box, selector, picker, chooser, pulldown",
    CHECKBOX: "checkbox, checkboxes, check box, tickbox, tick box",
    RADIO: "radio button, radio buttons, radio, radio option, option button",
    SWITCH: "switch, toggle, toggle switch, toggle button",
    SLIDER: "slider, slider handle, slider bar, track bar, knob",
    LINK: "link, links, hyperlink, text link, breadcrumb",
    TAB: "tab, tabs, sheet tab, browser tab, ribbon tab, file tab, document tab",
    MENU: "menu",
    MENU_ITEM: "menu item, menu entry, menu option, submenu, sub menu",
    OPTION: "option, choice, element",
    ITEM: "item, list item, entry, node, tile, category",
    THING: "file, folder, directory, song, track, message, email, result, search result, product, card, "
    "contact, video, article, post, layer, note, task, document, record, slide, app, album, chat, book, "
    "files, folders, songs, tracks, messages, emails, videos, items",
    SHEET: "sheet, worksheet",
    CELL: "cell",
    VALUE: "value, amount, figure, number",
    TEXT: "text, label, word, words, phrase, sentence, line, caption, badge",
    HEADING: "heading, title, headline",
    HEADER: "header, column header, column name, column heading, column title, table header",
    IMAGE: "image, picture, photo, thumbnail, logo, avatar",
    ROW: "row",
    COLUMN: "column",
    LIST: "list, table, grid, tree, gallery, playlist, file list, results, search results",
    SECTION: "section, group, panel, pane, area, part, region, block, form, banner, widget",
    PAGE: "page, screen, webpage, web page, website, site, interface, application, program, browser",
    WINDOW: "window",
    DIALOG: "dialog, dialogue, dialog box, dialogue box, dialog window, modal, prompt, popup window",
    POPUP: "popup, pop up, popover",
    OPEN_MENU: "context menu, popup menu, pop up menu, right click menu, opened menu",
    TOOLBAR: "toolbar, tool bar, toolbox, ribbon, button bar, action bar, formatting bar, command bar",
    SIDEBAR: "sidebar, side bar, side panel, side pane, side menu, navigation pane, navigation panel",
    MENU_BAR: "menu bar, menubar",
    NAVIGATION: "navigation, top bar, navigation bar, navigation menu, nav, nav bar, navbar, header bar",
    TAB_BAR: "tab bar, tab strip",
    TITLE_BAR: "title bar, titlebar",
    FOOTER: "status bar, statusbar, footer, taskbar, task bar, dock, system tray, tray",
}
