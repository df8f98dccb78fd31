"""The graph's state. Nodes read it as these models, and write plain JSON to it."""

from typing import Literal

from pydantic import Field

from tools.records.analysis import Analysis, Iteration
from tools.records.base import Record
from tools.records.draft import Draft, Feedback
from tools.records.evidence import Ledger
from tools.records.outlook import Outlook
from tools.records.plan import Plan
from tools.records.request import Request
from tools.records.review import Review
from tools.records.summary import Summary
from tools.records.trigger import Baseline, Evaluation
from tools.records.verification import Status

NO_PLAN = Plan(question="", title="", language="en", themes=(), questions=(), concepts=())


class Checked(Record):
    """A draft with its verdicts. The full findings are in the store, under `key`."""

    draft: Draft
    status: Status
    score: float
    failed: int
    key: str

    def beats(self, other: "Checked") -> bool:
        """Of two valid drafts the later is better, since it answers the reviewer."""
        order = ("INVALID", "NEEDS_REVISION", "VALID")
        ours, theirs = ((order.index(each.status), each.score) for each in (self, other))
        return self.status == "VALID" or ours >= theirs


class Result(Record):
    report: str = Field("", description="The report, as Markdown.")
    run: Summary | None = Field(None, description="The content of run.json.")
    files: list[str] = Field([], description="The run's files, as keys in the store.")
    namespace: list[str] = Field([], description="The store's namespace for those files.")


class Work(Result):
    """All that a run builds up. The first node resets it, so a thread can take a new question."""

    format: Literal[1] = 1
    run_id: str = ""
    started: str = ""
    plan: Plan = NO_PLAN
    literature: str = ""
    """Its key in the store."""
    ledger: Ledger = Ledger()
    analysis: Analysis = Analysis()
    outlook: Outlook = Outlook()
    evaluations: tuple[Evaluation, ...] = ()
    baseline: Baseline | None = None
    """Set while a deep review is under way."""
    iteration: int = 1
    iterations: tuple[Iteration, ...] = ()
    """The closed ones."""
    draft: Draft | None = None
    latest: Checked | None = None
    best: Checked | None = None
    scores: tuple[float, ...] = ()
    feedback: tuple[Feedback, ...] = ()
    revisions: int = 0
    stalled: bool = False
    """Further revision is pointless or cannot be paid for."""
    reviews: tuple[Review, ...] = ()
    notices: tuple[str, ...] = ()
    path: tuple[str, ...] = ()


class State(Work, Request):
    pass
