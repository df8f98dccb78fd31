"""Answers a follow-up question from a finished run's facts, in checked sentences or not at all."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from agents.drafter.writing import SectionText, number_of
from tools.claims.checker import ClaimChecker
from tools.models.gateway import Gateway
from tools.models.prose import prose
from tools.papers.questions import answer_words, subject_terms
from tools.ranking.lexical import terms
from tools.ranking.relevance import Ranker
from tools.records.claim import Claim
from tools.records.draft import Sentence
from tools.records.evidence import Fact
from tools.records.report import Report

_MOST_SHOWN = 30
_MOST_QUOTED = 4
_CONVERSATION = frozenset(
    terms("tell say said find found paper papers source sources report anything please else role")
)


class Composer(Protocol):
    async def compose(self, question: str, report: Report, facts: Sequence[Fact]) -> list[Sentence]:
        """`facts` are the run's approved ones, the most relevant first."""


@dataclass
class Answerer:
    composer: Composer
    ranker: Ranker
    checker: ClaimChecker

    async def answer(self, question: str, report: Report) -> list[Sentence]:
        """No sentences means that the evidence does not cover the question."""
        ledger = report.ledger
        facts = ledger.approved
        texts = [f"{fact.statement} {fact.aspect}" for fact in facts]
        ranking = await self.ranker.rank(
            " ".join([question, *answer_words(question)]), texts, texts
        )
        sentences = await self.composer.compose(
            question, report, [facts[n] for n in (-ranking.relevance).argsort(kind="stable")]
        )
        claims = [
            Claim(
                text=s.text,
                passages=tuple(ledger.passage(ledger.fact(each)) for each in s.fact_ids),
            )
            for s in sentences
        ]
        rulings = await self.checker.check(claims)
        return [
            s.but(verdict="supported")
            for s, ruling in zip(sentences, rulings, strict=True)
            if ruling.verdict == "supported"
        ]


class QuotingComposer:
    async def compose(self, question: str, report: Report, facts: Sequence[Fact]) -> list[Sentence]:
        """A quotation must have most of what the follow-up adds to the first question."""
        asked = set(subject_terms(question)) - _CONVERSATION
        wanted = asked - set(terms(report.question)) or asked
        fitting = [
            f
            for f in facts
            if f.aspect == "finding" and len(wanted.intersection(terms(f.quote))) * 2 > len(wanted)
        ]
        return [
            Sentence(text=fact.quote, kind="quote", fact_ids=(fact.id,))
            for fact in fitting[:_MOST_QUOTED]
        ]


@dataclass
class ModelComposer:
    gateway: Gateway

    async def compose(self, question: str, report: Report, facts: Sequence[Fact]) -> list[Sentence]:
        shown, reply = await self.gateway.ask_fitted(
            "drafter", "answer", SectionText, facts[:_MOST_SHOWN], question=question, report=report
        )
        self.gateway.require([reply] if reply else [], "drafter", "answer")
        known = {number_of(fact): fact.id for fact in shown}
        return [
            Sentence(text=text, fact_ids=cited)
            for each in (reply.sentences if reply else ())
            if (text := prose(each.text))
            and (cited := tuple(known[n] for n in dict.fromkeys(each.facts) if n in known))
        ]
