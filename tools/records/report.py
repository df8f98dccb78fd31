"""Everything that a report's files are rendered from. A run's folder keeps it."""

from typing import Literal

from tools.records.base import Record
from tools.records.draft import Draft, Sentence
from tools.records.evidence import Ledger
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
    removed: tuple[Sentence, ...] = ()
    open_issues: tuple[str, ...] = ()
    notices: tuple[str, ...] = ()
    style: str = "numbered"

    @property
    def low_confidence(self) -> bool:
        return self.status != "VALID"
