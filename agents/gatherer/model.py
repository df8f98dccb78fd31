"""The model sees numbered sentences and answers with numbers. Code cuts the quotes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from pydantic import Field

from agents.gatherer.selection import Excerpt
from tools.budget import READING_SHARE
from tools.concurrency import at_once
from tools.models.gateway import Gateway
from tools.models.prose import prose
from tools.models.replies import Reply
from tools.papers.findings import reports_others
from tools.ranking.lexical import overlap, terms
from tools.records.document import Span
from tools.records.evidence import Aspect, Fact
from tools.records.plan import Plan

MOST_FINDINGS = 8
_LONGEST_RUN = 3
_LONGEST_CELL = 16
_COPIED = 0.7


class Finding(Reply):
    sentences: list[int] = Field(
        description="The number of the sentence that states it, or of two in a row"
    )
    question: int = Field(description="The number of the question that it answers")
    statement: str
    stance: Literal["supports", "opposes", "mixed", "neutral"] = "neutral"


class Detail(Reply):
    aspect: Literal["design", "sample", "population", "measure", "limitation"]
    sentence: int
    statement: str


class Extraction(Reply):
    findings: list[Finding]
    study: list[Detail]


class Line(NamedTuple):
    number: int
    text: str
    part: str
    context: str


@dataclass
class ModelExtractor:
    gateway: Gateway

    async def extract(
        self, plan: Plan, excerpts: Sequence[Excerpt]
    ) -> list[tuple[Excerpt, list[Fact]]]:
        results = [
            each for each in await at_once(self._read(plan, e) for e in excerpts) if each[0].numbers
        ]
        if any(excerpt.first_reading for excerpt in excerpts) and not self.gateway.meter.past(
            READING_SHARE / 2
        ):
            self.gateway.require(results, "gatherer", "reading")
        return results

    async def _read(self, plan: Plan, excerpt: Excerpt) -> tuple[Excerpt, list[Fact]]:
        spans = excerpt.document.spans
        lines = [
            Line(n, excerpt.document.quote(spans[n]), spans[n].part, spans[n].context)
            for n in excerpt.numbers
        ]
        answers = await self.gateway.ask_each(
            "gatherer",
            "extract_facts",
            Extraction,
            lines,
            most=len(lines),
            share=READING_SHARE,
            subject=excerpt.source.work.label,
            title=excerpt.source.work.title,
            question=plan.question,
            questions=excerpt.questions,
            language=plan.language,
            most_findings=MOST_FINDINGS,
            describe=excerpt.first_reading and not plan.is_trend,
            trend=plan.is_trend,
        )
        facts = [fact for batch, reply in answers for fact in _facts(excerpt, batch, reply)]
        read = tuple(line.number for batch, _ in answers for line in batch)
        return replace(excerpt, numbers=read), facts


def _facts(excerpt: Excerpt, shown: Sequence[Line], reply: Extraction) -> list[Fact]:
    facts = []
    for rank, finding in enumerate(reply.findings[:MOST_FINDINGS]):
        span = _span(excerpt, shown, finding.sentences, finding.statement)
        if span and 1 <= finding.question <= len(excerpt.questions):
            facts.append(
                excerpt.fact(
                    span,
                    statement=prose(finding.statement) or excerpt.document.quote(span),
                    question_id=(asked := excerpt.questions[finding.question - 1]).serves
                    or asked.id,
                    stance=finding.stance,
                    secondhand=reports_others(excerpt.document.quote(span)),
                    weight=MOST_FINDINGS - rank,
                )
            )
    details: dict[Aspect, Fact] = {}
    for detail in reply.study if excerpt.first_reading else ():
        if (span := _span(excerpt, shown, [detail.sentence], "")) and (
            statement := prose(detail.statement)
        ):
            if detail.aspect != "limitation" and len(statement.split()) > _LONGEST_CELL:
                continue
            details.setdefault(
                detail.aspect, excerpt.fact(span, aspect=detail.aspect, statement=statement)
            )
    return [*facts, *details.values()]


def _span(excerpt: Excerpt, shown: Sequence[Line], cited: list[int], statement: str) -> Span | None:
    """Of the runs of neighbours among the cited lines, the one most like the statement.

    A number that was not shown voids them all.
    """
    if not cited or not all(1 <= each <= len(shown) for each in cited):
        return None
    numbers = [shown[each - 1].number for each in cited]
    # A small model copies a sentence faithfully, and then miscounts its number.
    numbers += [line.number for line in shown if overlap(line.text, statement) >= _COPIED]
    spans, runs = excerpt.document.spans, []
    for first in sorted(set(numbers)):
        for last in range(first, first + _LONGEST_RUN):
            if last not in numbers:
                break
            runs.append(spans[first]._replace(end=spans[last].end))
    wanted = set(terms(statement))
    return max(
        runs,
        key=lambda run: (
            len(wanted.intersection(terms(excerpt.document.quote(run)))),
            run.start - run.end,
        ),
    )
