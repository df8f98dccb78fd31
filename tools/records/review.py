"""The reviewer's verdict on a whole report."""

from typing import Literal

from tools.records.base import Record


class ReviewIssue(Record):
    key: str
    """The same for the same fault in every iteration."""
    type: str
    details: str
    where: str
    remedy: str
    dimension: str | None = None
    """None for an issue across themes."""
    critical: bool = False
    sections: tuple[str, ...] = ()
    """The sections whose rewriting could mend it."""

    def __str__(self) -> str:
        return self.details if self.where in self.details else f"{self.details} ({self.where})"


class Review(Record):
    iteration: int
    verdict: Literal["accept", "revise"]
    final: bool
    score: float
    dimension_scores: dict[str, float | None]
    issues: tuple[ReviewIssue, ...]
    oscillating: tuple[str, ...] = ()
    language: str
    themes: tuple[str, ...]
    notes: tuple[str, ...] = ()
