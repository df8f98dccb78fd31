"""A review as its verdict file, its compact reply, and its requests to the drafter."""

from pathlib import Path
from typing import Any

from pydantic import BaseModel

from agents.reviewer import MOST_ISSUES_PER_DIMENSION, WEIGHTS
from agents.reviewer.project import load
from tools.records.base import FORMAT
from tools.records.draft import Draft, Feedback
from tools.records.review import Review, ReviewIssue

MOST_PRIORITIES = 5


class _Earlier(BaseModel):
    issue_keys: list[str] = []


def file_name(iteration: int) -> str:
    return f".metadata/review-verdicts/v{iteration}.json"


def earlier_keys(folder: Path, iteration: int) -> list[str]:
    path = folder / file_name(iteration - 1)
    return list(load(path, _Earlier).issue_keys) if iteration > 1 and path.is_file() else []


def request_for(issue: ReviewIssue, review: Review) -> str:
    again = (
        " This came back after a revision: find a third formulation, and do not return to the"
        " first."
    )
    return f"{issue.remedy} {issue.details}.{again * (issue.key in review.oscillating)}"


def priorities(review: Review) -> list[str]:
    return [
        f"{request_for(issue, review)} Where: {issue.where}"
        for issue in review.issues[:MOST_PRIORITIES]
    ]


def verdict_file(review: Review) -> dict[str, Any]:
    def entry(issue: ReviewIssue) -> dict[str, object]:
        return issue.model_dump(include={"key", "type", "details", "where"})

    by_dimension = {
        name: [str(issue) for issue in review.issues if issue.dimension == name] for name in WEIGHTS
    }
    return {
        "format": FORMAT,
        "iteration": review.iteration,
        "verdict": review.verdict,
        "final": review.final,
        "composite_score": review.score,
        "dimension_scores": review.dimension_scores,
        "cross_theme_issues": [entry(issue) for issue in review.issues if not issue.dimension],
        "dimension_issues": {
            name: texts[:MOST_ISSUES_PER_DIMENSION] for name, texts in by_dimension.items() if texts
        },
        "critical_issues": [entry(issue) for issue in review.issues if issue.critical],
        "oscillating": [entry(issue) for issue in review.issues if issue.key in review.oscillating],
        "revision_priorities": priorities(review),
        "issue_keys": [issue.key for issue in review.issues],
        "themes": review.themes,
        "language": review.language,
        "notes": review.notes,
    }


def compact_reply(review: Review) -> dict[str, object]:
    return {
        "ok": True,
        "verdict": review.verdict,
        "score": review.score,
        "issues": len(review.issues),
        "critical": sum(issue.critical for issue in review.issues),
        "revision_priorities": len(priorities(review)),
    }


def feedback_on(review: Review, draft: Draft) -> list[Feedback]:
    """Only what rewriting can mend. A digest has no prose to rewrite."""
    if review.verdict == "accept" or draft.is_digest:
        return []
    sections = {section.id for section in draft.sections}
    return [
        Feedback(section_id=each, request=request_for(issue, review))
        for issue in review.issues
        for each in issue.sections
        if each in sections
    ]
