"""The names of keys in CLA, and the other spellings that people and models use for them."""

import difflib
import re
from typing import Annotated, Literal, get_args

from pydantic import AfterValidator

from pointsay.errors import BadInput

MODIFIERS = frozenset(
    name + side for name in ("shift", "ctrl", "alt", "win", "option") for side in ("", "left", "right")
) | {"command"}

CLAKey = Literal[
    "a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m", "n", "o", "p", "q", "r", "s", "t", "u",
    "v", "w", "x", "y", "z", "0", "1", "2", "3", "4", "5", "6", "7", "8", "9",
    "!", '"', "#", "$", "%", "&", "'", "(", ")", "*", "+", ",", "-", ".", "/", ":", ";", "<", "=", ">", "?",
    "@", "[", "\\", "]", "^", "_", "`", "{", "|", "}", "~", " ", "\t", "\n", "\r",
    "f1", "f2", "f3", "f4", "f5", "f6", "f7", "f8", "f9", "f10", "f11", "f12", "f13", "f14", "f15", "f16",
    "f17", "f18", "f19", "f20", "f21", "f22", "f23", "f24", "num0", "num1", "num2", "num3", "num4", "num5",
    "num6", "num7", "num8", "num9",
    "alt", "altleft", "altright", "command", "ctrl", "ctrlleft", "ctrlright", "option", "optionleft",
    "optionright", "shift", "shiftleft", "shiftright", "win", "winleft", "winright",
    "add", "apps", "backspace", "browserback", "browserfavorites", "browserforward", "browserhome",
    "browserrefresh", "browsersearch", "browserstop", "capslock", "clear", "convert", "decimal", "delete",
    "divide", "down", "end", "enter", "esc", "escape", "execute", "fn", "hanguel", "hangul", "hanja",
    "help", "home", "insert", "junja", "kana", "kanji", "launchapp1", "launchapp2", "launchmail",
    "launchmediaselect", "left", "modechange", "multiply", "nexttrack", "nonconvert", "numlock", "pagedown",
    "pageup", "pause", "playpause", "prevtrack", "print", "printscreen", "prtsc", "right", "scrolllock",
    "select", "separator", "sleep", "space", "start", "stop", "subtract", "tab", "up", "volumedown",
    "volumemute", "volumeup", "yen", "zoom",
]  # fmt: skip
KEYS: frozenset[str] = frozenset(get_args(CLAKey))

# Spellings are compared in lower case, without spaces, hyphens or underscores.
_SPELLINGS = {
    "enter": "return kpenter numpadenter",
    "ctrl": "control ctl strg controll controlleft leftctrl leftcontrol",
    "ctrlright": "controlr controlright rightctrl rightcontrol",
    "shift": "shiftl leftshift",
    "shiftright": "shiftr rightshift",
    "alt": "altl leftalt",
    "altright": "altr rightalt altgr",
    "option": "opt",
    "win": "cmd meta super windows superl superr metal metar",
    "delete": "del",
    "insert": "ins",
    "space": "spacebar",
    "pageup": "pgup prior",
    "pagedown": "pgdn pgdown next",
    "apps": "menu contextmenu",
    "pause": "break",
    **{side: f"arrow{side} {side}arrow" for side in ("up", "down", "left", "right")},
    **{f"num{digit}": f"kp{digit} numpad{digit}" for digit in range(10)},
    **{name: f"kp{name} numpad{name}" for name in ("add", "subtract", "multiply", "divide", "decimal")},
    "+": "plus",
    "-": "minus dash hyphen",
    "=": "equal equals",
    ",": "comma",
    ".": "period dot",
    "/": "slash",
    "\\": "backslash",
    ";": "semicolon",
    ":": "colon",
    "'": "apostrophe quote",
    '"': "quotedbl",
    "`": "grave backquote backtick",
    "~": "asciitilde tilde",
    "[": "bracketleft",
    "]": "bracketright",
    "{": "braceleft",
    "}": "braceright",
    "(": "parenleft",
    ")": "parenright",
    "<": "less",
    ">": "greater",
    "!": "exclam",
    "?": "question",
    "@": "at",
    "#": "numbersign",
    "$": "dollar",
    "%": "percent",
    "^": "asciicircum",
    "&": "ampersand",
    "*": "asterisk",
    "_": "underscore",
    "|": "bar",
}
_ALIASES = {spelling: key for key, spellings in _SPELLINGS.items() for spelling in spellings.split()}


def find_key(spelling: str) -> str | None:
    """The CLA name of a key, however it is spelt: `Return` gives `enter`."""
    name = _squeezed(spelling)
    return name if name in KEYS else _ALIASES.get(name)


def _squeezed(spelling: str) -> str:
    name = spelling.lower()
    return re.sub(r"[\s_-]", "", name) if len(name) > 1 else name


def key_name(spelling: str) -> str:
    """As `find_key`, but a key that there is not is an error."""
    if name := find_key(spelling):
        return name
    close = difflib.get_close_matches(_squeezed(spelling)[:40], sorted(KEYS), n=1)
    hint = f"Did you mean {close[0]!r}?" if close else "Use a name such as enter, tab, f5 or ctrl+s."
    raise BadInput(f"There is no key called {spelling[:40]!r}. {hint}")


def parse_chord(chord: str) -> list[str]:
    """The keys of `ctrl+shift+s`. A `+` where a name is due is the plus key, as in `ctrl++`."""
    names = re.findall(r"\s*(\+|[^+]+?)\s*(?:\+|$)", chord.strip() or chord)
    if not names or not re.fullmatch(r"(?:(?:\+|[^+]+)\+)*(?:\+|[^+]+)", re.sub(r"(?<=.)\s", "", chord)):
        raise BadInput(f"{chord[:40]!r} is not a key or a chord. Write it like enter or ctrl+s.")
    return [key_name(name) for name in names]


# A field that takes any spelling and holds a `CLAKey`. As a Literal it would put 188 names in every schema.
Key = Annotated[str, AfterValidator(key_name)]
