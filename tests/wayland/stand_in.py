"""A stand-in for xdg-desktop-portal on a private bus. It records calls, and answers as a test tells it to.

It follows the portal's published interfaces. It has no PipeWire, so pictures come from its Screenshot.
"""

import asyncio
import threading

from dbus_fast import Message, MessageType, Variant, unpack_variants
from dbus_fast.aio import MessageBus
from PIL import Image

NAME, PATH, PREFIX = (
    "org.freedesktop.portal.Desktop",
    "/org/freedesktop/portal/desktop",
    "org.freedesktop.portal.",
)
NO_ANSWER = None


class StandIn:
    def __init__(self, address, pictures):
        self.versions = {"Screenshot": 2, "ScreenCast": 5, "RemoteDesktop": 2, "GlobalShortcuts": 1}
        self.answers = {}  # by method: 0 agreed, 1 cancelled, 2 failed, or NO_ANSWER
        self.versions["org.freedesktop.host.portal.Registry"] = 1
        self.entries = pictures / "share" / "applications"
        self.app_ids = {}  # by caller
        self.triggers = {}  # by shortcut, where the person has chosen other keys than were proposed
        self.stored = []  # the shortcuts of earlier sessions
        self.plasma = None
        self.devices = 3
        self.monitors = [(0, 0, 400, 300)]  # x, y, width, height
        self.picture = Image.new("RGB", (400, 300), "teal")
        self.pictures = pictures
        self.calls = []
        self.sessions = {}  # the open ones: handle to portal
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self._run(self._connect(address))

    def called(self, method):
        return [arguments for name, arguments in self.calls if name == method]

    def events(self):
        """The input so far, without the session and options."""
        prefix = "RemoteDesktop.Notify"
        return [
            (name.removeprefix(prefix), *body[2:]) for name, body in self.calls if name.startswith(prefix)
        ]

    def withdraw(self):
        for handle in [handle for handle, portal in self.sessions.items() if portal != "GlobalShortcuts"]:
            del self.sessions[handle]
            self._run(self._emit(handle, "Session.Closed", "a{sv}", {}))

    def shortcut(self, name, signal="Activated"):
        for handle in [handle for handle, portal in self.sessions.items() if portal == "GlobalShortcuts"]:
            self._run(self._emit(PATH, f"GlobalShortcuts.{signal}", "osta{sv}", handle, name, 0, {}))

    def become_plasma(self, version):
        """As xdg-desktop-portal-kde: up to 6.5 its streams have no position."""
        self.plasma = version
        self._run(self._own("org.kde.KWin"))

    def change_keys(self, **triggers):
        for handle in [handle for handle, portal in self.sessions.items() if portal == "GlobalShortcuts"]:
            listed = [[name, {"trigger_description": Variant("s", keys)}] for name, keys in triggers.items()]
            self._run(self._emit(PATH, "GlobalShortcuts.ShortcutsChanged", "oa(sa{sv})", handle, listed))

    def close(self):
        if not self._loop.is_closed():
            self._run(self._disconnect())
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join()
            self._loop.close()

    def _run(self, work):
        return asyncio.run_coroutine_threadsafe(work, self._loop).result(30)

    async def _connect(self, address):
        self._bus = await MessageBus(address).connect()
        self._bus.add_message_handler(self._on_message)
        await self._bus.request_name(NAME)

    async def _own(self, name):
        await self._bus.request_name(name)

    async def _disconnect(self):
        await self._bus.release_name("org.kde.KWin")
        await self._bus.release_name(NAME)
        self._bus.disconnect()
        await self._bus.wait_for_disconnect()

    async def _emit(self, path, signal, signature, *body):
        await self._bus.send(_signal(path, signal, signature, *body))

    def _on_message(self, message):
        if message.message_type is not MessageType.METHOD_CALL:
            return None
        portal, body = message.interface.removeprefix(PREFIX), unpack_variants(message.body)
        method = f"{portal}.{message.member}"
        if message.member == "Get" and (version := self.versions.get(body[0].removeprefix(PREFIX))):
            return Message.new_method_return(message, "v", [Variant("u", version)])
        if message.member == "supportInformation":
            return Message.new_method_return(
                message, "s", [f"Version\n=======\nKWin version: {self.plasma}\n"]
            )
        if message.member == "Register" and portal in self.versions:
            return self._register(message, body[0])
        self.calls.append((method, body))
        if portal in ("Session", "Request"):
            self.sessions.pop(message.path, None)
        elif portal not in self.versions or message.member == "OpenPipeWireRemote":
            return Message.new_error(message, "org.freedesktop.DBus.Error.UnknownMethod", "No such method")
        elif not message.member.startswith("Notify"):
            return self._request(message, method, body)
        elif body[0] not in self.sessions:
            return Message.new_error(message, "org.freedesktop.DBus.Error.AccessDenied", "Invalid session")
        return Message.new_method_return(message)

    def _register(self, message, app_id):
        if not (self.entries / f"{app_id}.desktop").exists():
            return Message.new_error(
                message, f"{PREFIX}Error.Failed", "Could not register app ID: App info not found"
            )
        self.app_ids[message.sender] = app_id
        return Message.new_method_return(message)

    def _request(self, message, method, body):
        """It responds before it replies, which a real portal may do too."""
        sender = message.sender.removeprefix(":").replace(".", "_")
        request = f"{PATH}/request/{sender}/{body[-1]['handle_token']}"
        code = self.answers.get(method, 0)
        if method.endswith("BindShortcuts") and "." not in self.app_ids.get(message.sender, ""):
            code = 2  # GNOME's settings take only a valid application id
        if code is not NO_ANSWER:
            results = {} if code else self._results(method, sender, body)
            self._bus.send(_signal(request, "Request.Response", "ua{sv}", code, results))
        return Message.new_method_return(message, "o", [request])

    def _results(self, method, sender, body):
        portal, member = method.split(".")
        if member == "CreateSession":
            handle = f"{PATH}/session/{sender}/{body[-1]['session_handle_token']}"
            self.sessions[handle] = portal
            return {"session_handle": Variant("s", handle)}
        if member == "Start":
            streams = [
                [40 + number, {"position": Variant("(ii)", [x, y]), "size": Variant("(ii)", size)}]
                for number, (x, y, *size) in enumerate(self.monitors)
            ]
            if self.plasma:
                for _, facts in streams:
                    if self.plasma < "6.6":
                        del facts["position"]
                    else:
                        facts["mapping-id"] = Variant("s", "DP-1")
            results = {"streams": Variant("a(ua{sv})", streams), "devices": Variant("u", self.devices)}
            if portal == "ScreenCast" or self.versions[portal] >= 2:
                results["restore_token"] = Variant("s", f"{portal}-{len(self.called(method))}")
            return results
        if member == "BindShortcuts":
            chosen = {name: facts["preferred_trigger"] for name, facts in body[1]} | self.triggers
            self.stored = [
                [name, {"trigger_description": Variant("s", keys)}] for name, keys in chosen.items()
            ]
        if member in ("BindShortcuts", "ListShortcuts"):
            return {"shortcuts": Variant("a(sa{sv})", self.stored)}
        if member == "Screenshot":
            path = self.pictures / "Bildschirmfoto über 1.png"
            self.picture.save(path)
            return {"uri": Variant("s", path.as_uri())}
        return {}


def _signal(path, name, signature, *body):
    portal, member = name.split(".")
    return Message.new_signal(path, PREFIX + portal, member, signature, list(body))
