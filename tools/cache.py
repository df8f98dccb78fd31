"""A cache on disk, shared by runs, for work that depends only on its input."""

import logging
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

log = logging.getLogger(__name__)


class DiskCache:
    """Bytes by key. Blocking, and safe across threads and processes.

    A cache that cannot be used costs time and nothing else, so its faults are warnings.
    """

    def __init__(self, folder: Path, name: str) -> None:
        self._path = folder / f"{name}.sqlite"
        self._broken = False

    def get_many(self, keys: Sequence[str]) -> dict[str, bytes]:
        found: dict[str, bytes] = {}
        with self._guard(), closing(self._connect()) as db:
            for key in keys:
                found.update(db.execute("SELECT key, value FROM items WHERE key = ?", (key,)))
        return found

    def put_many(self, items: Mapping[str, bytes]) -> None:
        with self._guard(), closing(self._connect()) as db, db:
            db.executemany("INSERT OR REPLACE INTO items VALUES (?, ?)", items.items())

    def _connect(self) -> sqlite3.Connection:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        db = sqlite3.connect(self._path, timeout=30)
        db.execute("CREATE TABLE IF NOT EXISTS items (key TEXT PRIMARY KEY, value BLOB)")
        return db

    @contextmanager
    def _guard(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            if not self._broken:
                log.warning("Going on without the cache %s (%s).", self._path, error)
            self._broken = True
