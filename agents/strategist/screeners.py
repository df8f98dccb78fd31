"""The judgement that screening needs, from ranking alone or from a model."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol

import numpy as np
from pydantic import Field

from agents.strategist.brief import Brief
from tools.budget import READING_SHARE
from tools.journal import Journal
from tools.models.gateway import Gateway
from tools.models.prose import prose
from tools.models.replies import Reply
from tools.papers.profile import describes_study, family_of, profile
from tools.papers.questions import subject_terms
from tools.ranking.lexical import terms
from tools.ranking.relevance import Ranking
from tools.records.document import Document
from tools.records.literature import Assessment
from tools.records.plan import Plan
from tools.records.work import Work

LEAST_SIMILARITY = 0.36
SHARE_OF_BEST_SIMILARITY = 0.66
CORE_SHARE_OF_BEST_SIMILARITY = 0.85
LEAST_SHARE_OF_TERMS = 0.6
ENOUGH_TERMS = 4
_RECORDS_PER_CALL = 20
_ABSTRACT_CHARACTERS = 800
_METHODS_CHARACTERS = 1200


class Screener(Protocol):
    async def screen(
        self,
        plan: Plan,
        brief: Brief,
        works: Sequence[Work],
        ranking: Ranking,
        numbers: Sequence[int],
    ) -> dict[int, Assessment]:
        """Assess the works at `numbers`, which are best first, by title and abstract."""

    async def assess(
        self, plan: Plan, brief: Brief, maybes: Sequence[tuple[Assessment, Document]]
    ) -> list[Assessment]:
        """Look again, in the full text, at the works whose method could not be told."""


@dataclass
class KeylessScreener:
    journal: Journal

    async def screen(
        self,
        plan: Plan,
        brief: Brief,
        works: Sequence[Work],
        ranking: Ranking,
        numbers: Sequence[int],
    ) -> dict[int, Assessment]:
        if brief.request.criteria:
            self.journal.notice(
                "Your inclusion criteria need a model, and were not applied. Edit screening.csv to"
                " apply them."
            )
        subject = set(subject_terms(plan.question))
        best = float(np.nan_to_num(ranking.similarity).max())
        least = max(LEAST_SIMILARITY, SHARE_OF_BEST_SIMILARITY * best)
        needed = min(ENOUGH_TERMS, math.ceil(LEAST_SHARE_OF_TERMS * len(subject))) or 1
        own_words = {
            q.theme_id: set(terms(q.query)) - set(terms(plan.questions[0].text))
            for q in plan.questions
            if q.depth == 1
        }
        assessments = {}
        for number in numbers:
            words, similarity = set(ranking.index.terms[number]), float(ranking.similarity[number])
            shared = len(subject & words)
            reason = f"it has {shared} of the question's {len(subject)} key words"
            if math.isnan(similarity):
                relevant, core = shared >= needed, shared >= min(len(subject), needed + 1)
            else:
                # Close in meaning with none of the words is a neighbouring subject, unless
                # very close.
                relevant = similarity >= least and (
                    shared >= min(2, needed) or similarity >= least + 0.1
                )
                core = similarity >= CORE_SHARE_OF_BEST_SIMILARITY * best
                reason += f", and a similarity of {similarity:.2f} where {least:.2f} is needed"
            themes = [
                theme for n, (theme, own) in enumerate(own_words.items()) if not n or own & words
            ]
            assessments[number] = Assessment(
                relevance="none" if not relevant else "core" if core else "partial",
                reason=reason,
                method=(
                    (family_of(works[number].title) or family_of(works[number].abstract))
                    if relevant
                    else ""
                ),
                themes=tuple(themes),
            )
        return assessments

    async def assess(
        self, plan: Plan, brief: Brief, maybes: Sequence[tuple[Assessment, Document]]
    ) -> list[Assessment]:
        """Words can name a method. They cannot judge it."""

        def method(document: Document) -> str:
            return next(
                (
                    family_of(phrase)
                    for aspect, _, phrase in profile(document)
                    if aspect == "design"
                ),
                "",
            )

        return [each.but(method=each.method or method(document)) for each, document in maybes]


class Judgement(Reply):
    record: int = Field(description="The record's number")
    reason: str = Field(
        description="What it studies and how that bears on the question, in a few words"
    )
    relevance: Literal["core", "partial", "background", "none"]
    themes: list[int] = Field(
        description="The numbers of the themes that it informs, the main one first"
    )
    method: Literal[
        "quantitative",
        "qualitative",
        "mixed methods",
        "review",
        "theoretical",
        "computational",
        "dataset",
        "unknown",
    ] = "unknown"
    rigour: Literal["sound", "minor flaws", "flawed", "fatally flawed", "unknown"] = "unknown"
    flags: list[Literal["fails criteria", "opposing viewpoint", "predatory", "primary text"]] = []


class Screening(Reply):
    judgements: list[Judgement]


class Shown(NamedTuple):
    number: int
    work: Work
    text: str


@dataclass
class ModelScreener:
    gateway: Gateway
    most: int

    async def screen(
        self,
        plan: Plan,
        brief: Brief,
        works: Sequence[Work],
        ranking: Ranking,
        numbers: Sequence[int],
    ) -> dict[int, Assessment]:
        shown = [
            Shown(
                n,
                works[n],
                (works[n].abstract or "; ".join(works[n].keywords))[:_ABSTRACT_CHARACTERS],
            )
            for n in numbers[: self.most]
        ]
        assessments = await self._ask(plan, brief, shown, _RECORDS_PER_CALL)
        # A weak model skips records in a long list. It gets one more chance, with short lists.
        assessments |= await self._ask(
            plan, brief, [each for each in shown if each.number not in assessments], 3
        )
        if shown and not self.gateway.meter.past(READING_SHARE / 2):
            self.gateway.require(list(assessments), "strategist", "screening")
        return assessments

    async def assess(
        self, plan: Plan, brief: Brief, maybes: Sequence[tuple[Assessment, Document]]
    ) -> list[Assessment]:
        shown = [
            Shown(n, document.work, text)
            for n, (_, document) in enumerate(maybes)
            if (text := _methods(document))
        ]
        second = await self._ask(plan, brief, shown, _RECORDS_PER_CALL // 2)
        return [
            _revised(first, second[n]) if n in second else first
            for n, (first, _) in enumerate(maybes)
        ]

    async def _ask(
        self, plan: Plan, brief: Brief, shown: Sequence[Shown], most: int
    ) -> dict[int, Assessment]:
        answers = await self.gateway.ask_each(
            "strategist",
            "screen",
            Screening,
            shown,
            most=most,
            share=READING_SHARE,
            plan=plan,
            brief=brief,
        )
        return {
            batch[each.record - 1].number: Assessment(
                relevance=each.relevance,
                reason=(
                    f"in the model's view, {reason[:300]}"
                    if len(terms(reason := prose(each.reason))) > 1
                    else f"the model rated its relevance as {each.relevance}"
                ),
                rigour=each.rigour,
                method=each.method.replace("unknown", ""),
                themes=tuple(
                    plan.themes[n - 1].id
                    for n in dict.fromkeys(each.themes)
                    if 1 <= n <= len(plan.themes)
                )
                or (plan.themes[0].id,),
                meets_criteria="fails criteria" not in each.flags or not brief.request.criteria,
                opposing="opposing viewpoint" in each.flags,
                predatory="predatory" in each.flags,
                primary="primary text" in each.flags,
            )
            for batch, reply in answers
            for each in reply.judgements
            if 1 <= each.record <= len(batch)
        }


def _revised(first: Assessment, later: Assessment) -> Assessment:
    """The methods section settles the method. It says too little to overturn relevance."""
    excludes = "flawed" in later.rigour or later.predatory or not later.meets_criteria
    return later.but(
        relevance=first.relevance,
        themes=first.themes,
        method=later.method or first.method,
        reason=later.reason if excludes else first.reason,
        opposing=first.opposing or later.opposing,
        primary=first.primary,
    )


def _methods(document: Document) -> str:
    sentences = [
        document.quote(span)
        for span in document.spans
        if span.part == "methods" and span.kind == "prose"
    ]
    return " ".join(sorted(sentences, key=lambda each: not describes_study(each)))[
        :_METHODS_CHARACTERS
    ]
