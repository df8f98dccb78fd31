"""Where a run keeps what is too large for its state: texts, finished calls and files."""

import hashlib
import json
from typing import Any, Protocol

Json = dict[str, Any]


class Store(Protocol):
    """A key-value store that belongs to one run."""

    async def get(self, kind: str, key: str) -> Json | None: ...

    async def put(self, kind: str, key: str, value: Json) -> None: ...


class MemoryStore:
    """The store of a command that leaves nothing to resume."""

    def __init__(self) -> None:
        self._items: dict[tuple[str, str], Json] = {}

    async def get(self, kind: str, key: str) -> Json | None:
        return self._items.get((kind, key))

    async def put(self, kind: str, key: str, value: Json) -> None:
        self._items[kind, key] = value


def sha256(content: str | bytes) -> str:
    return hashlib.sha256(content.encode() if isinstance(content, str) else content).hexdigest()


def fingerprint(*parts: object) -> str:
    """A content hash of JSON values."""
    return sha256(json.dumps(parts, sort_keys=True))
