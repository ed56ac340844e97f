import asyncio
import threading

import pytest

from pointsay.perception.cancelling import ReadCancelled, read_in_thread
from pointsay.perception.ocr.recogniser import Recogniser
from pointsay.perception.reader import Reader
from pointsay.perception.runtime import THREADS
from pointsay.screen.frame import Frame
from pointsay.screen.scene import Scene
from tests.perception.screens import account, drawn

LINES = {f"Order {number} is open": (20 + number % 2 * 240, 10 + number // 2 * 24) for number in range(40)}


async def test_a_cancelled_read_ends_within_a_few_lines_and_the_next_goes_on_from_there(
    strips_read, monkeypatch
):
    scene, reader = Scene(Frame(drawn(LINES, (480, 500)))), Reader()
    begun, cancelled, read = threading.Event(), threading.Event(), Recogniser._read_strip
    ended = asyncio.get_running_loop().create_future()

    def held(self, strip, how):
        if len(strips_read) >= 12:
            begun.set()
            cancelled.wait()
        return read(self, strip, how)

    def work():
        try:
            reader.read(scene)
        except ReadCancelled:
            ended.get_loop().call_soon_threadsafe(ended.set_result, None)

    monkeypatch.setattr(Recogniser, "_read_strip", held)
    task = asyncio.create_task(read_in_thread(work))
    await asyncio.to_thread(begun.wait)
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task
    cancelled.set()
    await ended
    assert len(strips_read) <= 14 + 3 * THREADS

    again = reader.read(scene)
    twice = len(strips_read)
    assert account(again) == account(Reader().read(scene))
    assert twice <= len(strips_read) - twice + 2 * THREADS + 1
