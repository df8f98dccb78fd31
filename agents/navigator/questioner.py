"""The questioner turns gaps and weak patterns into follow-up questions."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from pydantic import Field

from agents.navigator import incomplete_patterns, urgent_gaps
from tools.models.gateway import Gateway
from tools.models.prose import heading
from tools.models.replies import Reply
from tools.ranking.lexical import overlap, terms
from tools.ranking.themes import frequent_phrases
from tools.records.analysis import Analysis, Gap
from tools.records.evidence import Ledger
from tools.records.plan import Plan, Question

MOST_QUESTIONS = 5
REPEATS = 0.8
_REQUIRED = {
    "unanswered": "any study that reports on it",
    "thin": "further independent studies",
    "disagreement": "a study that tests the same link, or explains the difference",
    "pattern": "the same finding in another setting",
}


class Lead(NamedTuple):
    id: str
    kind: str
    description: str
    question: Question


class FollowUp(Reply):
    lead: int = Field(description="The lead's number")
    question: str
    evidence_required: str = Field(
        "", description="The kind of study or result that would answer it"
    )
    search_terms: list[str] = []


class FollowUps(Reply):
    questions: list[FollowUp]


class Asker(Protocol):
    async def ask(self, plan: Plan, ledger: Ledger, leads: Sequence[Lead]) -> list[FollowUp]: ...


@dataclass
class Questioner:
    asker: Asker

    async def derive(
        self, plan: Plan, ledger: Ledger, analysis: Analysis, iteration: int, depth: int
    ) -> list[Question]:
        """The new questions for `iteration`. One that repeats an earlier question is dropped."""
        leads = _leads(plan, analysis, depth)[:MOST_QUESTIONS]
        every = list(plan.questions)
        for each in (await self.asker.ask(plan, ledger, leads))[:MOST_QUESTIONS] if leads else ():
            text = heading(each.question)
            if (
                not 1 <= each.lead <= len(leads)
                or not terms(text)
                or any(overlap(text, q.text) >= REPEATS for q in every)
            ):
                continue
            lead = leads[each.lead - 1]
            every.append(
                Question(
                    id=f"derived-{len(every) - len(plan.original_questions) + 1:03}",
                    text=text,
                    theme_id=lead.question.theme_id,
                    search_hints=tuple(each.search_terms[:8]),
                    depth=iteration,
                    parent=None if lead.kind == "pattern" else lead.question.id,
                    serves=lead.question.id,
                    based_on=lead.id,
                    evidence_required=heading(each.evidence_required) or _REQUIRED[lead.kind],
                )
            )
        return every[len(plan.questions) :]


def _leads(plan: Plan, analysis: Analysis, depth: int) -> list[Lead]:
    """What the matrix names. If the user or the verifier asks for more, whatever is weakest."""

    def of_gaps(gaps: Sequence[Gap]) -> list[Lead]:
        return [
            Lead(gap.id, gap.kind, gap.description, plan.asked(gap.question_id)) for gap in gaps
        ]

    patterns = [
        Lead(p.id, "pattern", p.statement, plan.asked(p.question_id))
        for p in incomplete_patterns(analysis)
    ]
    weakest = [
        plan.asked(each.question_id)
        for each in sorted(analysis.coverage, key=lambda each: each.independent)
    ]
    return (
        of_gaps(urgent_gaps(analysis, plan)) + patterns * (depth == 3)
        or of_gaps([gap for gap in analysis.gaps if gap.kind != "disagreement"]) + patterns
        or [Lead(f"gap-{question.id}", "thin", question.text, question) for question in weakest[:2]]
    )


class KeylessAsker:
    """Follows the phrases that the evidence uses and the questions so far do not."""

    async def ask(self, plan: Plan, ledger: Ledger, leads: Sequence[Lead]) -> list[FollowUp]:
        known = {term for question in plan.questions for term in terms(question.text)}
        follow_ups = []
        for number, lead in enumerate(leads, 1):
            own = [fact.quote for fact in ledger.findings if fact.question_id == lead.question.id]
            texts = (
                [lead.description]
                if lead.kind in ("pattern", "disagreement")
                else own or [f.quote for f in ledger.findings]
            )
            if phrases := frequent_phrases(texts, known, 3):
                known.update(terms(" ".join(phrases)))
                text = f"{lead.question.text} ({', '.join(phrases)})"
                follow_ups.append(
                    FollowUp(
                        lead=number,
                        question=text,
                        search_terms=[*phrases, *lead.question.search_hints],
                    )
                )
        return follow_ups


@dataclass
class ModelAsker:
    gateway: Gateway

    async def ask(self, plan: Plan, ledger: Ledger, leads: Sequence[Lead]) -> list[FollowUp]:
        _, reply = await self.gateway.ask_fitted(
            "navigator", "follow_up", FollowUps, leads, plan=plan
        )
        return reply.questions if reply else []
