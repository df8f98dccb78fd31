"""Runs the graph in a folder: SQLite for its checkpoints and store, and its files as an export."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.store.sqlite.aio import AsyncSqliteStore
from langgraph.types import Command

from graphs.research import keeping
from graphs.research.host import Host
from graphs.research.inheriting import inherit
from graphs.research.store import STORE_FILE, RunStore
from graphs.research.wiring import MOST_STEPS, wire
from tools.errors import BadInput, CiteboundError, NoEvidence
from tools.files import write_atomically
from tools.records.literature import Literature
from tools.records.progress import Progress
from tools.records.summary import Summary
from tools.records.usage import Usage
from tools.runs.files import RUN_FILE, RunFiles, as_json
from tools.runs.folder import METADATA, Order, locked
from tools.storage import sha256


@dataclass
class Session:
    folder: Path
    order: Order
    host: Host
    graph: Any
    store: RunStore

    @classmethod
    @asynccontextmanager
    async def open(
        cls,
        folder: Path,
        order: Order,
        host: Host,
        checkpointer: BaseCheckpointSaver[Any] | None = None,
    ) -> AsyncIterator["Session"]:
        try:
            async with AsyncExitStack() as stack:
                lock = locked(folder)
                await asyncio.to_thread(lock.__enter__)
                stack.push_async_callback(asyncio.to_thread, lock.__exit__, None, None, None)
                await asyncio.to_thread(order.save, folder)
                store = await stack.enter_async_context(
                    AsyncSqliteStore.from_conn_string(str(folder / STORE_FILE))
                )
                await store.setup()
                path = str(folder / METADATA / "checkpoints.sqlite")
                saver = checkpointer or await stack.enter_async_context(
                    AsyncSqliteSaver.from_conn_string(path)
                )
                # Building the graph reads its nodes' source files.
                graph = await asyncio.to_thread(
                    lambda: wire(host).compile(checkpointer=saver, store=store)
                )
                yield cls(folder, order, host, graph, RunStore.local(store))
        except sqlite3.Error as error:
            raise BadInput(
                f"The run's database in {folder / METADATA} cannot be used ({error}). Check the"
                " disk, or start a new run."
            ) from error

    @property
    def _config(self) -> RunnableConfig:
        return {"configurable": {"thread_id": self.order.thread_id}, "recursion_limit": MOST_STEPS}

    async def advance(
        self, on_progress: Callable[[Progress], None], answer: str | None = None
    ) -> Summary:
        """Go on until the run ends or asks something.

        However it ends, the folder is brought up to date.
        """
        snapshot = await self.graph.aget_state(self._config)
        searched = self.order.search_only and snapshot.values.get("literature")
        try:
            if not snapshot.values or (snapshot.next and not searched):
                await self._write(await self._summary("running"))
                if not snapshot.values and self.order.inherits:
                    await inherit(Path(self.order.inherits), self.order.added, self.store)
                given: Any = (
                    self.order.request.model_dump(mode="json") if not snapshot.values else None
                )
                if snapshot.interrupts and answer is not None:
                    given = Command(resume=answer)
                stop = ["strategist"] if self.order.search_only else None
                async for event in self.graph.astream(
                    given,
                    self._config,
                    stream_mode="custom",
                    durability="sync",
                    interrupt_after=stop,
                ):
                    on_progress(Progress.model_validate(event))
        except CiteboundError as error:
            await self._export(
                await self._summary(
                    "no evidence" if isinstance(error, NoEvidence) else "stopped", str(error)
                )
            )
            raise
        except asyncio.CancelledError:
            await self._export(await self._summary("stopped", "It was interrupted."))
            raise
        snapshot = await self.graph.aget_state(self._config)
        if snapshot.interrupts:
            return await self._export(
                await self._summary("waiting", str(snapshot.interrupts[0].value))
            )
        finished = snapshot.values.get("run")
        return await self._export(
            Summary.model_validate(finished) if finished else await self._summary("searched")
        )

    async def literature(self) -> Literature | None:
        search = await keeping.last_search(self.store)
        return await keeping.literature(self.store, search.literature) if search else None

    async def _summary(self, state: Any, message: str = "") -> Summary:
        values, request = (await self.graph.aget_state(self._config)).values, self.order.request
        model = request.model or self.host.model
        return Summary(
            state=state,
            message=message,
            question=request.question,
            kind=request.kind,
            engine="keyless" if model == "none" else "model",
            model=model,
            usage=Usage.model_validate(await self.store.get("run", "usage") or {}),
            iterations=len(values.get("iterations", ())),
            **{name: values[name] for name in ("path", "revisions", "notices") if name in values},
        )

    async def _export(self, summary: Summary) -> Summary:
        """A file is written again only if the run changed it, so the user's edits survive a
        resume.
        """
        exported = await self.store.get("run", "exported") or {}
        files = await RunFiles(self.store).all()
        hashes = {name: sha256(content) for name, content in files.items() if name != RUN_FILE}

        def write() -> None:
            for name, digest in hashes.items():
                if exported.get(name) != digest or not (self.folder / name).exists():
                    write_atomically(self.folder / name, files[name])

        await asyncio.to_thread(write)
        await self.store.put("run", "exported", hashes)
        await self._write(summary)
        return summary

    async def _write(self, summary: Summary) -> None:
        await asyncio.to_thread(
            write_atomically, self.folder / RUN_FILE, as_json(summary.model_dump(mode="json"))
        )
