"""Programs and the browser on Linux. Each entry's command notes the arguments that it was given."""

import json
import sys

import pytest

from pointsay.desktop.desktop_entries import DesktopEntries
from pointsay.desktop.programs import Program, web_address
from pointsay.errors import BadInput, Unsupported
from tests.support.waiting import wait_until

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="desktop entries are for Linux")
BROWSER = "MimeType=text/html;x-scheme-handler/https;"


@pytest.fixture
def entry(tmp_path, monkeypatch):
    for name in ("DATA_HOME", "DATA_DIRS", "CONFIG_HOME", "CONFIG_DIRS"):
        monkeypatch.setenv(f"XDG_{name}", str(tmp_path / name))
    monkeypatch.setenv("XDG_CURRENT_DESKTOP", "ubuntu:GNOME")
    monkeypatch.setenv("LC_ALL", "de_AT.UTF-8")
    script = tmp_path / "my program.py"
    script.write_text(
        "import json, sys; print(json.dumps(sys.argv[1:]), file=open(sys.argv[0] + '.ran', 'w'))"
    )

    def write(name, *lines, arguments="%U", place="DATA_DIRS"):
        path = tmp_path / place / "applications" / f"{name}.desktop"
        path.parent.mkdir(parents=True, exist_ok=True)
        command = f'Exec={sys.executable} "{script}" {arguments}'
        path.write_text("\n".join(["[Desktop Entry]", "Type=Application", f"Name={name}", command, *lines]))

    return write


def arguments(tmp_path):
    ran = tmp_path / "my program.py.ran"
    return json.loads(wait_until(lambda: ran.exists() and ran.read_text()))


def test_the_list_is_what_the_menu_would_show(entry):
    entry(
        "Editor",
        "Name[de]=Texteditor",
        "GenericName=Text Editor",
        "StartupWMClass=edit",
        "[Desktop Action new]",
    )
    entry("Mine", "OnlyShowIn=GNOME;")
    entry("Removed")
    entry("Removed", "Hidden=true", place="DATA_HOME")
    for number, line in enumerate(
        ["NoDisplay=true", "Terminal=true", "OnlyShowIn=KDE;", "NotShowIn=GNOME", "TryExec=/gone", 'Exec="a']
    ):
        entry(f"Other{number}", line)
    editor, mine = DesktopEntries().installed()
    assert (editor.name, editor.other_names[:2], editor.kinds) == (
        "Texteditor",
        ("Editor", "edit"),
        ("Text Editor",),
    )
    assert mine.name == "Mine"


def test_a_program_gets_its_entrys_arguments_and_none_of_the_callers(entry, tmp_path):
    entry("Editor", arguments=r'--title %c "a \\"b\\" \\$HOME" 100%% ; %i %F')
    DesktopEntries().launch(Program("Editor.desktop", "--evil", ("$(reboot)",)))
    assert arguments(tmp_path) == ["--title", "Editor", 'a "b" $HOME', "100%", ";"]


def test_an_address_is_one_argument_of_the_default_browser(entry, tmp_path):
    entry("Another", BROWSER, arguments="--another %u")
    entry("Chosen", "NoDisplay=true", arguments="--chosen %u")
    (tmp_path / "CONFIG_HOME").mkdir()
    choice = "[Default Applications]\nx-scheme-handler/https=Gone.desktop;Chosen.desktop;"
    (tmp_path / "CONFIG_HOME/mimeapps.list").write_text(choice)
    DesktopEntries().open_address("https://example.com/?q=a b&c='%u'")
    assert arguments(tmp_path) == ["--chosen", "https://example.com/?q=a%20b&c=%27%u%27"]


def test_an_address_never_joins_a_script_in_an_entry(entry):
    entry("Wrapped", BROWSER, arguments='-c "browser %u"')
    with pytest.raises(Unsupported, match="No web browser"):
        DesktopEntries().open_address("https://example.com/$(reboot)")


def test_addresses_keep_their_meaning():
    assert (
        web_address(" HTTP://localhost:8000/a%20b?x=1&y=[2]#top ")
        == "http://localhost:8000/a%20b?x=1&y=[2]#top"
    )
    assert web_address("https://bücher.example/é") == "https://xn--bcher-kva.example/%C3%A9"
    with pytest.raises(BadInput, match="longer"):
        web_address("https://example.com/" + "a" * 9000)
