"""Chooses which sentences of a source to read, within a budget of tokens."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from tools.models.pricing import estimate_tokens
from tools.papers.findings import finding_score
from tools.papers.profile import describes_study
from tools.ranking.lexical import Bm25, terms
from tools.records.document import Document, Span
from tools.records.evidence import Fact, Reading
from tools.records.plan import Plan, Question
from tools.records.work import Source

_METHOD_SENTENCES = 4
_LIMITATION_SENTENCES = 2
_LONGEST_SPAN = 1500
_LIMITATION = re.compile(
    r"limit(?:ation|s|ed)|generali[sz]|causal|bias|self-report|small sample", re.I
)


@dataclass(frozen=True)
class Excerpt:
    source: Source
    document: Document
    numbers: tuple[int, ...]
    questions: Sequence[Question]
    first_reading: bool

    def fact(self, span: Span, **fields: Any) -> Fact:
        """The only place where a quote is made: it is cut from the stored text."""
        quote = self.document.quote(span)
        return Fact(
            source_id=self.source.id,
            quote=quote,
            start=span.start,
            end=span.end,
            page=span.page,
            section=span.section,
            context=span.context,
            **{"statement": quote, **fields},
        )


def select(
    source: Source,
    document: Document,
    plan: Plan,
    questions: Sequence[Question],
    read: Reading | None,
    tokens: int,
) -> Excerpt:
    """First the abstract and how the study was done, then the likeliest findings on the
    questions.
    """
    done = set(read.spans if read else ())
    unread = [n for n in document.citable() if n not in done]
    texts = {n: document.quote(document.spans[n]) for n in unread}
    index = Bm25(list(texts.values()))
    per_question = [
        index.scores(terms(f"{question.query} {plan.question}")) for question in questions
    ]
    scaled = [scores / (scores.max(initial=0) or 1) for scores in per_question]
    # On a first reading, being a finding counts most. On a later one, answering the question does.
    weight = 6 if read else 2
    worth = {}
    for row, number in enumerate(unread):
        span = document.spans[number]
        fit = max((float(scores[row]) for scores in scaled), default=0)
        worth[number] = (
            finding_score(texts[number], span.part) + weight * fit - 1.5 * (span.kind != "prose")
        )

    def first(part: str, test: Any, most: int) -> list[int]:
        inside = (
            n
            for n in unread
            if document.spans[n].part == part and document.spans[n].kind == "prose"
        )
        return [n for n in inside if test(texts[n])][:most]

    required = [] if read else [
        *first("abstract", bool, 20),
        *first("methods", describes_study, _METHOD_SENTENCES),
        *first("limitations", _LIMITATION.search, _LIMITATION_SENTENCES),
    ]  # fmt: skip
    chosen, seen = [], set()
    for number in [*required, *sorted(unread, key=lambda n: -worth[n])]:
        text = texts[number]
        cost = estimate_tokens(text) + 2
        if text not in seen and cost <= tokens and len(text) <= _LONGEST_SPAN:
            chosen.append(number)
            seen.add(text)
            tokens -= cost
    return Excerpt(source, document, tuple(sorted(chosen)), questions, first_reading=not read)
