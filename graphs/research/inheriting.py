"""Starts a run from an earlier one's search, with the researcher's edits and added files."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

from langgraph.store.sqlite.aio import AsyncSqliteStore

from agents.strategist import decisions
from graphs.research import keeping
from graphs.research.store import STORE_FILE, RunStore
from tools.errors import BadInput
from tools.files import read_bytes

ADDED = "added"
_REUSED = ("texts", "calls", "requests", "downloads", "rulings", "literature")
_PAGE = 200


async def inherit(folder: Path, added: Sequence[str], store: RunStore) -> None:
    """Copy the finished work over. The earlier run's folder is only read."""
    if not await asyncio.to_thread((folder / STORE_FILE).is_file):
        raise BadInput(f"{folder} has no stored search to start from. Start a new run.")
    async with AsyncSqliteStore.from_conn_string(str(folder / STORE_FILE)) as opened:
        earlier = RunStore.local(opened)
        if not (search := await keeping.last_search(earlier)):
            raise BadInput(
                f"The run in {folder} did not finish its search. Continue it with `resume` first."
            )
        literature = await keeping.literature(earlier, search.literature)
        table, more = await asyncio.to_thread(_edits, folder)
        edits = decisions.read_edits(table, literature) if table else {}
        for kind in _REUSED:
            offset = 0
            while items := await opened.asearch(
                (*earlier.namespace, kind), limit=_PAGE, offset=offset
            ):
                offset += len(items)
                for item in items:
                    await store.put(kind, item.key, item.value)
    await keeping.bequeath(store, search.but(decisions=edits, added=(*more, *added)))


def _edits(folder: Path) -> tuple[bytes, list[str]]:
    table, added = folder / decisions.FILE, folder / ADDED
    return read_bytes(table) if table.is_file() else b"", [str(added)] * added.is_dir()
