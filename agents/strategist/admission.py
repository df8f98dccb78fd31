"""The screening tree, and the five-item quality score. Both are pure."""

import re
from dataclasses import dataclass

from agents.strategist.brief import Brief
from tools.net.publishers import kind_of_publisher
from tools.ranking.lexical import language_of
from tools.records.literature import Assessment, Screened
from tools.records.work import Work

SEMINAL_CITATIONS = 100
MUST_INCLUDE_CITATIONS = 3
HIGH_QUALITY = 12
ACCEPTABLE_QUALITY = 8
OUTSIDE_WINDOW = "older than the date window"
_PANEL = re.compile(r"expert panel|consensus|polic(y|ies)|guideline|working paper", re.I)


class _Excluded(Exception):
    """Carries the reason out of the tree."""


def decide(
    record: Screened, brief: Brief, since: int | None, admits_preprints: bool = False
) -> Screened:
    """The same rules hold for the user's records and for found ones. The user has the last word."""
    decided = record
    if record.assessment:
        try:
            _universal_gates(record.work, record.assessment, brief, record.cited_by_core)
            tags = [
                *_publication_type(record.work, record.assessment, brief, admits_preprints),
                *_currency(record, record.assessment, brief, since),
                *_language(record.work, record.assessment, brief),
                *_remarks(record, record.assessment),
            ]
            decided = record.but(
                decision="include", reason=record.assessment.reason, tags=tuple(tags)
            )
        except _Excluded as excluded:
            decided = record.but(decision="exclude", reason=str(excluded), tags=())
    if record.by_user:
        return decided.but(decision=record.by_user, reason="the researcher's decision")
    return decided


def _universal_gates(work: Work, assessment: Assessment, brief: Brief, cited_by_core: int) -> None:
    """No profile, and no standing as grey or seminal, lifts these."""
    if work.retracted:
        raise _Excluded("retracted")
    if assessment.predatory:
        raise _Excluded(f"predatory or fabricated: {assessment.reason}")
    is_foundation = assessment.relevance == "background" and cited_by_core >= MUST_INCLUDE_CITATIONS
    if assessment.relevance in ("none", "background") and not is_foundation:
        raise _Excluded(f"not relevant: {assessment.reason}")
    if assessment.rigour == "fatally flawed" or (
        assessment.rigour == "flawed" and not assessment.opposing
    ):
        raise _Excluded(f"method {assessment.rigour}: {assessment.reason}")
    if not assessment.meets_criteria:
        raise _Excluded(f"outside your criteria: {assessment.reason}")
    for term in brief.request.exclude_terms:
        if re.search(rf"(?<![a-z]){re.escape(term)}(?![a-z])", work.summary, re.I):
            raise _Excluded(f"has the excluded term “{term}”")


def profile_admits_type(work: Work, assessment: Assessment, profile: str) -> bool:
    return {
        "cs_ml": work.kind in ("preprint", "conference"),
        "humanities_interpretive": assessment.primary or work.kind in ("book", "chapter"),
        "general_social_science": (
            work.kind == "report"
            or (work.kind != "news" and bool(_PANEL.search(f"{work.title} {work.types}")))
        ),
    }.get(profile, False)


def _publication_type(
    work: Work, assessment: Assessment, brief: Brief, admits_preprints: bool
) -> list[str]:
    if brief.is_trend:
        return [f"{kind_of_publisher(work.link)} source" if work.link else "source type unknown"]
    if work.peer_reviewed is None:
        return ["peer review unknown"]
    if work.peer_reviewed:
        return []
    tolerant = brief.paper_type in ("case-study", "policy-brief")
    if work.kind in ("report", "thesis") and (assessment.relevance == "core" or tolerant):
        return ["grey literature"]
    if profile_admits_type(work, assessment, brief.profile) or (
        admits_preprints and work.kind == "preprint"
    ):
        return [work.kind if work.kind != "unknown" else "primary source"]
    raise _Excluded(
        "not peer reviewed"
        f" ({work.types[0].lower() if work.kind == 'article' and work.types else work.kind})"
    )


def _currency(
    record: Screened, assessment: Assessment, brief: Brief, since: int | None
) -> list[str]:
    work, request = record.work, brief.request
    if work.year is None:
        return ["year unknown"]
    if not (request.since or 0) <= work.year <= (request.until or 9999):
        raise _Excluded(f"outside the years that you set ({work.year})")
    if (
        since is None
        or work.year >= since
        or (work.kind == "report" and assessment.relevance == "core")
    ):
        return []
    if (work.cited_by or 0) > SEMINAL_CITATIONS or record.cited_by_core >= MUST_INCLUDE_CITATIONS:
        return ["seminal work"]
    if brief.profile == "humanities_interpretive" and profile_admits_type(
        work, assessment, brief.profile
    ):
        return ["canonical source"]
    raise _Excluded(f"{OUTSIDE_WINDOW} ({work.year}, before {since})")


def language(work: Work) -> str:
    return work.language or language_of(work.summary)


def _language(work: Work, assessment: Assessment, brief: Brief) -> list[str]:
    """Outside the brief's languages, only a key source is kept."""
    spoken, wanted = language(work), brief.request.source_languages
    if not wanted or spoken in ("", "en") or (spoken == "zh" and wanted != "en"):
        return []
    local_data = re.search("Taiwan|台灣|臺灣|台湾", work.summary)
    if local_data if spoken == "zh" else assessment.relevance == "core":
        return [f"key source in another language ({spoken})"]
    raise _Excluded(f"not in the brief's languages ({spoken})")


def _remarks(record: Screened, assessment: Assessment) -> list[str]:
    remarks = {
        "method not assessed": assessment.rigour == "unknown",
        "opposing viewpoint": assessment.opposing,
        "must include": record.cited_by_core >= MUST_INCLUDE_CITATIONS,
        "possibly outdated": record.outdated,
        "thesis: assess its quality yourself": record.work.kind == "thesis",
    }
    return [remark for remark, holds in remarks.items() if holds]


@dataclass(frozen=True)
class Quality:
    items: dict[str, int | None]
    """From 1 to 3, or None where it is unknown."""

    @property
    def total(self) -> int:
        """An unknown item counts as the middle value."""
        return sum(2 if points is None else points for points in self.items.values())

    @property
    def grade(self) -> str:
        return (
            "High"
            if self.total >= HIGH_QUALITY
            else "Medium"
            if self.total >= ACCEPTABLE_QUALITY
            else "Low"
        )


def quality(record: Screened, brief: Brief) -> Quality:
    work, assessment = record.work, record.assessment or Assessment(relevance="partial", reason="")
    venue = 3 if work.core_venue else 2 if work.kind == "conference" else None
    if venue is None and (work.core_venue is False or work.peer_reviewed is False):
        venue = 2 if profile_admits_type(work, assessment, brief.profile) else 1
    percentile = work.citation_percentile
    theory = 3 if brief.paper_type == "theoretical" else 1
    evidence = {"": None, "review": 2, "theoretical": theory}.get(assessment.method, 3)
    return Quality(
        {
            "venue": venue,
            "rigour": {"sound": 3, "minor flaws": 2, "unknown": None}.get(assessment.rigour, 1),
            "relevance": {"core": 3, "partial": 2}.get(assessment.relevance, 1),
            "citations": (
                None
                if percentile is None
                else 3
                if percentile >= 0.75
                else 2
                if percentile >= 0.4
                else 1
            ),
            "evidence": evidence,
        }
    )
