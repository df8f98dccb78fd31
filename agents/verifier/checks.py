"""The checks of phases 1 and 3, which are pure, and the check of each claim."""

from statistics import fmean

from agents.verifier.manuscript import Chapter, Manuscript, count_words
from tools.claims.checker import ClaimChecker
from tools.papers.questions import subject_terms
from tools.ranking.lexical import language_of, stem, terms, words
from tools.records.claim import Ruling
from tools.records.draft import DraftKind, SectionRole
from tools.records.verification import CheckedClaim, Citations, Completeness, Quality, Utilisation

REQUIRED: dict[DraftKind, dict[SectionRole, str]] = {
    "review": {
        "summary": "Executive Summary",
        "introduction": "Introduction",
        "theme": "Themes",
        "comparison": "Comparative Analysis",
        "gaps": "Gaps and Future Directions",
        "conclusion": "Conclusion",
        "references": "References",
    },
    "digest": {
        "summary": "Overview",
        "theme": "Themes",
        "comparison": "Study table",
        "coverage": "Coverage",
        "references": "References",
    },
    "trend": {
        "summary": "Executive Summary",
        "dimension": "Dimensions",
        "theme": "Investment themes",
        "references": "References",
    },
}
REQUIRED["trend digest"] = REQUIRED["trend"]
QUALITY_WEIGHTS = {"structure": 0.3, "depth": 0.4, "tables": 0.3}
DISTRIBUTION_WEIGHT = 0.2
FULL_SECTION_WORDS = 40
FULL_TABLE = 0.6


def validate_citations(manuscript: Manuscript) -> Citations:
    """Whether citations resolve, and whether each section that makes claims has some."""
    status = {reference.id: reference.status for reference in manuscript.references}
    cited = [each for statement in manuscript.statements for each in statement.citations]
    total = len(cited) + sum(marker not in cited for marker in manuscript.unresolved)
    valid = sum(status.get(each) in ("ok", "unchecked") for each in cited)
    claiming = [chapter for chapter in manuscript.chapters if chapter.claims]
    bare = tuple(chapter.title for chapter in claiming if not chapter.cited_claims)
    spread = 1 - len(bare) / len(claiming) if claiming else 0
    score = (1 - DISTRIBUTION_WEIGHT) * valid / total + DISTRIBUTION_WEIGHT * spread if total else 0
    return Citations(
        score=100 * score,
        valid=valid,
        total=total,
        unresolved=manuscript.unresolved,
        uncited_sections=bare,
    )


def verify_draft_completeness(manuscript: Manuscript) -> Completeness:
    """The share of the question's subject words, and of the planned questions, that the text
    has.
    """
    shares: list[float] = []
    missing = [question for question, answered in manuscript.planned if not answered]
    if manuscript.planned:
        shares.append(1 - len(missing) / len(manuscript.planned))
    question = manuscript.question or ""
    languages = {language_of(question), language_of(manuscript.text)} - {""}
    if (wanted := subject_terms(question)) and not (manuscript.planned and len(languages) > 1):
        absent = set(wanted) - set(terms(manuscript.text))
        shares.append(1 - len(absent) / len(wanted))
        missing += dict.fromkeys(word for word in words(question) if stem(word) in absent)
    score = 100 * fmean(shares) if shares else None
    return Completeness(
        score=score, missing_topics=tuple(missing), words=count_words(manuscript.text)
    )


async def fact_check_claims(manuscript: Manuscript, checker: ClaimChecker) -> list[CheckedClaim]:
    """Check every claim against the passages that it cites."""
    readable = [
        each.claim for each in manuscript.statements if each.claim.passages or not each.unavailable
    ]
    rulings = dict(zip(readable, await checker.check(readable), strict=True))
    checked = []
    for statement in manuscript.statements:
        claim = statement.claim
        ruling = rulings.get(claim)
        # What one source lacks may stand in another that could not be read.
        if not ruling or (statement.unavailable and ruling.verdict == "unsupported"):
            ruling = Ruling(verdict="unchecked", reason=statement.unavailable)
        deciding = claim.passages[ruling.passage or 0] if claim.passages else None
        checked.append(
            CheckedClaim(
                text=claim.text,
                section=statement.section,
                citations=statement.citations,
                verdict=ruling.verdict,
                reason=ruling.reason,
                quote=deciding.text if deciding else "",
                source_id=deciding.source_id if deciding else "",
            )
        )
    return checked


def assess_content_quality(manuscript: Manuscript) -> Quality:
    """The required sections, the depth of the sections, and the tables."""
    required = REQUIRED[manuscript.kind] if manuscript.kind else {}
    present = {
        chapter.role for chapter in manuscript.chapters if _has_content(chapter, manuscript.kind)
    }
    missing = tuple(name for role, name in required.items() if role not in present)
    prose = [
        c
        for c in manuscript.chapters
        if c.claims and c.role not in ("coverage", "element") and not c.tables
    ]
    tables = [filled for chapter in manuscript.chapters for filled in chapter.tables]
    parts = {
        "structure": 1 - len(missing) / len(required) if required else 1,
        "depth": fmean(min(1, c.words / FULL_SECTION_WORDS) for c in prose) if prose else 0,
        # Another tool's report is not faulted for having no table, unless its kind needs one.
        "tables": 0.5 + 0.5 * min(1, max(tables) / FULL_TABLE) if tables else float(not required),
    }
    return Quality(
        score=100 * sum(QUALITY_WEIGHTS[name] * value for name, value in parts.items()),
        **{name: 100 * value for name, value in parts.items()},
        required=len(required),
        missing_sections=missing,
        short_sections=tuple(c.title for c in prose if c.words < FULL_SECTION_WORDS),
    )


def cross_reference_sources(manuscript: Manuscript) -> Utilisation:
    """The share of the gathered sources that the text cites."""
    unused = tuple(reference.id for reference in manuscript.references if not reference.cited)
    gathered = len(manuscript.references)
    return Utilisation(
        score=100 * (1 - len(unused) / gathered) if gathered else 0,
        gathered=gathered,
        unused=unused,
    )


def _has_content(chapter: Chapter, kind: DraftKind | None) -> bool:
    if chapter.role == "comparison":
        return bool(chapter.tables)
    needs_claims = chapter.role in ("summary", "conclusion") and kind not in (
        "digest",
        "trend digest",
    )
    return bool(chapter.claims if needs_claims else chapter.words) or chapter.role == "references"
