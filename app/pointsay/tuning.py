"""Settings of the whole process. Pointsay's own programs make them; the library leaves its host's alone."""

import atexit
import contextlib
import ctypes
import functools
import gc
import os
import sys
from collections.abc import Iterator

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8


def use_one_heap() -> None:
    """Call before any thread starts. With glibc's heap for each, the window keeps 300 MB of freed pictures."""
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(_M_ARENA_MAX, 1)
        # A 1080p picture reuses the heap. A 4K one would leave holes in it, so it is mapped and given back whole.
        mallopt(_M_MMAP_THRESHOLD, 12 << 20)
        mallopt(_M_TRIM_THRESHOLD, 48 << 20)


@contextlib.contextmanager
def starting() -> Iterator[None]:
    """Around a program's first imports. With the exit, this saves a command about half a second of CPU time."""
    # The threads of NumPy's and OpenCV's OpenBLAS would spin as they wait for work. They now sleep.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    atexit.register(gc.freeze)  # else the collector goes through every module several times on the way out
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


@functools.cache
def spare_what_is_loaded() -> None:
    """Keep the collector off modules and models, which it takes 0.1 s to go through with every thread held."""
    gc.freeze()
