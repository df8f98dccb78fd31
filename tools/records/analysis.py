"""What the evidence amounts to so far, and the record of the loop that deepens it."""

from typing import Literal

from tools.records.base import Record

Level = Literal["high", "medium", "low"]


class Coverage(Record):
    question_id: str
    completeness: float
    confidence: Level
    findings: dict[str, int]
    """How many approved findings each contributing source has."""
    independent: int


class Pattern(Record):
    """A finding seen in two or more independent sources."""

    id: str
    question_id: str
    statement: str
    fact_ids: tuple[str, ...]
    independent: int
    confidence: Level


class Gap(Record):
    id: str
    question_id: str
    kind: Literal["unanswered", "thin", "disagreement"]
    priority: Level
    description: str
    sides: tuple[tuple[str, ...], ...] = ()
    """For a disagreement, the facts on each side."""


class Analysis(Record):
    coverage: tuple[Coverage, ...] = ()
    patterns: tuple[Pattern, ...] = ()
    gaps: tuple[Gap, ...] = ()
    compared: bool = True
    """False if nothing could tell whether sources disagree."""

    @property
    def completeness(self) -> dict[str, float]:
        return {each.question_id: each.completeness for each in self.coverage}

    @property
    def mean_completeness(self) -> float:
        return sum(self.completeness.values()) / max(len(self.coverage), 1)


class Iteration(Record):
    number: int
    questions: int
    facts: int
    """Findings approved in this iteration."""
    gaps_filled: int
    completeness: dict[str, float]
    open_gaps: tuple[str, ...]
    decision: Literal["DEEPEN", "PROCEED"]
    reason: str
    ends_loop: bool = False
    """Not even the verifier may ask for another iteration."""
