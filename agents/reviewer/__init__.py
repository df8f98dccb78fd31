"""The reviewer judges a report as a whole, which no single section's check can."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from agents.reviewer import dimensions
from agents.reviewer.actionability import actionability
from agents.reviewer.cross_theme import cross_theme_issues
from agents.reviewer.dossier import Dossier
from agents.reviewer.readers import Reader
from tools.records.review import Review

WEIGHTS = {
    "completeness": 0.25,
    "evidence_density": 0.20,
    "source_diversity": 0.20,
    "narrative_coherence": 0.20,
    "actionability": 0.15,
}
DEDUCTION, MOST_DEDUCTED = 0.02, 0.10
ACCEPT, ACCEPT_AT_LAST = 0.80, 0.75
MOST_REVIEWS = 2
MOST_ISSUES_PER_DIMENSION = 5


def composite(scores: dict[str, float | None], cross_theme_issues: int) -> float:
    """A dimension that is not scored gives its weight to the others."""
    scored = {name: score for name, score in scores.items() if score is not None}
    weighted = sum(WEIGHTS[name] * score for name, score in scored.items()) / sum(
        map(WEIGHTS.__getitem__, scored)
    )
    return round(max(0, weighted - min(DEDUCTION * cross_theme_issues, MOST_DEDUCTED)), 4)


def verdict(score: float, critical: int, iteration: int) -> Literal["accept", "revise"]:
    return (
        "accept"
        if not critical and score >= (ACCEPT_AT_LAST if iteration >= MOST_REVIEWS else ACCEPT)
        else "revise"
    )


@dataclass
class Reviewer:
    reader: Reader

    async def review(
        self, dossier: Dossier, iteration: int, earlier_keys: Collection[str] = ()
    ) -> Review:
        impression = await self.reader.read(dossier)
        across = list(cross_theme_issues(dossier))
        scored = [
            dimensions.completeness(dossier, impression.synthesises),
            dimensions.evidence_density(dossier),
            dimensions.source_diversity(dossier),
        ]
        if not dossier.is_digest:
            coherence = dimensions.narrative_coherence(
                dossier, dates_agree=not any(each.critical for each in across)
            )
            if impression.coherence is not None:
                coherence.score = min(coherence.score, impression.coherence)
                coherence.issues += impression.issues
            scored += [coherence, actionability(dossier)]
        scores: dict[str, float | None] = dict.fromkeys(WEIGHTS) | {
            each.name: round(each.score, 4) for each in scored
        }
        within = [
            issue
            for each in scored
            for n, issue in enumerate(each.issues)
            if n < MOST_ISSUES_PER_DIMENSION or issue.critical
        ]
        issues = sorted([*across, *within], key=lambda issue: not issue.critical)
        score = composite(scores, len(across))
        decided = verdict(score, sum(issue.critical for issue in issues), iteration)
        return Review(
            iteration=iteration,
            verdict=decided,
            final=decided == "accept" or iteration >= MOST_REVIEWS,
            score=score,
            dimension_scores=scores,
            issues=tuple(issues),
            oscillating=tuple(
                dict.fromkeys(issue.key for issue in issues if issue.key in earlier_keys)
            ),
            language=dossier.language,
            themes=tuple(theme.name for theme in dossier.themes),
            notes=tuple(filter(None, [impression.note])),
        )
