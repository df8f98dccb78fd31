"""The gatherer reads sources and takes facts from them, each bound to a span."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from agents.gatherer.selection import Excerpt, select
from tools.concurrency import at_once
from tools.journal import Journal
from tools.ranking.lexical import terms
from tools.records.evidence import Fact, Ledger, Reading
from tools.records.plan import Plan, Question
from tools.records.trigger import Direction
from tools.shelf import Shelf

SOURCES_PER_GAP = 3
DEEP_READING = 2
"""A deep review reads this many times as much of a source as the first pass."""


class Extractor(Protocol):
    async def extract(
        self, plan: Plan, excerpts: Sequence[Excerpt]
    ) -> list[tuple[Excerpt, list[Fact]]]:
        """The facts in each excerpt, with the part of it that was really read."""


@dataclass
class Gatherer:
    extractor: Extractor
    shelf: Shelf
    journal: Journal
    reading_tokens: int

    async def gather(self, plan: Plan, ledger: Ledger, iteration: int) -> Ledger:
        """Read each new source. Where a later pass brought none, look in what is still unread."""
        derived = [question for question in plan.questions if question.depth == iteration > 1]
        asked = [*plan.original_questions, *derived]
        fresh: dict[str, list[Question]] = {
            s.id: asked for s in ledger.sources if s.id not in ledger.read and s.characters
        }
        for question in derived if not fresh else ():
            for source_id in await self._most_promising(question, ledger):
                fresh.setdefault(source_id, []).append(question)
        return await self.read(plan, ledger, fresh, self.reading_tokens)

    async def deep_review(
        self, plan: Plan, ledger: Ledger, directions: Sequence[Direction]
    ) -> Ledger:
        """Reread the directed sources for their gaps, in the order given.

        A source that already answers a question cannot raise its count of sources, so each gap also
        gets the other sources whose unread text is most promising.
        """
        assignments: dict[str, list[Question]] = {}
        for direction in directions:
            question = plan.asked(direction.gap)
            others = await self._most_promising(question, ledger, direction.papers)
            for source_id in (*direction.papers, *others):
                assignments.setdefault(source_id, []).append(question)
        return await self.read(plan, ledger, assignments, DEEP_READING * self.reading_tokens)

    async def _most_promising(
        self, question: Question, ledger: Ledger, besides: Sequence[str] = ()
    ) -> list[str]:
        wanted, scores = set(terms(question.query)), {}
        for source in ledger.sources:
            if source.id in ledger.read and source.id not in besides:
                document = await self.shelf.get(source)
                unread = set(document.citable()) - set(ledger.read[source.id].spans)
                hits = sorted(
                    len(wanted.intersection(terms(document.quote(document.spans[n]))))
                    for n in unread
                )
                scores[source.id] = sum(hits[-5:])
        return [each for each in sorted(scores, key=lambda each: -scores[each]) if scores[each]][
            :SOURCES_PER_GAP
        ]

    async def read(
        self, plan: Plan, ledger: Ledger, assignments: Mapping[str, Sequence[Question]], tokens: int
    ) -> Ledger:
        """Read up to `tokens` of each assigned source for its questions. No span is read twice."""
        self.journal.progress(f"reading {len(assignments)} sources")
        sources = [ledger.source(source_id) for source_id in assignments]
        documents = await at_once(map(self.shelf.get, sources))
        excerpts = await asyncio.to_thread(
            lambda: [
                select(
                    source,
                    document,
                    plan,
                    assignments[source.id],
                    ledger.read.get(source.id),
                    tokens,
                )
                for source, document in zip(sources, documents, strict=True)
            ]
        )
        read = dict(ledger.read)
        facts: list[Fact] = []
        for excerpt, found in await self.extractor.extract(
            plan, [e for e in excerpts if e.numbers]
        ):
            facts += found
            document = excerpt.document
            numbers = sorted({*read.get(excerpt.source.id, Reading()).spans, *excerpt.numbers})
            sizes = {n: len(document.quote(document.spans[n])) for n in document.citable()}
            read[excerpt.source.id] = Reading(
                spans=tuple(numbers),
                characters=sum(sizes[n] for n in numbers),
                available=sum(sizes.values()),
            )
        return ledger.with_facts(facts).but(read=read)
