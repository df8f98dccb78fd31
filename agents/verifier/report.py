"""The verification report."""

from agents.verifier.decision import WEIGHTS
from tools.records.verification import Verification
from tools.render.escaping import markdown, markdown_table

_NEXT = {
    "VALID": "The draft may be published.",
    "NEEDS_REVISION": "Revise the draft, and verify it again.",
    "INVALID": "Find the evidence that is missing or misread, then draft again.",
}


def verdict_counts(verification: Verification) -> str:
    counts = ", ".join(f"{count} {verdict}" for verdict, count in verification.counts.items())
    return f"{len(verification.claims)} claims: {counts}."


def render(verification: Verification, advice: str = "") -> str:
    v, counts = verification, verification.counts
    weight = sum(WEIGHTS[name] for name, score in v.components.items() if score is not None)
    scores = [
        (
            (name.replace("_", " ").title(), "not scored", "", "")
            if score is None
            else (
                name.replace("_", " ").title(),
                f"{score:g}",
                f"{WEIGHTS[name] / weight:.0%}",
                f"{score * WEIGHTS[name] / weight:.1f}",
            )
        )
        for name, score in v.components.items()
    ]
    used = v.utilisation
    parts = [
        "# Verification report",
        f"**{verdict_counts(v)}**",
        markdown(advice),
        "## Aggregated scores",
        markdown_table(
            ("Component", "Score", "Weight", "Weighted"),
            [*scores, ("Overall score", "", "100%", f"{v.score:g}")],
        ),
        "## Citation validation",
        _list(
            f"Citations: {v.citations.valid} valid / {v.citations.total} total"
            f" ({v.citations.valid / max(v.citations.total, 1):.0%})",
            _named(
                "Broken URLs",
                [r.url or r.doi or r.id for r in v.references if r.status == "broken"],
            ),
            _named(
                "References that could not be tried",
                [r.id for r in v.references if r.status == "unchecked"],
            ),
            _named("Markers with no reference", v.citations.unresolved),
            _named("Sections missing citations", v.citations.uncited_sections),
        ),
        "## Completeness check",
        _list(
            "Topic alignment: "
            + (
                "no question was given"
                if v.completeness.score is None
                else f"{v.completeness.score:.0f}%"
            ),
            _named("Missing key topics", v.completeness.missing_topics),
            f"Word count: {v.completeness.words}",
        ),
        "## Fact-check results",
        _list(
            f"Claims checked: {len(v.claims) - counts['unchecked']}, by rules"
            + (f" and {v.judge}" if v.judge else " alone"),
            f"Verified: {counts['supported']} | Unverified: {counts['unsupported']} | "
            f"Contradicted: {counts['contradicted']} | Unchecked: {counts['unchecked']}",
            _named(
                "Critical contradictions", [c.text for c in v.claims if c.verdict == "contradicted"]
            ),
        ),
        "### Deep investigation notes",
        markdown_table(
            ("Claim", "Looked in", "Outcome", "Source", "Nearest passage"),
            [(t.claim, t.where, t.outcome, t.source, t.quote) for t in v.trail],
        ),
        "## Content quality",
        _list(
            f"Structure score: {v.quality.structure:.0f}%",
            f"Content depth score: {v.quality.depth:.0f}%",
            f"Table quality: {v.quality.tables:.0f}%",
            _named("Missing sections", v.quality.missing_sections),
            _named("Short sections", v.quality.short_sections),
        ),
        "## Source utilization",
        _list(
            f"Sources gathered: {used.gathered} | Cited: {used.gathered - len(used.unused)}",
            f"Coverage: {used.score:.0f}%",
            f"Unused sources: {len(used.unused)}",
        ),
        "## All issues",
    ]
    for severity, urge in (("critical", "must"), ("major", "should"), ("minor", "nice to")):
        texts = [markdown(issue.text) for issue in v.issues if issue.severity == severity]
        parts += [
            f"**{severity.upper()}** ({urge} fix):",
            "\n".join(f"{n}. {t}" for n, t in enumerate(texts, 1)) or "None.",
        ]
    parts += [
        "## Final verification decision",
        f"**STATUS**: {v.status}",
        f"**Reasoning**: {v.reasoning}",
        "## Recommendations",
        _list(_NEXT[v.status], *dict.fromkeys(issue.remedy for issue in v.issues)),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def _list(*items: str) -> str:
    return "\n".join(f"- {markdown(item)}" for item in items)


def _named(label: str, names: list[str] | tuple[str, ...]) -> str:
    return f"{label}: {'; '.join(names) or 'none'}"
