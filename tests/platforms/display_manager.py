"""Answers as GDM on the test session's own system bus. GNOME has a lock screen only where GDM runs."""

import asyncio

from dbus_fast import BusType, Message, Variant
from dbus_fast.aio import MessageBus

NAME = "org.gnome.DisplayManager"


def answer(call):
    if call.member == "Get" and call.body == [f"{NAME}.Manager", "Version"]:
        return Message.new_method_return(call, "v", [Variant("s", "48.0")])
    return None


async def main():
    bus = await MessageBus(bus_type=BusType.SYSTEM).connect()
    bus.add_message_handler(answer)
    await bus.request_name(NAME)
    print(NAME, flush=True)
    await bus.wait_for_disconnect()


if __name__ == "__main__":
    asyncio.run(main())
