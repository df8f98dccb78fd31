"""A dimension's score, with the issues that explain it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from statistics import fmean

from agents.reviewer.cross_theme import issue
from agents.reviewer.dossier import Chapter
from tools.records.review import ReviewIssue


@dataclass
class Scored:
    name: str
    score: float = 0
    issues: list[ReviewIssue] = field(default_factory=list)

    def fault(
        self,
        kind: str,
        subject: str,
        details: str,
        where: str,
        remedy: str,
        sections: Sequence[str] = (),
        critical: bool = False,
    ) -> None:
        self.issues.append(
            issue(
                kind,
                subject,
                details,
                where,
                remedy,
                dimension=self.name,
                sections=tuple(sections),
                critical=critical,
            )
        )

    def share(
        self,
        themes: Sequence[Chapter],
        failing: Sequence[Chapter],
        kind: str,
        details: str,
        remedy: str,
        *elements: str,
    ) -> float:
        """One issue for all the themes that fail a test, and the share that pass it."""
        if failing:
            names = ", ".join(f"“{theme.name}”" for theme in failing)
            self.fault(
                kind,
                failing[0].name,
                f"{details}: {names}",
                "; ".join(t.where for t in failing),
                remedy,
                [s for t in failing for s in t.section(*elements)],
            )
        return 1 - len(failing) / len(themes) if themes else 0


def mean(values: Iterable[float]) -> float:
    return fmean(list(values) or [0])
