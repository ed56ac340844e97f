"""The files of the sentence embedding model: where they are, and how they are fetched and checked."""

import hashlib
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from pointsay.errors import PointsayError

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
BUNDLED = Path(__file__).with_name("model")  # where the installers put it
HUB_WAIT = 3.0  # seconds before a silent hub counts as unreachable

Progress = Callable[[int, int], None]
"""Called with the bytes received so far and the bytes in all."""


class ModelUnavailable(PointsayError):
    """The model cannot be used. The message is a clause that says why and what to do."""


class _File(NamedTuple):
    name: str
    size: int
    sha256: str


class ModelFiles(NamedTuple):
    network: Path
    tokenizer: Path


FILES = (
    _File(
        "onnx/model_quantized.onnx",
        22_972_370,
        "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    ),
    _File("tokenizer.json", 711_661, "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0"),
)


def in_folder(folder: Path) -> ModelFiles:
    """The model in a copy of its repository, or in a folder that holds just the two files."""
    paths = []
    for file in FILES:
        places = (folder / file.name, folder / Path(file.name).name)
        path = next((place for place in places if _is_intact(place, file)), None)
        if path is None:
            fault = "has another or a damaged" if any(place.exists() for place in places) else "has no"
            raise ModelUnavailable(f"{folder} {fault} {places[1].name}. Copy it there from {REPOSITORY}")
        paths.append(path)
    return ModelFiles(*paths)


def in_cache() -> ModelFiles | None:
    """The copy that came with the program, or else one that was downloaded earlier."""
    with suppress(ModelUnavailable):
        return in_folder(BUNDLED)
    paths = [path for file in FILES if (path := _cached(file)) and _is_intact(path, file)]
    return ModelFiles(*paths) if len(paths) == len(FILES) else None


def download(progress: Progress | None = None) -> ModelFiles:
    """Fetch into the hub's own cache. Without `progress`, the hub client draws a bar on a terminal."""
    from huggingface_hub import hf_hub_download

    paths = []
    try:
        _reach_hub()
        for file in FILES:
            cached = _cached(file)
            damaged = cached is not None and not _is_intact(cached, file)
            if cached and damaged:
                cached.unlink()  # even a forced download leaves an old link as it is
            fetched = hf_hub_download(
                REPOSITORY,
                file.name,
                revision=REVISION,
                token=False,
                force_download=damaged,
                tqdm_class=_reporter(progress, file) if progress else None,
            )
            paths.append(Path(str(fetched)))
    except Exception as error:  # the client raises its own errors, its HTTP library's and the system's
        raise ModelUnavailable(
            f"it could not be downloaded ({type(error).__name__}). "
            "Connect to the internet once, or name a folder that holds it in Settings"
        ) from error
    if not all(map(_is_intact, paths, FILES)):
        raise ModelUnavailable("the download failed its checksum. It will be fetched again at the next start")
    return ModelFiles(*paths)


def _cached(file: _File) -> Path | None:
    from huggingface_hub import constants

    # The layout is documented. Asking the client would import its HTTP stack, a third of a second.
    repository = f"models--{REPOSITORY.replace('/', '--')}"
    path = Path(constants.HF_HUB_CACHE, repository, "snapshots", REVISION, file.name)
    return path if path.exists() else None


def _is_intact(path: Path, file: _File) -> bool:
    try:
        if path.stat().st_size != file.size:
            return False
        with path.open("rb") as content:
            return hashlib.file_digest(content, "sha256").hexdigest() == file.sha256
    except OSError:
        return False


def _reach_hub() -> None:
    """Raise unless the hub answers promptly. Left to itself, the client retries for minutes."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_url

    url = hf_hub_url(REPOSITORY, FILES[-1].name, revision=REVISION)
    answer: Future[object] = Future()

    def ask() -> None:
        try:
            answer.set_result(get_hf_file_metadata(url, token=False, timeout=HUB_WAIT))
        except Exception as error:
            answer.set_exception(error)

    # A name lookup ignores the timeout, so it gets a thread that can be left behind.
    threading.Thread(target=ask, name="pointsay-hub", daemon=True).start()
    answer.result(HUB_WAIT)


def _reporter(progress: Progress, file: _File) -> Any:
    """A progress bar class for the hub client that calls `progress` and draws nothing."""
    from tqdm import tqdm

    earlier = sum(each.size for each in FILES[: FILES.index(file)])
    total = sum(each.size for each in FILES)
    furthest = 0  # a Xet download has two bars, for the bytes received and the bytes written

    class Reporter(tqdm):  # type: ignore[type-arg]
        def __init__(self, **options: Any) -> None:
            super().__init__(disable=True)
            self.received = options.get("initial", 0)

        def update(self, n: float | None = 1) -> None:
            nonlocal furthest
            self.received += int(n or 0)
            furthest = max(furthest, self.received)
            progress(earlier + min(furthest, file.size), total)

    return Reporter
