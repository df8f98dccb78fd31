"""Finds the facts that agree and the facts that conflict, with a model or without."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np
from pydantic import Field

from tools.claims.checker import ClaimChecker
from tools.claims.wording import DIRECTIONS, NEGATIONS
from tools.models.gateway import Gateway
from tools.models.prose import prose
from tools.models.replies import Reply
from tools.ranking.lexical import words
from tools.ranking.relevance import Ranker
from tools.ranking.themes import word_vectors
from tools.records.claim import Claim
from tools.records.evidence import Fact, Ledger
from tools.records.plan import Plan

_FACTS_PER_CALL = 150
_MOST_AGREEMENTS = 6
_MOST_FACTS_PER_AGREEMENT = 8
_MOST_JUDGED_PAIRS = 20
_ALIKE_IN_MEANING = 0.8
_ALIKE_IN_WORDS = 0.45


@dataclass
class Comparison:
    agreements: list[tuple[str, list[Fact]]] = field(default_factory=list)
    disagreements: list[tuple[list[Fact], list[Fact]]] = field(default_factory=list)
    assessed: bool = True


class Comparer(Protocol):
    async def compare(self, plan: Plan, ledger: Ledger) -> Comparison: ...


@dataclass
class KeylessComparer:
    """Ranking finds like sentences. Only the entailment model can say that two conflict."""

    ranker: Ranker
    checker: ClaimChecker

    async def compare(self, plan: Plan, ledger: Ledger) -> Comparison:
        facts = sorted(ledger.findings, key=lambda fact: -fact.weight)
        texts = [fact.quote for fact in facts]
        embedded = await self.ranker.vectors(texts)
        vectors, least = (
            (word_vectors(texts), _ALIKE_IN_WORDS)
            if embedded is None
            else (embedded, _ALIKE_IN_MEANING)
        )
        comparison = Comparison(assessed=bool(self.checker.judge))
        taken: set[str] = set()
        pairs: list[tuple[Fact, Fact]] = []
        for row, fact in enumerate(facts):
            near = [
                facts[n]
                for n in np.flatnonzero(vectors @ vectors[row] >= least)
                if n > row and facts[n].source_id != fact.source_id
            ]
            pairs += [(fact, other) for other in near if _leaning(other) != _leaning(fact)]
            alike = [
                other
                for other in near
                if _leaning(other) == _leaning(fact) and other.id not in taken
            ]
            if alike and fact.id not in taken:
                taken.update(other.id for other in alike)
                comparison.agreements.append((fact.statement, [fact, *alike]))
        claims = {
            Claim(text=a.statement, passages=(ledger.passage(b),)): (a, b)
            for a, b in pairs[:_MOST_JUDGED_PAIRS]
        }
        for claim, ruling in (await self.checker.judged(list(claims))).items():
            if ruling.verdict == "contradicted":
                comparison.disagreements.append(([claims[claim][0]], [claims[claim][1]]))
        return comparison


def _leaning(fact: Fact) -> tuple[bool, bool]:
    """Whether a sentence denies, and whether it points down."""
    found = words(fact.quote)
    return bool(NEGATIONS.intersection(found)), any(
        DIRECTIONS.get(word, (0, 0))[1] for word in found
    )


class Agreement(Reply):
    statement: str = Field(description="One sentence that every one of these facts supports")
    facts: list[int]


class Disagreement(Reply):
    one_side: list[int]
    other_side: list[int]


class CrossReading(Reply):
    agreements: list[Agreement] = []
    disagreements: list[Disagreement] = []


@dataclass
class ModelComparer:
    gateway: Gateway
    checker: ClaimChecker

    async def compare(self, plan: Plan, ledger: Ledger) -> Comparison:
        comparison = Comparison()
        if len({fact.source_id for fact in ledger.findings}) < 2:
            return comparison
        facts = sorted(
            ledger.findings,
            key=lambda fact: plan.questions.index(plan.asked(fact.question_id or "")),
        )
        answers = await self.gateway.ask_each(
            "analyst", "compare_facts", CrossReading, facts, most=_FACTS_PER_CALL, plan=plan
        )
        comparison.assessed = bool(answers)
        for batch, reply in answers:
            comparison.agreements += [
                (text, _shown(batch, each.facts))
                for each in reply.agreements
                if (text := prose(each.statement))
            ]
            comparison.disagreements += [
                (_shown(batch, each.one_side), _shown(batch, each.other_side))
                for each in reply.disagreements
            ]
        comparison.agreements = await self._confirmed(
            comparison.agreements[:_MOST_AGREEMENTS], ledger
        )
        return comparison

    async def _confirmed(
        self, agreements: list[tuple[str, list[Fact]]], ledger: Ledger
    ) -> list[tuple[str, list[Fact]]]:
        """The report counts a pattern's sources, so each of them must bear it out alone."""
        pairs = [
            (text, fact) for text, facts in agreements for fact in facts[:_MOST_FACTS_PER_AGREEMENT]
        ]
        rulings = await self.checker.check(
            [Claim(text=text, passages=(ledger.passage(fact),)) for text, fact in pairs]
        )
        borne_out = [
            pair
            for pair, ruling in zip(pairs, rulings, strict=True)
            if ruling.verdict == "supported"
        ]
        return [
            (text, [fact for said, fact in borne_out if said == text]) for text in dict(agreements)
        ]


def _shown(batch: Sequence[Fact], numbers: Sequence[int]) -> list[Fact]:
    return [batch[number - 1] for number in dict.fromkeys(numbers) if 1 <= number <= len(batch)]
