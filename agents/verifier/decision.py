"""The weights, the issues and the status."""

from collections.abc import Iterator, Sequence

from agents.verifier.manuscript import Manuscript
from tools.papers.figure_origin import has_figure
from tools.records.verification import (
    CheckedClaim,
    Citations,
    Completeness,
    Issue,
    Quality,
    Status,
    Utilisation,
)

WEIGHTS = {
    "citation_validation": 0.15,
    "completeness": 0.10,
    "fact_accuracy": 0.35,
    "content_quality": 0.25,
    "source_utilization": 0.15,
}
VALID_SCORE = 85
INVALID_BELOW = 60
MOST_CRITICAL = 2
MOST_CONTRADICTED = 1
LEAST_ALIGNMENT = 40


def overall(components: dict[str, float | None]) -> float:
    """A component that could not be scored gives its weight to the others."""
    scored = {name: score for name, score in components.items() if score is not None}
    return round(
        sum(WEIGHTS[n] * s for n, s in scored.items()) / sum(WEIGHTS[n] for n in scored), 1
    )


def decide(
    score: float, critical: int, claims: Sequence[CheckedClaim], quality: Quality
) -> tuple[Status, str]:
    contradicted = sum(claim.verdict == "contradicted" for claim in claims)
    failed = sum(claim.verdict in ("unsupported", "contradicted") for claim in claims)
    unchecked = sum(claim.verdict == "unchecked" for claim in claims)
    uncited = sum(not claim.citations and has_figure(claim.text) for claim in claims)
    missing = len(quality.missing_sections)
    invalid = {
        f"the score is under {INVALID_BELOW}": score < INVALID_BELOW,
        f"there are {critical} critical issues": critical > MOST_CRITICAL,
        f"{contradicted} claims are contradicted": contradicted > MOST_CONTRADICTED,
        "most required sections are missing": missing * 2 > quality.required,
    }
    short_of_valid = {
        f"the score is under {VALID_SCORE}": score < VALID_SCORE,
        f"critical issues remain ({critical})": critical > 0,
        f"claims failed their check ({failed})": failed > 0,
        f"claims with figures cite nothing ({uncited})": uncited > 0,
        f"required sections are missing ({missing})": missing > 0,
    }
    tests: dict[Status, dict[str, bool]] = {"INVALID": invalid, "NEEDS_REVISION": short_of_valid}
    aside = f" Unchecked claims ({unchecked}) earn nothing." if unchecked else ""
    for status, conditions in tests.items():
        if reasons := [reason for reason, holds in conditions.items() if holds]:
            return status, f"Score {score:g}: {', and '.join(reasons)}.{aside}"
    return (
        "VALID",
        f"Score {score:g}, with no critical issue, failed claim or missing section.{aside}",
    )


def find_issues(
    manuscript: Manuscript,
    citations: Citations,
    completeness: Completeness,
    claims: Sequence[CheckedClaim],
    quality: Quality,
    utilisation: Utilisation,
) -> Iterator[Issue]:
    """All issues, the critical ones first."""

    def about(claim: CheckedClaim) -> str:
        return f"{claim.verdict.capitalize()} in “{claim.section}”: “{claim.text}” ({claim.reason})"

    def critical(text: str, remedy: str) -> Issue:
        return Issue(severity="critical", text=text, remedy=remedy)

    def major(text: str, remedy: str) -> Issue:
        return Issue(severity="major", text=text, remedy=remedy)

    def minor(label: str, names: Sequence[str], remedy: str) -> list[Issue]:
        return (
            [Issue(severity="minor", text=f"{label}: {'; '.join(names)}", remedy=remedy)]
            if names
            else []
        )

    for claim in claims:
        if claim.verdict == "contradicted":
            yield critical(
                about(claim), "Correct each contradicted sentence from its quote, or remove it."
            )
    for marker in citations.unresolved:
        yield critical(
            f"The citation {marker} has no reference",
            "Add the missing references, or remove their markers.",
        )
    for each in manuscript.references:
        if each.status in ("retracted", "broken", "wrong DOI"):
            report = critical if each.cited else major
            yield report(
                f"Reference {each.id} is {each.status}: {each.detail or each.title}",
                f"Replace or correct each reference that is {each.status}.",
            )
    if not citations.total:
        yield critical("No sentence has a citation", "Cite a source for each factual sentence.")
    if completeness.score is not None and completeness.score < LEAST_ALIGNMENT:
        yield critical(
            f"Topic alignment is {completeness.score:.0f}%", "Find evidence on the missing topics."
        )
    for claim in claims:
        if claim.verdict == "unsupported":
            yield major(
                about(claim),
                "Narrow each unsupported sentence to what its source says, or cite one that"
                " says it.",
            )
    for claim in claims:
        if not claim.citations and has_figure(claim.text):
            yield major(
                f"A figure with no citation in “{claim.section}”: “{claim.text}”",
                "Cite a source for each figure, or remove it.",
            )
    for name in quality.missing_sections:
        yield major(f"The section “{name}” is missing", "Write the missing sections.")
    if unchecked := sum(claim.verdict == "unchecked" for claim in claims):
        yield major(
            f"{unchecked} of {len(claims)} claims could not be checked",
            "Check the unchecked claims against their sources.",
        )
    yield from minor(
        "Topics not covered",
        completeness.missing_topics,
        "Cover the missing topics, or say that no evidence was found.",
    )
    yield from minor(
        "Sections with no citation", citations.uncited_sections, "Cite the claims in every section."
    )
    yield from minor(
        "Short sections",
        quality.short_sections,
        "Extend the short sections where the evidence allows.",
    )
    yield from minor(
        "Sources never cited", utilisation.unused, "Cite the unused sources, or drop them."
    )
