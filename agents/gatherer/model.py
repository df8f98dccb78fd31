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
from tools.records.document import Span
from tools.records.evidence import Aspect, Fact
from tools.records.plan import Plan

MOST_FINDINGS = 8
_LONGEST_RUN = 3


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
    study: list[Detail] = []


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
        facts = [
            fact
            for batch, reply in answers
            for fact in _facts(excerpt, {line.number for line in batch}, reply)
        ]
        read = tuple(line.number for batch, _ in answers for line in batch)
        return replace(excerpt, numbers=read), facts


def _facts(excerpt: Excerpt, shown: set[int], reply: Extraction) -> list[Fact]:
    facts = []
    for rank, finding in enumerate(reply.findings[:MOST_FINDINGS]):
        span = _span(excerpt, shown, finding.sentences)
        if span and 1 <= finding.question <= len(excerpt.questions) and prose(finding.statement):
            facts.append(
                excerpt.fact(
                    span,
                    statement=prose(finding.statement),
                    question_id=(asked := excerpt.questions[finding.question - 1]).serves
                    or asked.id,
                    stance=finding.stance,
                    secondhand=reports_others(excerpt.document.quote(span)),
                    weight=MOST_FINDINGS - rank,
                )
            )
    details: dict[Aspect, Fact] = {}
    for detail in reply.study if excerpt.first_reading else ():
        if (span := _span(excerpt, shown, [detail.sentence])) and (
            statement := prose(detail.statement)
        ):
            details.setdefault(
                detail.aspect, excerpt.fact(span, aspect=detail.aspect, statement=statement)
            )
    return [*facts, *details.values()]


def _span(excerpt: Excerpt, shown: set[int], numbers: list[int]) -> Span | None:
    """The run of neighbouring sentences that the numbers begin. One that was not shown voids it."""
    if not numbers or not shown.issuperset(numbers):
        return None
    first = last = min(numbers)
    while last + 1 in numbers and last + 1 - first < _LONGEST_RUN:
        last += 1
    spans = excerpt.document.spans
    return spans[first]._replace(end=spans[last].end)
