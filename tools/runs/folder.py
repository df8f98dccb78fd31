"""A run's folder: claiming a new one, and holding it against other processes."""

import re
import shutil
import unicodedata
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from itertools import count
from pathlib import Path
from typing import Literal

from filelock import FileLock, Timeout

from tools.errors import BadInput
from tools.files import write_atomically
from tools.records.base import Record
from tools.records.request import Request
from tools.records.summary import Summary
from tools.runs.files import as_json
from tools.runs.stored import open_stored

METADATA = ".metadata"
ORDER_FILE = f"{METADATA}/request.json"
_WOULD_BE_WRITTEN = (
    "run.json",
    "report.md",
    "report.html",
    "evidence.json",
    "references.bib",
    "literature.md",
    "screening.csv",
    "verification.md",
    "sources",
    "tips-project.json",
)


class Order(Record):
    """What was asked for.

    It is written first, so that a run killed at any moment can be resumed.
    """

    format: Literal[1] = 1
    thread_id: str
    request: Request
    search_only: bool = False
    overrides: dict[str, float | int | bool] = {}
    """The settings that were given as flags, which a resume keeps."""
    inherits: str | None = None
    added: tuple[str, ...] = ()

    def save(self, folder: Path) -> None:
        write_atomically(folder / ORDER_FILE, as_json(self.model_dump(mode="json")))

    @classmethod
    def of(cls, folder: Path) -> "Order":
        return open_stored(folder, ORDER_FILE, cls)


def name_for(question: str) -> str:
    """Valid on every system: the date first, so that it is never a reserved name, then ASCII."""
    plain = unicodedata.normalize("NFKD", question).encode("ascii", "ignore").decode().lower()
    return "-".join([date.today().isoformat(), *re.findall(r"[a-z0-9]+", plain)[:8]])[:64].rstrip(
        "-"
    )


def claim(out: Path | None, question: str, parent: Path = Path("runs")) -> Path:
    """A folder that holds no other run. Creating its `.metadata` is what claims it."""
    name = name_for(question)
    for folder in [out] if out else (parent / (f"{name}-{n}" if n > 1 else name) for n in count(1)):
        try:
            if not any((folder / each).exists() for each in _WOULD_BE_WRITTEN):
                folder.mkdir(parents=True, exist_ok=True)
                if not (folder / METADATA).exists():
                    (folder / METADATA).mkdir()
                    return folder.resolve()
        except FileExistsError as error:
            if not folder.is_dir():
                raise BadInput(f"{folder} is a file. Give a folder to --out.") from error
        except OSError as error:
            raise BadInput(
                f"Cannot create {folder}: {error.strerror}. Choose another folder with --out."
            ) from error
    raise BadInput(
        f"{out} already holds a run or its files. Continue it with `resume`, or choose another"
        " --out."
    )


def free_name(parent: Path, question: str) -> Path:
    return parent / f"{name_for(question)}-{uuid.uuid4().hex[:6]}"


def release_if_unused(folder: Path) -> None:
    """Give up a folder in which nothing was done, so that the corrected command can have it."""
    summary = open_stored(folder, "run.json", Summary) if (folder / "run.json").is_file() else None
    if (folder / "literature.md").exists() or (summary and summary.usage.model_calls > 2):
        return
    shutil.rmtree(folder / METADATA)
    (folder / "run.json").unlink(missing_ok=True)
    if not any(folder.iterdir()):
        folder.rmdir()


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """The system frees the lock when its process dies, however it dies."""
    lock = FileLock(folder / METADATA / "lock", timeout=0, thread_local=False)
    try:
        lock.acquire()
    except Timeout as error:
        raise BadInput(
            f"Another process is working in {folder}. Wait for it, or stop it."
        ) from error
    except OSError as error:
        raise BadInput(
            f"Cannot write in {folder}: {error.strerror}. Copy it to a place where you can."
        ) from error
    try:
        yield
    finally:
        lock.release()
