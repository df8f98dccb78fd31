"""Citebound's public Python API. Nothing here prints. `docs/python.md` is its manual."""

import asyncio
from collections.abc import AsyncIterator, Callable, Coroutine, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, TypedDict, TypeVar, Unpack

from langchain_core.language_models import BaseChatModel
from langchain_core.tools import BaseTool, StructuredTool, ToolException
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph.state import CompiledStateGraph
from langgraph.store.base import BaseStore
from langgraph.store.memory import InMemoryStore

from graphs.chat import wire_chat
from graphs.research.host import Host
from graphs.research.orders import make_order, place
from graphs.research.session import Session
from graphs.verifying import verify_file
from tools.errors import BadInput, CiteboundError, NoEvidence, Stopped
from tools.files import read_text
from tools.records.progress import Progress
from tools.records.request import DeepReview, PaperType
from tools.records.summary import Summary
from tools.records.verification import Verification
from tools.runs.folder import Order, free_name, release_if_unused
from tools.settings import load_settings

__all__ = [
    "BadInput", "CiteboundError", "NoEvidence", "Progress", "Run", "Stopped", "Summary",
    "Verification", "aresume", "arun", "averify", "chat_graph", "research_tool", "resume", "run",
    "stream", "verify",
]  # fmt: skip

T = TypeVar("T")


class Setup(TypedDict, total=False):
    model: str | BaseChatModel
    settings: Mapping[str, Any]


class ResumeOptions(Setup, total=False):
    checkpointer: BaseCheckpointSaver[Any]
    on_progress: Callable[[Progress], None]


class VerifyOptions(Setup, total=False):
    question: str
    corpus: Sequence[str | Path]
    corpus_only: bool
    kind: Literal["review", "trend"]
    out: str | Path


class RunOptions(ResumeOptions, total=False):
    out: str | Path
    corpus: Sequence[str | Path]
    corpus_only: bool
    kind: Literal["review", "trend"]
    depth: int
    deep_review: DeepReview
    interactive: bool
    language: str
    style: str
    since: int
    until: int
    discipline: str
    paper_type: PaperType
    source_languages: Literal["en", "zh", "bilingual"]
    criteria: Sequence[str]
    exclude_terms: Sequence[str]
    profile: str
    industry: str
    region: str
    products: Sequence[Mapping[str, str]]
    max_cost: float


@dataclass(frozen=True)
class Run:
    folder: Path
    summary: Summary
    """The content of `run.json`. While an interactive run waits, its `message` is the question."""
    report: str
    """The report as Markdown. Empty while the run waits."""


async def arun(question: str, **options: Unpack[RunOptions]) -> Run:
    """Research a question, and write the run's folder."""
    fields: dict[str, Any] = {
        k: v for k, v in options.items() if k not in (*ResumeOptions.__optional_keys__, "out")
    }
    overrides = {"max_cost": fields.pop("max_cost", None)}
    order = await asyncio.to_thread(make_order, fields | {"question": question}, overrides)
    host = await asyncio.to_thread(_host, options, order.overrides)
    folder, order = await asyncio.to_thread(
        place, order, host.model, Path(options["out"]) if "out" in options else None
    )
    try:
        return await _advance(folder, order, host, None, options)
    except BadInput:
        await asyncio.to_thread(release_if_unused, folder)
        raise


async def aresume(
    folder: str | Path, answer: str | None = None, **options: Unpack[ResumeOptions]
) -> Run:
    """Continue a stopped run, or answer an interactive one."""
    order = await asyncio.to_thread(Order.of, Path(folder))
    return await _advance(
        Path(folder),
        order,
        await asyncio.to_thread(_host, options, order.overrides),
        answer,
        options,
    )


async def stream(question: str, **options: Unpack[RunOptions]) -> AsyncIterator[Progress | Run]:
    """As `arun`, but yield each progress event, and then the `Run`. Closing it stops the run."""
    events: asyncio.Queue[Progress | None] = asyncio.Queue()
    options["on_progress"] = events.put_nowait
    task = asyncio.create_task(arun(question, **options))
    task.add_done_callback(lambda _: events.put_nowait(None))
    try:
        while event := await events.get():
            yield event
        yield await task
    finally:
        task.cancel()
        await asyncio.wait([task])


async def averify(draft: str | Path, **options: Unpack[VerifyOptions]) -> Verification:
    """Check a Markdown or DOCX report against its sources. Files are written only with `out`."""
    host = await asyncio.to_thread(_host, options, {})
    given = {
        k: v
        for k, v in options.items()
        if k not in ("model", "settings", "question", "kind", "out")
    }
    check = await verify_file(
        host, Path(draft), options.get("question"), options.get("kind"), given
    )
    if "out" in options:
        await asyncio.to_thread(check.write, Path(options["out"]))
    return check.verification


def run(question: str, **options: Unpack[RunOptions]) -> Run:
    return _wait_for(arun(question, **options))


def resume(folder: str | Path, answer: str | None = None, **options: Unpack[ResumeOptions]) -> Run:
    return _wait_for(aresume(folder, answer, **options))


def verify(draft: str | Path, **options: Unpack[VerifyOptions]) -> Verification:
    return _wait_for(averify(draft, **options))


def research_tool(**options: Unpack[RunOptions]) -> BaseTool:
    """A LangChain tool.

    Its caller gives only the question. `out` is the parent of the runs' folders.
    """
    parent = Path(options.pop("out", "runs"))

    async def research(question: str) -> str:
        try:
            own: RunOptions = {**options, "out": free_name(parent, question)}
            return (await arun(question, **own)).report
        except CiteboundError as error:
            raise ToolException(f"No report: {error}") from error

    def research_and_wait(question: str) -> str:
        return _wait_for(research(question))

    description = (
        "Research a question, and return a report whose every factual sentence is checked against a"
        " cited source. It takes minutes."
    )
    return StructuredTool.from_function(
        research_and_wait, research, "research", description, handle_tool_error=True
    )


def chat_graph(
    store: BaseStore | None = None, **options: Unpack[RunOptions]
) -> CompiledStateGraph[Any, Any, Any, Any]:
    """A graph with `messages` in and out. By default it remembers its threads in memory."""
    defaults = {k: v for k, v in options.items() if k not in ResumeOptions.__optional_keys__}
    graph = wire_chat(_host(options, {}, has_folder=False), defaults)
    return graph.compile(
        options.get("checkpointer") or InMemorySaver(), store=store or InMemoryStore(), name="chat"
    )


def _host(options: Setup, overrides: Mapping[str, Any], has_folder: bool = True) -> Host:
    model = options.get("model")
    named = {"model": model} if isinstance(model, str) else {}
    settings = load_settings(**{**overrides, **options.get("settings", {}), **named})
    return Host(
        settings, has_folder=has_folder, chat_model=None if isinstance(model, str) else model
    )


async def _advance(
    folder: Path, order: Order, host: Host, answer: str | None, options: ResumeOptions
) -> Run:
    try:
        async with Session.open(folder, order, host, options.get("checkpointer")) as session:
            summary = await session.advance(
                options.get("on_progress") or (lambda event: None), answer
            )
    except CiteboundError as error:
        error.folder = folder
        raise
    report = (
        await asyncio.to_thread(read_text, folder / "report.md")
        if summary.state == "finished"
        else ""
    )
    return Run(folder, summary, report)


def _wait_for(work: Coroutine[Any, Any, T]) -> T:
    """A notebook already runs an event loop, so there the work gets a thread of its own."""
    if asyncio._get_running_loop() is None:
        return asyncio.run(work)
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, work).result()
