"""The format of `run.json`."""

from typing import Literal

from tools.records.base import Record
from tools.records.usage import Usage
from tools.records.verification import Status


class ReviewSummary(Record):
    verdict: Literal["accept", "revise"]
    score: float
    final: bool
    open_issues: tuple[str, ...]


class Summary(Record):
    format: Literal[1] = 1
    state: Literal["running", "waiting", "stopped", "no evidence", "searched", "finished"]
    message: str = ""
    """Why it stopped, or what it is waiting to be told."""
    question: str
    kind: str = "review"
    engine: Literal["keyless", "model"]
    model: str
    status: Status | None = None
    score: float | None = None
    low_confidence: bool | None = None
    review: ReviewSummary | None = None
    revisions: int = 0
    iterations: int = 0
    path: tuple[str, ...] = ()
    usage: Usage = Usage()
    main_points: tuple[str, ...] = ()
    sources_cited: int = 0
    share_read: float = 0
    notices: tuple[str, ...] = ()
