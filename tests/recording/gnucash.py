"""GnuCash on a small book of its own, and what that book holds once it is saved."""

import contextlib
import hashlib
from fractions import Fraction
from xml.etree import ElementTree

_SPACES = "gnc act book cmdty trn split ts cust addr"
_ACCOUNTS = {
    "Root": "ROOT", "Bank": "BANK", "Savings": "BANK", "Wallet": "CASH",
    "Groceries": "EXPENSE", "Insurance": "EXPENSE", "Travel": "EXPENSE",
}  # fmt: skip
_DOLLARS = "<cmdty:space>CURRENCY</cmdty:space><cmdty:id>USD</cmdty:id>"
_SETTINGS = """
[org/gnucash/GnuCash/dialogs/tip-of-the-day]
show-at-startup=false
[org/gnucash/GnuCash/dialogs/new-user]
first-startup=false
[org/gnucash/GnuCash/general]
autosave-interval-minutes=0.0
file-compression=false
show-splash-screen=false
"""


def _guid(name):
    return hashlib.sha256(name.encode()).hexdigest()[:32]


def write_book(path):
    spaces = " ".join(f'xmlns:{each}="http://www.gnucash.org/XML/{each}"' for each in _SPACES.split())
    parent = f'<act:parent type="guid">{_guid("Root")}</act:parent>'
    accounts = "".join(
        f'<gnc:account version="2.0.0"><act:name>{name}</act:name><act:id type="guid">{_guid(name)}</act:id>'
        f"<act:type>{kind}</act:type><act:commodity>{_DOLLARS}</act:commodity>"
        f"<act:commodity-scu>100</act:commodity-scu>{parent * (kind != 'ROOT')}</gnc:account>\n"
        for name, kind in _ACCOUNTS.items()
    )
    path.write_text(
        f'<?xml version="1.0" encoding="utf-8" ?>\n<gnc-v2 {spaces}>\n<gnc:book version="2.0.0">'
        f'<book:id type="guid">{_guid("book")}</book:id>\n{accounts}</gnc:book></gnc-v2>\n'
    )


def environment(folder, theme):
    settings = folder / "glib-2.0/settings/keyfile"
    settings.parent.mkdir(parents=True, exist_ok=True)
    settings.write_text(_SETTINGS)
    return {"XDG_CONFIG_HOME": str(folder), "GSETTINGS_BACKEND": "keyfile", "GTK_THEME": theme}


def payments(path):
    """Sorted: each one's day, description, the account that Bank paid, and the amount."""
    names, found = {_guid(name): name for name in _ACCOUNTS}, []
    with contextlib.suppress(OSError, ElementTree.ParseError):  # it is being written
        for each in ElementTree.parse(path).iterfind(".//{*}transaction"):
            splits = {
                names.get(split.findtext("{*}account")): Fraction(split.findtext("{*}value"))
                for split in each.iterfind(".//{*}split")
            }
            amount = f"{float(-splits.pop('Bank', 0)):.2f}"
            found.append(
                (
                    each.findtext("{*}date-posted/{*}date")[:10],
                    each.findtext("{*}description"),
                    *splits,
                    amount,
                )
            )
    return sorted(found)
