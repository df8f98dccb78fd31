"""Everything that a report's files are rendered from. A run's folder keeps it."""

from typing import Literal

from tools.records.analysis import Iteration
from tools.records.base import Record
from tools.records.draft import Draft, Sentence
from tools.records.evidence import Ledger
from tools.records.literature import Flow
from tools.records.plan import Question
from tools.records.verification import Status


class Report(Record):
    format: Literal[1] = 1
    question: str
    model: str
    draft: Draft
    ledger: Ledger
    status: Status
    score: float
    scores: tuple[float, ...]
    """The verifier's score for each draft in turn."""
    revisions: int
    iterations: tuple[Iteration, ...]
    derived: tuple[Question, ...]
    flow: Flow
    removed: tuple[Sentence, ...] = ()
    open_issues: tuple[str, ...] = ()
    notices: tuple[str, ...] = ()
    style: str = "numbered"
    """A built-in style's name, or the XML of the user's own."""

    @property
    def low_confidence(self) -> bool:
        return self.status != "VALID"
