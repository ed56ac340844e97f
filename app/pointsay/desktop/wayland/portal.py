"""Blocking calls to xdg-desktop-portal, over a connection that has a thread of its own."""

import asyncio
import contextlib
import functools
import re
import secrets
import threading
import time
from collections.abc import Callable, Coroutine, Sequence
from typing import Any, TypeVar

from dbus_fast import AuthError, InvalidAddressError, Message, MessageType, Variant, unpack_variants
from dbus_fast.aio import MessageBus

from pointsay.desktop import APP_ID
from pointsay.desktop.wayland import identity
from pointsay.errors import DesktopError, NoDisplay, Stopped, Unsupported

T = TypeVar("T")
Options = dict[str, Variant]
Listener = Callable[..., None]

_NAME = "org.freedesktop.portal.Desktop"
_PATH = "/org/freedesktop/portal/desktop"
_BUS = ("org.freedesktop.DBus", "/org/freedesktop/DBus", "org.freedesktop.DBus")
_REGISTRY = "org.freedesktop.host.portal.Registry"
_NOTICE_SECONDS = 6.0  # GLib looks for a folder that did not exist every four seconds
_CALL_SECONDS = 30.0  # the first call starts the portal, which waits for its own back ends
_ANSWER_SECONDS = 120.0


class Refused(DesktopError):
    """The person said no, or did not answer."""


class Portal:
    def __init__(self) -> None:
        self._listeners: dict[tuple[str, str], Listener] = {}
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="pointsay-portal", daemon=True)
        self._thread.start()
        self._bus: MessageBus | None = None
        try:
            self.run(self._connect())
        except DesktopError as error:
            self.close()
            raise NoDisplay(
                "This is a Wayland session, but its session bus cannot be reached. Start Pointsay from "
                "inside the desktop session, or pass DBUS_SESSION_BUS_ADDRESS to it."
            ) from error
        self._register()

    @functools.cached_property
    def plasma(self) -> tuple[int, int] | None:
        """The version of KDE Plasma, whose portal has ways of its own; None on any other desktop."""
        reply = self._send("org.kde.KWin", "/KWin", "org.kde.KWin", "supportInformation")
        found = re.search(r"KWin version: (\d+)\.(\d+)", str(reply.body))
        return (int(found[1]), int(found[2])) if found else None

    def number(self, portal: str, name: str) -> int:
        """A property of `portal`, such as its version; 0 when there is no such portal."""
        reply = self._send(
            _NAME, _PATH, "org.freedesktop.DBus.Properties", "Get", "ss", [_full(portal), name]
        )
        return 0 if reply.message_type is MessageType.ERROR else int(reply.body[0].value)

    def call(self, method: str, signature: str, *body: object) -> Message:
        """`method` is written like "ScreenCast.OpenPipeWireRemote"."""
        portal, member = method.split(".")
        reply = self._send(_NAME, _PATH, _full(portal), member, signature, body)
        if reply.message_type is not MessageType.ERROR:
            return reply
        if not self.number(portal, "version"):
            raise missing(portal)
        cause = reply.body[0] if reply.body else reply.error_name
        raise DesktopError(
            f"The desktop's {portal} portal refused {member} ({cause}). Run `pointsay doctor`."
        )

    def request(
        self, method: str, signature: str, *body: object, stop: threading.Event, **options: Variant
    ) -> dict[str, Any]:
        """Call a method that may show a dialog, and wait for its results."""
        token, path = self._handle("request")
        answers: list[tuple[int, dict[str, Any]]] = []
        answered = threading.Event()

        def on_response(code: int, results: dict[str, Any]) -> None:
            answers.append((code, results))
            answered.set()

        self.on(path, "Response", on_response)  # the answer can come before the reply does
        self.on(path, "Closed", lambda *_: on_response(2, {}))
        try:
            self.call(method, signature + "a{sv}", *body, {**options, "handle_token": Variant("s", token)})
            self._await_answer(path, answered, stop)
        finally:
            self.forget(path)
        code, results = answers[0]
        if code == 1:
            raise Refused("The desktop's request was declined.")
        if code:
            raise DesktopError(
                f"The desktop's {method.partition('.')[0]} portal refused or failed. Allow Pointsay in the "
                "desktop's privacy settings, or log out and in again, then run `pointsay doctor`."
            )
        return results

    def create_session(self, portal: str, stop: threading.Event, closed: Callable[[], None]) -> str:
        token, _ = self._handle("session")
        results = self.request(
            f"{portal}.CreateSession", "", stop=stop, session_handle_token=Variant("s", token)
        )
        session = str(results["session_handle"])
        self.on(session, "Closed", lambda *_: closed())
        return session

    def close_session(self, session: str) -> None:
        self.forget(session)
        with contextlib.suppress(DesktopError):
            self._send(_NAME, session, _full("Session"), "Close")

    def on(self, path: str | None, signal: str, listener: Listener) -> None:
        """`listener` runs on the connection's thread, where it must make no call. None is the portal itself."""
        self._listeners[path or _PATH, signal] = listener

    def forget(self, path: str) -> None:
        for key in list(self._listeners):
            if key[0] == path:
                self._listeners.pop(key, None)

    def close(self) -> None:
        if self._loop.is_closed():
            return
        with contextlib.suppress(DesktopError):
            self.run(self._disconnect())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def _register(self) -> None:
        """Before any other call. Portals older than 1.20 have no registry."""

        def is_settled() -> bool:
            reply = self._send(_NAME, _PATH, _REGISTRY, "Register", "sa{sv}", [APP_ID, {}])
            return reply.error_name != "org.freedesktop.portal.Error.Failed"

        identity.withdraw_entry()
        if not is_settled() and identity.provide_entry():
            deadline = time.monotonic() + _NOTICE_SECONDS
            while not is_settled() and time.monotonic() < deadline:
                time.sleep(0.1)

    async def _connect(self) -> None:
        self._bus = await MessageBus(negotiate_unix_fd=True).connect()
        self._bus.add_message_handler(self._on_message)
        for rule in (f"sender='{_NAME}'", f"sender='{_BUS[0]}',member='NameOwnerChanged',arg0='{_NAME}'"):
            await self._bus.call(Message(*_BUS, "AddMatch", signature="s", body=[f"type='signal',{rule}"]))

    async def _disconnect(self) -> None:
        if self._bus:
            self._bus.disconnect()
            await self._bus.wait_for_disconnect()  # type: ignore[no-untyped-call]

    def _on_message(self, message: Message) -> None:
        if message.message_type is not MessageType.SIGNAL:
            return
        if message.member == "NameOwnerChanged" and message.body[1]:  # its sessions have died with it
            for (_, signal), each in list(self._listeners.items()):
                if signal == "Closed":
                    each()
        elif listener := self._listeners.get((message.path or "", message.member or "")):
            listener(*unpack_variants(message.body))

    def _handle(self, kind: str) -> tuple[str, str]:
        token = f"pointsay{secrets.token_hex(8)}"
        sender = (self._bus and self._bus.unique_name) or ""
        return token, f"{_PATH}/{kind}/{sender.removeprefix(':').replace('.', '_')}/{token}"

    def _await_answer(self, request: str, answered: threading.Event, stop: threading.Event) -> None:
        deadline = time.monotonic() + _ANSWER_SECONDS
        try:
            while not answered.wait(0.05):
                if stop.is_set() or self._loop.is_closed():
                    raise Stopped
                if time.monotonic() > deadline:
                    raise Refused("The desktop's request was not answered.")
        except BaseException:  # GNOME 43's portal crashes if the caller leaves while its dialog is open
            with contextlib.suppress(DesktopError):
                self._send(_NAME, request, _full("Request"), "Close")
            raise

    def _send(
        self,
        name: str,
        path: str,
        interface: str,
        member: str,
        signature: str = "",
        body: Sequence[object] = (),
    ) -> Message:
        async def send() -> Message:
            if not (self._bus and self._bus.connected):
                raise EOFError
            return await self._bus.call(
                Message(name, path, interface, member, signature=signature, body=[*body])
            )

        return self.run(send())

    def run(self, work: Coroutine[Any, Any, T]) -> T:
        """Run `work` on the connection's thread, and wait for it."""
        if self._loop.is_closed():
            work.close()
            raise DesktopError("The connection to the desktop has been closed. Start Pointsay again.")
        try:
            return asyncio.run_coroutine_threadsafe(work, self._loop).result(_CALL_SECONDS)
        except (OSError, EOFError, AuthError, InvalidAddressError) as error:
            raise DesktopError(
                "The desktop's portal does not answer. Log out and in again, then run `pointsay doctor`."
            ) from error


def missing(portal: str) -> Unsupported:
    purpose = "use the mouse and keyboard" if portal == "RemoteDesktop" else "see the screen"
    return Unsupported(
        f"This Wayland desktop has no {portal} portal, which Pointsay needs to {purpose}. Install "
        "xdg-desktop-portal with xdg-desktop-portal-gnome or -kde and log in again, or choose an X11 session."
    )


def _full(portal: str) -> str:
    return f"org.freedesktop.portal.{portal}"
