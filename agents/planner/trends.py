"""A trend run's plan, and the trends that its evidence then shows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol

import numpy as np
from pydantic import Field

from agents.planner.keyless import report_language
from tools.claims.figures import figures
from tools.models.gateway import Gateway
from tools.models.prose import heading
from tools.models.replies import Reply
from tools.net.publishers import publisher_of
from tools.papers.questions import concepts, subject_terms
from tools.phrases import say
from tools.ranking.lexical import Scores, terms
from tools.ranking.relevance import Ranker
from tools.ranking.themes import Cluster, find_themes, frequent_phrases, word_vectors
from tools.records.evidence import Fact, Ledger
from tools.records.outlook import DIMENSIONS, Horizon, InvestmentTheme, Outlook, Trend
from tools.records.plan import Plan, Question, Theme
from tools.records.request import Request

MOST_INVESTMENT_THEMES = 5
ACT_WITHIN, PLAN_WITHIN = 2, 5
_ASKED = (
    (
        "externe-effekte",
        "Which regulation, market shifts and other outside forces bear on {subject}?",
        (
            "regulation law directive deadline penalty fine demand price market Gesetz Verordnung"
            " Frist Bußgeld Nachfrage"
        ),
    ),
    (
        "digitale-wertetreiber",
        "Which digital technologies create value for {subject}, at what cost and return?",
        (
            "automation analytics efficiency saving cost customer pilot cut reduced Automatisierung"
            " Effizienz Kosten Kunden senkte"
        ),
    ),
    (
        "neue-horizonte",
        "Which new business models and markets are opening for {subject}?",
        (
            "revenue model subscription service partnership growth offering Umsatz Geschäftsmodell"
            " Erlöse Wachstum"
        ),
    ),
    (
        "digitales-fundament",
        "Which data, security, infrastructure and skills are needed for {subject}?",
        (
            "data platform security legacy cloud skills staff training infrastructure Daten"
            " Sicherheit Fachkräfte Altsysteme"
        ),
    ),
)


class TrendPlanner:
    """The four dimensions are fixed, so this plan needs no judgement."""

    async def plan(self, request: Request) -> Plan:
        language, named = report_language(request), concepts(request.question)
        subject = ", ".join(
            filter(None, (request.industry or f"“{request.question}”", request.region))
        )
        return Plan(
            question=request.question,
            title=f"{say(language, 'Trend report')}: {request.question}",
            language=language,
            themes=tuple(
                Theme(id=f"T{n}", name=say(language, DIMENSIONS[key]), foundational=n == 1)
                for n, (key, _, _) in enumerate(_ASKED, 1)
            ),
            questions=tuple(
                Question(
                    id=f"Q{n}",
                    text=say(language, text, subject=subject),
                    theme_id=f"T{n}",
                    search_hints=tuple(hints.split()),
                )
                for n, (_, text, hints) in enumerate(_ASKED, 1)
            ),
            concepts=named,
            is_trend=True,
        )


class Sighting(NamedTuple):
    theme: str
    name: str
    facts: list[Fact]
    horizon: Horizon | None = None


class Scout(Protocol):
    async def sight(self, plan: Plan, facts: Sequence[Fact]) -> list[Sighting]: ...


async def find_trends(scout: Scout, plan: Plan, ledger: Ledger, year: int) -> Outlook:
    """The scout names and groups. Code gives each trend its dimension and its score."""
    dimension_of = {f"T{n}": key for n, key in enumerate(DIMENSIONS, 1)}
    themes: dict[str, list[Trend]] = {}
    for each in await scout.sight(plan, sorted(ledger.findings, key=lambda fact: -fact.weight)):
        found_under = [
            dimension_of.get(plan.asked(f.question_id or "").theme_id, "externe-effekte")
            for f in each.facts
        ]
        themes.setdefault(each.theme, []).append(
            Trend(
                name=each.name,
                dimension=max(found_under, key=found_under.count),
                horizon=each.horizon or horizon_of(each.facts, year),
                score=score(each.facts, ledger, year),
                fact_ids=tuple(fact.id for fact in each.facts),
            )
        )
    ranked = sorted(themes.items(), key=lambda each: -sum(trend.score for trend in each[1]))
    return Outlook(
        themes=tuple(InvestmentTheme(name=name, trends=tuple(trends)) for name, trends in ranked)
    )


def score(facts: Sequence[Fact], ledger: Ledger, year: int) -> float:
    """0.4 for four sources, 0.3 for three publishers, and 0.3 for recency over five years."""
    works = [ledger.source(each).work for each in {fact.source_id for fact in facts}]
    publishers = {
        publisher_of(work.link) if work.link else work.venue or work.label for work in works
    }
    newest = max((work.year for work in works if work.year), default=None)
    recency = 0 if newest is None else max(0, min(1, 1 - (year - newest - 1) / 5))
    return round(
        0.4 * min(len(works) / 4, 1) + 0.3 * min(len(publishers) / 3, 1) + 0.3 * recency, 2
    )


def horizon_of(facts: Sequence[Fact], year: int) -> Horizon:
    """By the earliest date that the evidence names.

    What it reports with no date is already here.
    """
    earliest = min(
        (figure.date[0] for fact in facts for figure in figures(fact.quote) if figure.date),
        default=year,
    )
    return (
        "act"
        if earliest - year <= ACT_WITHIN
        else "plan"
        if earliest - year <= PLAN_WITHIN
        else "observe"
    )


@dataclass
class KeylessScout:
    ranker: Ranker

    async def sight(self, plan: Plan, facts: Sequence[Fact]) -> list[Sighting]:
        texts, subject = [fact.quote for fact in facts], subject_terms(plan.question)
        embedded = await self.ranker.vectors(texts)
        vectors = word_vectors(texts) if embedded is None else embedded
        sightings = []
        for theme in _named(
            find_themes(texts, vectors, subject, 8, MOST_INVESTMENT_THEMES), vectors
        ):
            name = theme.name or say(plan.language, "Other findings")
            by_dimension: dict[str | None, list[Fact]] = {}
            for number in theme.members:
                by_dimension.setdefault(facts[number].question_id, []).append(facts[number])
            for own in by_dimension.values():
                aspect = frequent_phrases([fact.quote for fact in own], [*subject, *terms(name)], 1)
                sightings.append(Sighting(name, ": ".join([name, *aspect]), own))
        return sightings


def _named(clusters: list[Cluster], vectors: Scores) -> list[Cluster]:
    """Leftovers are no theme to invest in, so each joins the theme that it is nearest to."""
    named = [cluster for cluster in clusters if cluster.name]
    if not named or named == clusters:
        return clusters
    centres = np.array([vectors[list(cluster.members)].mean(axis=0) for cluster in named])
    homes = {number: int((centres @ vectors[number]).argmax()) for number in clusters[-1].members}
    return [
        Cluster(c.name, (*c.members, *(n for n, home in homes.items() if home == place)))
        for place, c in enumerate(named)
    ]


class SightedTrend(Reply):
    name: str = Field(description="A few words, with no figures")
    horizon: Literal["act", "plan", "observe"]
    facts: list[int]


class SightedTheme(Reply):
    name: str = Field(description="The investment, in a few words")
    trends: list[SightedTrend] = Field(min_length=1)


class TrendRadar(Reply):
    themes: list[SightedTheme] = Field(min_length=1)


@dataclass
class ModelScout:
    gateway: Gateway
    request: Request

    async def sight(self, plan: Plan, facts: Sequence[Fact]) -> list[Sighting]:
        shown, reply = await self.gateway.ask_fitted(
            "planner", "find_trends", TrendRadar, facts, plan=plan, request=self.request
        )
        sightings = [
            Sighting(heading(theme.name), heading(trend.name), cited, trend.horizon)
            for theme in (reply.themes[:MOST_INVESTMENT_THEMES] if reply else ())
            for trend in theme.trends
            if (cited := [shown[n - 1] for n in dict.fromkeys(trend.facts) if 1 <= n <= len(shown)])
            and heading(theme.name)
            and heading(trend.name)
        ]
        self.gateway.require(sightings, "planner", "trend finding")
        return sightings
