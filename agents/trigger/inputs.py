"""What the evaluator measures, whether it comes from a run or from files."""

from tools.records.analysis import Analysis
from tools.records.base import Record
from tools.records.evidence import Ledger
from tools.records.plan import Plan

DEFAULT_PAGES = 20
_CHARACTERS_PER_PAGE = 3500
_WORTH_REREADING = 300


class Requirement(Record):
    id: str
    node: str
    """Its name in the dependency graph."""
    foundational: bool
    completeness: float
    confidence: str
    papers: tuple[str, ...]
    """The contributions. A paper that a report lists twice makes two."""
    claims: int


class Paper(Record):
    pages: float = DEFAULT_PAGES
    claims: int = 0
    approved: int = 0
    has_unread_text: bool = True


class Inputs(Record):
    requirements: tuple[Requirement, ...]
    papers: dict[str, Paper]
    dependants: dict[str, list[str]] | None = None
    """Who depends directly on each node. None if no dependencies are declared."""
    warnings: tuple[str, ...] = ()


def from_run(plan: Plan, ledger: Ledger, analysis: Analysis) -> Inputs:
    foundations = {theme.id for theme in plan.themes if theme.foundational}
    dependants: dict[str, list[str]] = {}
    for question in plan.questions:
        for other in question.depends_on:
            dependants.setdefault(other, []).append(question.id)
    papers = {}
    for source in ledger.sources:
        if read := ledger.read.get(source.id):
            own = [
                fact for fact in ledger.facts if fact.source_id == source.id and fact.question_id
            ]
            papers[source.id] = Paper(
                pages=source.page_count or max(1, source.characters / _CHARACTERS_PER_PAGE),
                claims=len(own),
                approved=sum(fact.status == "approved" for fact in own),
                has_unread_text=read.available - read.characters >= _WORTH_REREADING,
            )
    requirements = (
        Requirement(
            id=each.question_id,
            node=each.question_id,
            foundational=plan.asked(each.question_id).theme_id in foundations,
            completeness=each.completeness,
            confidence=each.confidence,
            papers=tuple(each.findings),
            claims=sum(each.findings.values()),
        )
        for each in analysis.coverage
    )
    return Inputs(requirements=tuple(requirements), papers=papers, dependants=dependants or None)
