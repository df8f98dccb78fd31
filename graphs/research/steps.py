"""Makes a graph node of a step: gives it its team, and writes what it returns as plain JSON."""

from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

from langgraph.config import get_config
from langgraph.runtime import Runtime
from langgraph.types import interrupt
from pydantic_core import to_jsonable_python

from graphs.research.host import Host
from graphs.research.state import State, Work
from graphs.research.store import LOCAL_RUN, RunStore
from graphs.research.team import Team
from tools.errors import BadInput
from tools.journal import Journal
from tools.records.progress import Progress
from tools.records.request import Request
from tools.storage import fingerprint

T = TypeVar("T")
Update = dict[str, Any]
Step = Callable[[State, Team], Awaitable[Update]]


def as_node(step: Step, host: Host) -> Any:
    name = step.__name__

    async def node(state: State, runtime: Runtime[Any]) -> Update:
        fresh: Update = {}
        if name == "plan":
            fresh = dict(
                Work(run_id=LOCAL_RUN if host.has_folder else _run_id(state, host, runtime))
            )
            state = state.but(**fresh)

        def report(detail: str) -> None:
            ledger, usage = state.ledger, team.meter.usage
            progress = Progress(
                step=name,
                detail=detail,
                sources=len(ledger.sources),
                findings=len(ledger.findings),
                usage=usage,
            )
            runtime.stream_writer(progress.model_dump(mode="json"))

        journal = Journal(report)
        team = await Team.assemble(
            host,
            state,
            RunStore.of(runtime, state.run_id, None if host.has_folder else caller()),
            journal,
        )
        journal.progress()
        update = await step(state, team)
        notices = dict.fromkeys((*state.notices, *journal.notices))
        return dict(
            to_jsonable_python(
                {**fresh, **update, "notices": list(notices), "path": (*state.path, name)}
            )
        )

    node.__doc__ = step.__doc__
    return node


def _run_id(state: State, host: Host, runtime: Runtime[Any]) -> str:
    """The same when a server runs a crashed job again, so that its finished calls are found."""
    info = runtime.execution_info
    assert info
    request = state.model_dump(mode="json", include=set(Request.model_fields))
    return fingerprint(
        info.thread_id or info.task_id, request | {"model": host.model_for(state.model)}
    )[:32]


def caller() -> str | None:
    """Who the server says is calling."""
    user = get_config().get("configurable", {}).get("langgraph_auth_user")
    identity = user.get("identity") if isinstance(user, dict) else getattr(user, "identity", None)
    return str(identity) if identity else None


def ask(prompt: str, understand: Callable[[str], T]) -> T:
    """Pause until the user gives an answer that can be understood."""
    problem = ""
    while True:
        answer = interrupt(problem + prompt)
        typed = "" if answer is True else str(answer).strip()
        try:
            return understand("" if typed.lower() == "ok" else typed)
        except BadInput as error:
            problem = f"{error}\n"
