"""A run's corner of LangGraph's store."""

from dataclasses import dataclass
from typing import Any

from langgraph.runtime import Runtime
from langgraph.store.base import BaseStore

from tools.errors import BadInput
from tools.storage import Json, sha256

STORE_FILE = ".metadata/store.sqlite"
LOCAL_RUN = "run"
"""A folder's store holds one run, so its id is fixed."""


@dataclass(frozen=True)
class RunStore:
    store: BaseStore
    namespace: tuple[str, ...]

    @classmethod
    def local(cls, store: BaseStore) -> "RunStore":
        return cls(store, ("citebound", "local", LOCAL_RUN))

    @classmethod
    def of(cls, runtime: Runtime[Any], run_id: str, caller: str | None) -> "RunStore":
        if runtime.store is None:
            raise BadInput("The graph needs a store. Compile it with one, or run it on a server.")
        if not caller:
            return cls(runtime.store, ("citebound", "local", run_id))
        # Aegra lets each user read what is under their name. A label may not hold a full stop.
        return cls(
            runtime.store,
            ("users", sha256(caller) if "." in caller else caller, "citebound", run_id),
        )

    async def get(self, kind: str, key: str) -> Json | None:
        item = await self.store.aget((*self.namespace, kind), key)
        return item.value if item else None

    async def put(self, kind: str, key: str, value: Json) -> None:
        await self.store.aput((*self.namespace, kind), key, value, index=False)
