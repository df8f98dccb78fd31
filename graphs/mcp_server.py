"""The MCP server. Research outlasts any client's timeout, so it is started, and then polled."""

import asyncio
import re
import uuid
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from functools import wraps
from pathlib import Path
from typing import Any, Literal, ParamSpec

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from platformdirs import user_data_path
from rapidfuzz import fuzz

from graphs.research.host import Host
from graphs.research.orders import make_order, place
from graphs.research.session import Session
from graphs.verifying import verify_file, verify_text
from tools.errors import BadInput, CiteboundError, NoEvidence
from tools.files import read_text
from tools.records.progress import Progress
from tools.records.summary import Summary
from tools.reports.parsing import report_text
from tools.runs.evidence_file import EvidenceFile
from tools.runs.files import EVIDENCE_FILE, RUN_FILE
from tools.runs.folder import Order
from tools.runs.stored import open_stored
from tools.settings import Settings

P = ParamSpec("P")
Reply = dict[str, Any]
_LONGEST_WAIT = 45
_LEAST_LIKENESS = 80


@dataclass
class Job:
    task: asyncio.Task[Reply | None] = field(init=False)
    progress: Progress | None = None

    def note(self, event: Progress) -> None:
        self.progress = event


class Desk:
    """The tools. Their docstrings are what an assistant reads."""

    def __init__(self, settings: Settings) -> None:
        self._host = Host(settings, served=True)
        home = (
            settings.allowed_folders[0].expanduser()
            if settings.allowed_folders
            else user_data_path("citebound")
        )
        self._runs = home.absolute() / "runs"
        self._jobs: dict[str, Job] = {}

    async def start_research(
        self,
        question: str,
        corpus: list[str] | None = None,
        corpus_only: bool = False,
        kind: Literal["review", "trend"] = "review",
        depth: int = 2,
        since: int | None = None,
        language: str | None = None,
        max_cost: float | None = None,
    ) -> Reply:
        """Start researching a question. It takes minutes: poll research_status with the run_id.

        corpus lists files or folders of papers. With corpus_only, nothing else is searched.
        """
        options = {
            "question": question,
            "corpus": corpus,
            "corpus_only": corpus_only,
            "kind": kind,
            "depth": depth,
        }
        order = await asyncio.to_thread(
            make_order, options | {"since": since, "language": language, "max_cost": max_cost}
        )
        await asyncio.to_thread(self._host.admit, order.request)
        folder, order = await asyncio.to_thread(place, order, self._host.model, None, self._runs)
        return self._launch(folder, order)

    async def resume_research(self, run_id: str) -> Reply:
        """Continue a run that was stopped or cancelled. Finished work is not repeated."""
        if run_id in self._jobs and not self._jobs[run_id].task.done():
            return await self.research_status(run_id)
        folder = self._folder(run_id)
        return self._launch(folder, await asyncio.to_thread(Order.of, folder))

    async def research_status(self, run_id: str, wait_seconds: float = 0) -> Reply:
        """Say how a run or a check stands, after waiting up to wait_seconds (45 at most) for
        its end.
        """
        if job := self._jobs.get(run_id):
            await asyncio.wait([job.task], timeout=max(0, min(wait_seconds, _LONGEST_WAIT)))
            if not job.task.done():
                return {
                    "run_id": run_id,
                    "state": "running",
                    "progress": job.progress and job.progress.model_dump(),
                }
            if not job.task.cancelled() and (error := job.task.exception()):
                return {
                    "run_id": run_id,
                    "state": "no evidence" if isinstance(error, NoEvidence) else "stopped",
                    "message": str(error),
                }
            if not job.task.cancelled() and (check := job.task.result()):
                return {"run_id": run_id, "state": "finished", **check}
            if run_id.startswith("check-"):
                return {"run_id": run_id, "state": "stopped", "message": "It was cancelled."}
        folder = self._folder(run_id)
        if not await asyncio.to_thread((folder / RUN_FILE).is_file):
            return {
                "run_id": run_id,
                "state": "stopped",
                "message": "It was stopped before it began.",
            }
        summary = await asyncio.to_thread(open_stored, folder, RUN_FILE, Summary)
        # No job here is working on it, so a run that says it is running was cut off.
        state = "stopped" if summary.state == "running" else summary.state
        return {
            "run_id": run_id,
            **summary.model_dump(mode="json"),
            "state": state,
            "folder": str(folder),
        }

    async def research_result(self, run_id: str) -> Reply:
        """Get a finished report as Markdown. Pass on its warnings and marks as they are."""
        status = await self.research_status(run_id)
        if status["state"] != "finished":
            raise BadInput(
                f"The run has no report: it is {status['state']}."
                f" {status.get('message', 'Poll research_status.')}"
            )
        return (
            status
            if "claims" in status
            else status
            | {"report": await asyncio.to_thread(read_text, self._folder(run_id) / "report.md")}
        )

    async def cancel_research(self, run_id: str) -> Reply:
        """Stop a run. resume_research can continue it."""
        if job := self._jobs.get(run_id):
            job.task.cancel()
        return await self.research_status(run_id, _LONGEST_WAIT)

    async def verify_report(
        self,
        text: str | None = None,
        path: str | None = None,
        corpus: list[str] | None = None,
        corpus_only: bool = False,
        question: str | None = None,
    ) -> Reply:
        """Check which sentences of a report its cited sources support.

        Give its Markdown text, or a path. If the state is still "running", poll research_status.
        """
        if bool(text) == bool(path):
            raise BadInput("Give either the report's text or its path.")
        options = {"corpus": corpus or [], "corpus_only": corpus_only}
        await asyncio.to_thread(
            lambda: [self._host.require(each) for each in filter(None, [path, *(corpus or ())])]
        )

        async def check() -> Reply:
            if path:
                return (
                    await verify_file(self._host, Path(path), question, None, options)
                ).as_dict()
            checked = report_text((text or "").encode(errors="replace"), "The report")
            return (
                await verify_text(self._host, checked, "the report", question, None, options)
            ).as_dict()

        run_id = f"check-{uuid.uuid4().hex[:8]}"
        self._jobs[run_id] = Job()
        self._jobs[run_id].task = asyncio.create_task(check())
        return await self.research_status(run_id, 20)

    async def find_evidence(self, run_id: str, sentence: str) -> Reply:
        """Look up a sentence of a finished report: its verdict, and each quote with its
        source and page.
        """
        evidence = await asyncio.to_thread(
            open_stored, self._folder(run_id), EVIDENCE_FILE, EvidenceFile
        )

        def likeness(text: str) -> tuple[bool, float]:
            return fuzz.partial_ratio(sentence.lower(), text.lower()) >= _LEAST_LIKENESS and len(
                text
            ) * 2 > len(sentence), fuzz.ratio(sentence, text)

        found = max(evidence.sentences, key=lambda each: likeness(each.text))
        if not likeness(found.text)[0]:
            raise BadInput("The report has no such sentence. Copy it from the report.")
        sources = {
            source.id: source.model_dump(include={"title", "label", "doi", "url"})
            for source in evidence.sources
        }
        quotes = [
            {"quote": f.quote, "page": f.page, "source": sources[f.source_id]}
            for f in evidence.facts
            if f.id in found.fact_ids
        ]
        return {
            "sentence": found.text,
            "verdict": found.verdict,
            "reason": found.reason,
            "evidence": quotes,
        }

    def _folder(self, run_id: str) -> Path:
        if (
            not re.fullmatch(r"[a-z0-9-]{1,100}", run_id)
            or not (self._runs / run_id).is_dir()
            or (self._runs / run_id).is_symlink()
        ):
            raise BadInput("There is no run with that id. Use the run_id that start_research gave.")
        return self._runs / run_id

    def _launch(self, folder: Path, order: Order) -> Reply:
        job = self._jobs[folder.name] = Job()

        async def work() -> None:
            async with Session.open(folder, order, self._host) as session:
                await session.advance(job.note)

        job.task = asyncio.create_task(work())
        return {"run_id": folder.name, "state": "running"}


def _with_tool_errors(tool: Callable[P, Awaitable[Reply]]) -> Callable[P, Awaitable[Reply]]:
    """Only a ToolError's message reaches the client."""

    @wraps(tool)
    async def wrapped(*args: P.args, **kwargs: P.kwargs) -> Reply:
        try:
            return await tool(*args, **kwargs)
        except CiteboundError as error:
            raise ToolError(str(error)) from error

    return wrapped


def serve(settings: Settings) -> None:
    desk, server = Desk(settings), MCPServer("citebound")
    tools: list[Callable[..., Awaitable[Reply]]] = [
        desk.start_research,
        desk.research_status,
        desk.research_result,
        desk.cancel_research,
        desk.resume_research,
        desk.verify_report,
        desk.find_evidence,
    ]
    for tool in tools:
        server.add_tool(_with_tool_errors(tool))
    server.run("stdio")
