"""The analyst says how well each question is answered, what recurs, and what is disputed."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from agents.analyst.comparers import Comparer, Comparison
from tools.ranking.lexical import terms
from tools.records.analysis import Analysis, Coverage, Gap, Level, Pattern
from tools.records.evidence import Fact, Ledger
from tools.records.plan import Plan, Question

HIGH_CONFIDENCE_SOURCES = 3
THIN_BELOW = 40


@dataclass
class Analyst:
    comparer: Comparer
    complete_at: int

    async def analyse(self, plan: Plan, ledger: Ledger) -> Analysis:
        return conclude(plan, ledger, await self.comparer.compare(plan, ledger), self.complete_at)


def independent_sources(facts: Iterable[Fact], ledger: Ledger) -> int:
    """A review and a study that it reports count once. So does any source retelling another."""
    own: dict[str, bool] = {}
    for fact in facts:
        own[fact.source_id] = own.get(fact.source_id, False) or not fact.secondhand
    sources = [ledger.source(each) for each in own]
    keys = {source.work.key for source in sources if not source.is_review and own[source.id]}
    return sum(
        not ((source.is_review or not own[source.id]) and keys.intersection(source.cites))
        for source in sources
    )


def answers(question: Question, ledger: Ledger) -> list[Fact]:
    """A question is only as well answered as the least mentioned of its subjects."""
    facts = [fact for fact in ledger.findings if fact.question_id == question.id]
    if not question.subjects:
        return facts
    about = {each.id: f"{each.work.title} {each.work.abstract or ''}" for each in ledger.sources}
    for fact in ledger.facts:
        if not fact.question_id:  # It describes the study: its design, or its population.
            about[fact.source_id] += f" {fact.quote}"
    words = [set(terms(f"{about[fact.source_id]} {fact.quote}")) for fact in facts]
    on_each = (
        [fact for fact, own in zip(facts, words, strict=True) if _mentions(own, subject)]
        for subject in question.subjects
    )
    return min(on_each, key=len)


def _mentions(words: set[str], alternatives: Sequence[str]) -> bool:
    """One word of two is enough, since papers write "young adults" for "young people"."""
    phrases = (set(terms(each)) for each in alternatives)
    return any(len(each & words) > (len(each) / 2 if len(each) > 2 else 0) for each in phrases)


def conclude(plan: Plan, ledger: Ledger, comparison: Comparison, complete_at: int) -> Analysis:
    disputes = list(_disputes(comparison))
    contested = {
        fact.id
        for sides in comparison.disagreements
        if all(sides)
        for side in sides
        for fact in side
    }
    patterns: list[Pattern] = []
    for statement, facts in comparison.agreements:
        count = independent_sources(facts, ledger)
        ids = tuple(fact.id for fact in facts)
        if count >= 2 and all(set(ids) != set(each.fact_ids) for each in patterns):
            confidence = _confidence(count, facts, disputed=bool(contested.intersection(ids)))
            patterns.append(
                Pattern(
                    id=f"pattern-{min(ids)}",
                    question_id=facts[0].question_id or "",
                    statement=statement,
                    fact_ids=ids,
                    independent=count,
                    confidence=confidence,
                )
            )
    coverage = []
    for question in plan.original_questions:
        facts = answers(question, ledger)
        count = independent_sources(facts, ledger)
        coverage.append(
            Coverage(
                question_id=question.id,
                completeness=100 * min(1, count / complete_at),
                confidence=_confidence(
                    count, facts, disputed=any(gap.question_id == question.id for gap in disputes)
                ),
                findings={
                    fact.source_id: sum(f.source_id == fact.source_id for f in facts)
                    for fact in facts
                },
                independent=count,
            )
        )
    gaps = [
        *disputes,
        *(
            _gap(plan, plan.asked(each.question_id), each)
            for each in coverage
            if each.completeness < 100
        ),
    ]
    return Analysis(
        coverage=tuple(coverage),
        patterns=tuple(sorted(patterns, key=lambda each: -each.independent)),
        gaps=tuple(sorted(gaps, key=lambda gap: ("high", "medium", "low").index(gap.priority))),
        compared=comparison.assessed,
    )


def _confidence(independent: int, facts: Sequence[Fact], disputed: bool) -> Level:
    if all(fact.secondhand for fact in facts):
        return "low"
    return "high" if independent >= HIGH_CONFIDENCE_SOURCES and not disputed else "medium"


def _disputes(comparison: Comparison) -> Iterator[Gap]:
    """Those between different sources.

    One question's disputes share an id, and are pursued as one.
    """
    seen: set[str] = set()
    for first, second in comparison.disagreements:
        second = [
            fact for fact in second if all(fact.source_id != other.source_id for other in first)
        ]
        if first and second and not seen & {first[0].id, second[0].id}:
            seen |= {first[0].id, second[0].id}
            question_id = first[0].question_id or ""
            yield Gap(
                id=f"dispute-{question_id}",
                question_id=question_id,
                kind="disagreement",
                priority="high",
                description=(
                    f"Sources disagree: “{first[0].statement}” against “{second[0].statement}”"
                ),
                sides=tuple(tuple(fact.id for fact in side) for side in (first, second)),
            )


def _gap(plan: Plan, question: Question, coverage: Coverage) -> Gap:
    foundational = any(theme.foundational for theme in plan.themes if theme.id == question.theme_id)
    needed = foundational or any(question.id in other.depends_on for other in plan.questions)
    thin = coverage.completeness < THIN_BELOW
    priority: Level = (
        "high"
        if not coverage.independent or (thin and needed)
        else "medium"
        if coverage.completeness <= 50
        else "low"
    )
    return Gap(
        id=f"gap-{question.id}",
        question_id=question.id,
        kind="thin" if coverage.independent else "unanswered",
        priority=priority,
        description=f"{question.text} (independent sources: {coverage.independent})",
    )
