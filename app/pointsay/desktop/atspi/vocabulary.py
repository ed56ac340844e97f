"""AT-SPI's numbered roles and states. Toolkits agree on the numbers, but not on what they call them."""

_ROLE_WORDS = """
invalid accelerator-label alert animation arrow calendar canvas check-box check-menu-item color-chooser
column-header combo-box date-editor desktop-icon desktop-frame dial dialog directory-pane drawing-area
file-chooser filler focus-traversable font-chooser frame glass-pane html-container icon image internal-frame
label layered-pane list list-item menu menu-bar menu-item option-pane page-tab page-tab-list panel
password-text popup-menu progress-bar push-button radio-button radio-menu-item root-pane row-header
scroll-bar scroll-pane separator slider spin-button split-pane status-bar table table-cell
table-column-header table-row-header tearoff-menu-item terminal text toggle-button tool-bar tool-tip tree
tree-table unknown viewport window extended header footer paragraph ruler application autocomplete editbar
embedded entry chart caption document-frame heading page section redundant-object form link
input-method-window table-row tree-item document-spreadsheet document-presentation document-text
document-web document-email comment list-box grouping image-map notification info-bar level-bar title-bar
block-quote audio video definition article landmark log marquee math rating timer static math-fraction
math-root subscript superscript description-list description-term description-value footnote
content-deletion content-insertion mark suggestion push-button-menu switch
"""
_ROLES = dict(enumerate(word.replace("-", " ") for word in _ROLE_WORDS.split()))

CHROMIUM, GTK4, QT = "Chromium", "GTK", "Qt"  # as toolkits name themselves; GTK 3 says "gtk"
EDITABLE, FOCUSED, MULTILINE = (1 << bit for bit in (7, 12, 17))
ACTIVE, ICONIFIED, SHOWING, VISIBLE = (1 << bit for bit in (1, 15, 25, 30))
_STATES = {
    "active": ACTIVE,
    "checked": 1 << 4,
    "editable": EDITABLE,
    "enabled": 1 << 8 | 1 << 24,  # GTK 4 says only "sensitive"
    "expanded": 1 << 10,
    "focused": FOCUSED,
    "indeterminate": 1 << 32,
    "modal": 1 << 16,
    "multiline": MULTILINE,
    "multiselectable": 1 << 18,
    "pressed": 1 << 20,
    "readonly": 1 << 43,
    "selected": 1 << 23,
}


def role_name(number: int) -> str:
    return _ROLES.get(number, "unknown")


def state_names(bits: int, role: str = "") -> frozenset[str]:
    names = {name for name, mask in _STATES.items() if bits & mask}
    if role in ("text", "entry") and "editable" not in names:  # GTK 3 has no word for it
        names.add("readonly")
    if "readonly" in names:  # Qt says both
        names.discard("editable")
    return frozenset(names)
