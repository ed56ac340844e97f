"""Whether someone is at the desktop, and whether it is locked. None means that the desktop does not say."""

import asyncio
import sys


async def idle_seconds() -> float | None:
    """Since the last key or move of the mouse, Pointsay's own included."""
    if sys.platform == "win32":
        from pointsay.desktop.presence import win32

        return win32.idle_seconds(win32.libraries())
    if sys.platform == "darwin":
        from pointsay.desktop.macos.frameworks import load
        from pointsay.desktop.presence import macos

        return await asyncio.to_thread(lambda: macos.idle_seconds(load().quartz))
    from pointsay.desktop.presence import linux

    return await linux.idle_seconds()


async def is_locked() -> bool | None:
    """On X11 this takes the keyboard for a moment, so ask only while no one is typing."""
    if sys.platform == "win32":
        from pointsay.desktop.presence import win32

        return await asyncio.to_thread(win32.is_locked, win32.libraries())
    if sys.platform == "darwin":
        from pointsay.desktop.macos.frameworks import load
        from pointsay.desktop.presence import macos

        return await asyncio.to_thread(lambda: macos.is_locked(load().quartz))
    from pointsay.desktop.presence import linux

    return await linux.is_locked()
