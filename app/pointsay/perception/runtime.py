"""ONNX models, run quietly: no log lines, no spinning threads and little memory kept between runs."""

import ctypes
import os
import sys
from pathlib import Path
from typing import Any

from pointsay.errors import PointsayError

# Past this many threads the small models here gain nothing, and the rest of the machine suffers.
THREADS = min(os.cpu_count() or 1, 4)


def open_session(model: Path | bytes, threads: int = THREADS, *, arena: bool = False) -> Any:
    """An onnxruntime session for a model file or its content. `run` releases the GIL and is thread-safe.

    `arena` keeps the working memory of one run for the next. Give large inputs `unkept()`, or it only grows.
    """
    import onnxruntime

    if isinstance(model, Path) and not model.is_file():
        raise PointsayError(f"The model {model.name} is missing. Install Pointsay again.")
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3
    options.intra_op_num_threads = threads
    options.enable_cpu_mem_arena = arena
    options.enable_mem_pattern = False  # inputs come in every size, so a plan for each would only grow
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    source = model if isinstance(model, bytes) else str(model)
    return onnxruntime.InferenceSession(source, options, providers=["CPUExecutionProvider"])


def unkept() -> Any:
    """Options for a run after which the session's arena gives back what it is not using."""
    import onnxruntime

    options = onnxruntime.RunOptions()
    options.add_run_config_entry("memory.enable_memory_arena_shrinkage", "cpu:0")
    return options


def return_memory() -> None:
    """glibc keeps what each thread has freed, which after a read is over 100 MB. Other systems give it back."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
