"""Rounds of search, until saturation, with the remedies that failed gates call for."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from agents.strategist import gates
from agents.strategist.layers import WIDER_YEARS, Layers
from agents.strategist.pool import Pool
from tools.concurrency import at_once
from tools.indexes import INDEXES
from tools.indexes.query import Query
from tools.journal import Journal
from tools.net.http import Http
from tools.net.web import Web
from tools.ranking.lexical import language_of
from tools.records.literature import Literature, Screened
from tools.records.plan import Question
from tools.records.work import Work

MOST_ROUNDS = 4
CORE_PAPERS = 10
_MOST_QUERIES = 5


@dataclass
class Orders:
    """What one round searches for."""

    queries: list[Query] = field(default_factory=list)
    indexes: Sequence[str] = ()
    texts: list[str] = field(default_factory=list)
    """In natural language, for the semantic layer and the web."""


@dataclass
class Rounds:
    http: Http
    web: Web | None
    pool: Pool
    journal: Journal

    async def first_pass(self, literature: Literature, topics: Sequence[Question]) -> Literature:
        """Search for the whole question, or only for `topics` if there are any."""
        plan, brief = self.pool.plan, self.pool.brief
        whole = [plan.question, *(q.text for q in plan.questions if brief.is_trend)]
        orders = (
            self._orders(literature, topics)
            if topics
            else Orders(
                [self._query(literature)], brief.discipline.indexes, list(dict.fromkeys(whole))
            )
        )
        for _ in range(MOST_ROUNDS):
            literature = await self._round(literature, orders)
            held = sum(literature.saturation.values())
            if literature.rounds == MOST_ROUNDS or all(
                search.hits is None for search in literature.searches
            ):
                break
            remedied, orders = self._remedies(literature)
            if held >= gates.CONDITIONS_TO_STOP and remedied.remedies == literature.remedies:
                break
            literature = remedied
        if held >= gates.CONDITIONS_TO_STOP:
            return literature
        return literature.noting(
            f"Search limitation: after round {literature.rounds}, {held} of the 5 saturation"
            " conditions held, and 3 are needed."
        )

    async def later_pass(self, literature: Literature, questions: Sequence[Question]) -> Literature:
        return await self._round(literature, self._orders(literature, questions))

    def _query(self, literature: Literature) -> Query:
        request = self.pool.brief.request
        return Query(
            concepts=self.pool.plan.concepts,
            excluded=tuple(request.exclude_terms),
            since=literature.since,
            until=request.until,
        )

    def _orders(self, literature: Literature, questions: Sequence[Question]) -> Orders:
        base, chosen = self._query(literature), questions[:_MOST_QUERIES]
        queries = [
            base.but(
                concepts=(*base.concepts[:2], q.search_hints) if q.search_hints else base.concepts
            )
            for q in chosen
        ]
        subject = " ".join(concept[0] for concept in base.concepts[:2])
        texts = [
            q.text if base.concepts[0][0] in q.text.lower() else f"{subject}: {q.text}"
            for q in chosen
        ]
        return Orders(list(dict.fromkeys(queries)), self.pool.brief.discipline.indexes, texts)

    def _remedies(self, literature: Literature) -> tuple[Literature, Orders]:
        plan, brief = self.pool.plan, self.pool.brief
        failed = {
            gate.name for gate in gates.quality_gates(literature, plan, brief) if not gate.passed
        }
        orders, done = Orders(indexes=brief.discipline.indexes), []

        def untried(gate: str, remedy: str) -> bool:
            fresh = gate in failed and f"{gate}: {remedy}" not in literature.remedies
            done.extend([f"{gate}: {remedy}"] * fresh)
            return fresh

        if untried(
            "Source count",
            "searched more indexes" + ", and five more years" * (not brief.request.since),
        ):
            if literature.since and not brief.request.since:
                literature = literature.but(since=literature.since - WIDER_YEARS)
            orders.indexes = list(INDEXES)
            orders.queries.append(self._query(literature))
        base = self._query(literature)
        if untried("Theme coverage", "searched for the weak themes"):
            weak = {theme.id for theme in gates.weak_themes(literature, plan)}
            targeted = self._orders(
                literature,
                list(
                    {q.theme_id: q for q in reversed(plan.questions) if q.theme_id in weak}.values()
                ),
            )
            orders.queries += targeted.queries
            orders.texts += targeted.texts
        if untried("Currency", "searched the last three years"):
            orders.queries.append(
                base.but(
                    since=max(brief.since, (base.until or brief.year) - gates.RECENT_YEARS + 1)
                )
            )
        elif untried("Currency", "admitted preprints, tagged as such"):
            literature = literature.but(admits_preprints=True)
        if untried("Peer-reviewed ratio", "searched the journal indexes") | untried(
            "Quality", "searched for better sources"
        ):
            orders.indexes = [*orders.indexes, "Crossref", "Europe PMC"]
            orders.queries.append(base)
        chinese = tuple(
            filter(
                None,
                (tuple(t for t in concept if language_of(t) == "zh") for concept in plan.concepts),
            )
        )
        if chinese and untried("Chinese sources", "searched with the Chinese terms alone"):
            orders.queries.append(base.but(concepts=chinese))
        return self.pool.decided(literature.but(remedies=(*literature.remedies, *done))), orders

    async def _round(self, literature: Literature, orders: Orders) -> Literature:
        plan, brief, pool = self.pool.plan, self.pool.brief, self.pool
        number, before = literature.rounds + 1, len(literature.included)
        self.journal.progress(f"search round {number}")
        layers = Layers(self.http, self.web, brief, number)
        indexes = [] if brief.is_trend else list(dict.fromkeys(orders.indexes))
        boolean, grey = await at_once(
            [
                layers.boolean(list(dict.fromkeys(orders.queries)), indexes),
                layers.grey(orders.texts),
            ]
        )
        literature = await pool.screen(await pool.add(literature, _candidates([*boolean, *grey])))
        closed, overlap = brief.is_trend, 0.0
        if not brief.is_trend:
            literature, closed = await self._follow_citations(literature, layers)
            known = len(literature.records)
            similar = [work for text in orders.texts for work in await layers.semantic(text)]
            literature = await pool.add(literature, _candidates(similar))
            overlap = 1 - (len(literature.records) - known) / len(similar) if similar else 0
            literature = await pool.screen(literature)
        searches = sorted(
            layers.searches, key=lambda each: (each.layer != "Boolean", each.layer, each.index)
        )
        literature = literature.but(rounds=number, searches=(*literature.searches, *searches))
        # A round in which nothing was asked, or nothing answered, says nothing about saturation.
        searched = any(
            s.hits is not None and s.layer in ("Boolean", "semantic", "web") for s in searches
        )
        return literature.but(
            saturation=gates.saturation(literature, plan, brief, before * searched, closed, overlap)
        )

    async def _follow_citations(
        self, literature: Literature, layers: Layers
    ) -> tuple[Literature, bool]:
        """Layers 2 and 3, and whether chaining found nothing that was not already collected."""
        core = [each.work for each in literature.included[:CORE_PAPERS]]
        cited = await layers.backward(core) if core else None
        if not cited:
            return literature, cited is not None
        known = len(literature.records)
        foundations = [work for work, _ in sorted(cited, key=lambda each: -each[1])]
        citing, outdated = await layers.forward(
            foundations, self.pool.brief.year - gates.RECENT_YEARS + 1
        )
        chained = [
            Screened(work=work, cited_by_core=count, outdated=work.key in outdated)
            for work, count in cited
        ]
        literature = await self.pool.add(literature, chained)
        closed = len(literature.records) == known
        return await self.pool.add(literature, _candidates(citing)), closed


def _candidates(works: Sequence[Work]) -> list[Screened]:
    return [Screened(work=work) for work in works]
