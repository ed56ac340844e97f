"""Where flows and their runs are kept, and the examples that come with Pointsay."""

import hashlib
import itertools
import re
from pathlib import Path

from pointsay import storage
from pointsay.flows.flow import Flow

EXAMPLES = Path(__file__).parent / "examples"
FIRST_EXAMPLE = EXAMPLES / "customers-from-a-sheet.yaml"


def flows_folder() -> Path:
    return storage.data_dir() / "flows"


def saved_flows() -> list[Path]:
    return sorted(path for path in flows_folder().glob("*.y*ml") if not path.name.startswith("."))


def examples() -> list[Path]:
    return sorted(EXAMPLES.glob("*.yaml"))


def is_example(path: Path | None) -> bool:
    return path is not None and path.parent == EXAMPLES


def example_rows(path: Path | None) -> Path | None:
    rows = path.with_suffix(".csv") if path and is_example(path) else None
    return rows if rows and rows.exists() else None


def flow_file(word: str) -> Path:
    """A file, or else the saved flow or the example of that name."""
    named = (path for path in (*saved_flows(), *examples()) if path.stem == word)
    return Path(word) if Path(word).is_file() else next(named, Path(word))


def file_name(name: str) -> str:
    return f"{_slug(name)}.yaml"


def free_path(name: str) -> Path:
    """For a flow that has no file yet."""
    endings = itertools.chain([""], (f"-{number}" for number in itertools.count(2)))
    paths = (flows_folder() / f"{_slug(name)}{ending}.yaml" for ending in endings)
    return next(path for path in paths if not path.exists())


def runs_folder(flow: Flow) -> Path:
    path = flow.path or Path(flow.name)
    identity = path.name if is_example(path) else str(path.resolve())
    digest = hashlib.sha256(identity.encode(errors="replace")).hexdigest()[:8]
    return storage.data_dir() / "runs" / f"{_slug(path.stem)}-{digest}"


def _slug(name: str) -> str:
    slug = re.sub(r"\W+", "-", name.casefold())[:50].strip("-") or "flow"
    return f"{slug}-flow" if re.fullmatch(r"con|prn|aux|nul|(com|lpt)\d", slug) else slug  # Windows' devices
