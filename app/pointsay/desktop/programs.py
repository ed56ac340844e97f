"""Installed programs and web addresses, as every platform has them."""

import urllib.parse
from collections.abc import Iterable
from dataclasses import dataclass

from pointsay.errors import BadInput, DesktopError

MAX_ADDRESS_LENGTH = 8000
_MEANINGFUL = "%/:=&?~#+!$,;@()*[]"


@dataclass(frozen=True)
class Program:
    """`id` is its desktop entry, Start menu item or bundle, and `name` is what the desktop's menu calls it.

    `other_names` are also its own: the untranslated name, the executable, the class of its windows. One of
    them is usually the `app` of its `Window`s. `kinds` are shared with other programs, such as "Text Editor".
    """

    id: str
    name: str
    other_names: tuple[str, ...] = ()
    kinds: tuple[str, ...] = ()


def distinct(names: Iterable[object], *, besides: str = "") -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for name in names if isinstance(name, str) and name and name != besides))


def not_installed(program: Program) -> DesktopError:
    return DesktopError(f"{program.name!r} is not among the installed programs. Check its name in the menu.")


def web_address(address: str) -> str:
    """`address` with nothing in it that a program could take for a quote, an option or a second argument."""
    if len(address) > MAX_ADDRESS_LENGTH:
        raise BadInput(f"That address is longer than {MAX_ADDRESS_LENGTH:,} characters. Give a shorter one.")
    try:
        parts = urllib.parse.urlsplit(address.strip())
        host = parts.netloc.encode("idna").decode() if not parts.netloc.isascii() else parts.netloc
        is_plain = host == urllib.parse.quote(host, safe=_MEANINGFUL) and address.strip().isprintable()
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and is_plain:
            return urllib.parse.quote(parts._replace(netloc=host).geturl(), safe=_MEANINGFUL)
    except ValueError:
        pass
    raise BadInput(f"{address[:200]!r} is not a web address. Give one such as https://example.com/page.")
