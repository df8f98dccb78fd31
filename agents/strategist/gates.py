"""When a search is saturated, and whether what it found is good enough. Pure."""

from collections.abc import Sequence

from agents.strategist.admission import ACCEPTABLE_QUALITY, language, profile_admits_type, quality
from agents.strategist.brief import Brief
from agents.strategist.coverage import research_gaps, sources_on
from tools.records.literature import Gate, Literature, Screened
from tools.records.plan import Plan, Theme

CONDITIONS_TO_STOP = 3
SOURCES_PER_THEME = 3
LEAST_GROWTH = 0.10
MOST_SEMANTIC_OVERLAP = 0.80
PEER_REVIEWED_SHARE = 0.70
CONFERENCE_ALLOWANCE = 0.8
LEAST_GAPS = 2
RECENT_YEARS = 3
# For each setting, the least shares of Chinese sources and of sources in other languages.
LANGUAGE_MIX = {"bilingual": (0.3, 0.3), "zh": (0.5, 0.2)}


def weak_themes(literature: Literature, plan: Plan, least: int = SOURCES_PER_THEME) -> list[Theme]:
    return [
        theme for theme in plan.themes if len(sources_on(literature.included, theme.id)) < least
    ]


def saturation(
    literature: Literature, plan: Plan, brief: Brief, before: int, loop_closed: bool, overlap: float
) -> dict[str, bool]:
    """`before` is the number included before this round, and `overlap` that of its semantic
    search.
    """
    included = literature.included
    years = [each.work.year for each in included if each.work.year]
    foundational = any(
        {"seminal work", "must include"} & set(each.tags) or (each.work.cited_by or 0) > 100
        for each in included
    )
    return {
        "source count meets the target": len(included) >= brief.minimum,
        "the last round added little": (
            0 <= len(included) - before < LEAST_GROWTH * before
            or (overlap > MOST_SEMANTIC_OVERLAP and len(included) >= brief.minimum)
        ),
        "every theme has three sources": not weak_themes(literature, plan),
        "citation chaining finds nothing new": loop_closed,
        "foundational and recent work are both present": (
            foundational and max(years, default=0) > brief.year - RECENT_YEARS
        ),
    }


def quality_gates(literature: Literature, plan: Plan, brief: Brief) -> list[Gate]:
    included = literature.included
    count, weak = len(included), weak_themes(literature, plan)
    allowance = (
        brief.paper_type == "conference"
        and CONFERENCE_ALLOWANCE * brief.minimum <= count < brief.minimum
    )
    annotated = sum(bool(each.key_findings) for each in included)
    marginal = sum(quality(each, brief).total < ACCEPTABLE_QUALITY for each in included)
    gaps = len(research_gaps(literature, plan, brief))
    documented = bool(literature.searches or literature.case)
    gates = [
        Gate(
            name="Search strategy documented",
            passed=documented,
            detail=f"{len(literature.searches)} searches recorded",
        ),
        Gate(
            name="Source count",
            passed=count >= brief.minimum or allowance,
            detail=f"{count} of at least {brief.minimum}"
            + ", which a conference paper may have" * allowance,
            advice="Limited literature available.",
        ),
        Gate(
            name="Annotations",
            passed=annotated == count,
            detail=f"{annotated} of {count} have key findings",
            advice="The others were not read, or state no finding plainly.",
        ),
        Gate(
            name="Theme coverage",
            passed=not weak,
            detail=(
                f"under {SOURCES_PER_THEME} sources:"
                f" {'; '.join(theme.name for theme in weak) or 'none'}"
            ),
            advice="Consider dividing the themes differently.",
        ),
        Gate(
            name="Research gaps",
            passed=gaps >= LEAST_GAPS,
            detail=f"{gaps} found",
            advice="Too little is known of these sources to name gaps.",
        ),
        _currency(included, brief),
        Gate(
            name="Quality",
            passed=marginal * 5 <= count,
            detail=f"{marginal} of {count} are marginal",
            advice="Their annotations say so.",
        ),
    ]
    if not brief.is_trend:
        known = [each for each in included if each.work.peer_reviewed is not None]
        equivalent = sum(
            bool(
                each.work.peer_reviewed
                or (brief.profile == "cs_ml" and each.work.kind == "preprint")
            )
            for each in known
        )
        gates.append(
            _share(
                "Peer-reviewed ratio",
                equivalent,
                len(known),
                PEER_REVIEWED_SHARE,
                "whose status is known",
            )
        )
    if mix := LANGUAGE_MIX.get(brief.request.source_languages or ""):
        chinese = sum(language(each.work) == "zh" for each in included)
        gates.append(_share("Chinese sources", chinese, count, mix[0], "included"))
        gates.append(_share("International sources", count - chinese, count, mix[1], "included"))
    return gates


def _currency(included: Sequence[Screened], brief: Brief) -> Gate:
    years, least = (3, 0.6) if brief.paper_type == "policy-brief" else (5, 0.5)
    start = (brief.request.until or brief.year) - years

    def exempt(each: Screened) -> bool:
        canonical = each.assessment and profile_admits_type(
            each.work, each.assessment, brief.profile
        )
        return brief.profile == "humanities_interpretive" and bool(canonical)

    recent = [
        each.work.year > start
        for each in included
        if each.work.year and (each.work.year > start or not exempt(each))
    ]
    return _share(
        "Currency", sum(recent), len(recent), least, f"with a year are from the last {years} years"
    )


def _share(name: str, count: int, total: int, least: float, of: str) -> Gate:
    detail = f"{count} of {total} {of}; {least:.0%} needed" if total else "not known for any source"
    return Gate(
        name=name,
        passed=count >= least * total - 1e-9,
        detail=detail,
        advice="Add sources from the databases named above.",
    )
