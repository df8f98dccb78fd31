"""The four layers of search.

Each request is recorded, and one that fails does not stop the rest.
"""

from collections import Counter
from collections.abc import Awaitable, Sequence
from dataclasses import dataclass, field

from agents.strategist.brief import Brief
from tools.budget import OverBudget
from tools.concurrency import at_once
from tools.indexes import INDEXES
from tools.indexes.index import PAGE, Hits
from tools.indexes.openalex import OpenAlex
from tools.indexes.query import Query
from tools.indexes.semanticscholar import SemanticScholar
from tools.net.failure import ServiceFailure
from tools.net.http import Http
from tools.net.publishers import kind_of_publisher
from tools.net.web import QUERY_CHARACTERS, Web, shorten
from tools.records.literature import Layer, Search
from tools.records.work import Work, WorkKind

TOO_FEW_HITS = 20
TOO_MANY_HITS = 500
MOST_PER_SEARCH = 200
WIDER_YEARS = 5
MOST_CHAINED = 20
MOST_TRACKED = 3
_WEB_KINDS: dict[str, WorkKind] = {
    "institutional": "report",
    "consulting": "report",
    "media": "news",
    "blog": "news",
}


def relaxations(query: Query, brief: Brief) -> list[tuple[Query, str]]:
    """Each is looser than the last. Years that the user set are never widened."""
    since = query.since - WIDER_YEARS if query.since and not brief.request.since else query.since
    steps = [
        (
            query.but(excluded=(), since=since, exact=False),
            "relaxed: no NOT, no phrases, wider years",
        )
    ]
    if len(query.concepts) > 1:
        steps.append(
            (
                steps[0][0].but(concepts=query.concepts[: (len(query.concepts) + 1) // 2]),
                "relaxed: fewer concepts",
            )
        )
    return steps


@dataclass
class Layers:
    """The searches of one round."""

    http: Http
    web: Web | None
    brief: Brief
    round: int
    searches: list[Search] = field(default_factory=list)

    async def boolean(self, queries: Sequence[Query], indexes: Sequence[str]) -> list[Work]:
        found = await at_once(self._boolean(query, name) for query in queries for name in indexes)
        return [work for works in found for work in works]

    async def _boolean(self, query: Query, name: str) -> list[Work]:
        index = INDEXES[name](self.http)

        async def ask(query: Query, note: str = "", most: int = PAGE) -> Hits | None:
            return await self._record(
                "Boolean", name, index.syntax(query), index.search(query, most), note
            )

        hits = await ask(query)
        works = hits.works if hits else []
        if hits and index.is_boolean and hits.total > TOO_MANY_HITS:
            tighter = await ask(
                query.but(in_title=True), "tightened: first concept in the title", MOST_PER_SEARCH
            )
            return works + (tighter.works if tighter else [])
        if hits and index.is_boolean and hits.total > len(works) >= PAGE:
            # The first page comes from the cache, and the longer search replaces its record.
            first = next(
                s for s in self.searches if (s.index, s.query) == (name, index.syntax(query))
            )
            if longer := await ask(query, most=MOST_PER_SEARCH):
                self.searches.remove(first)
                return longer.works
        asked = {index.syntax(query)}
        for looser, note in relaxations(query, self.brief):
            if hits and hits.total < TOO_FEW_HITS and index.syntax(looser) not in asked:
                asked.add(index.syntax(looser))
                hits = await ask(looser, note)
                works = works + (hits.works if hits else [])
        return works

    async def backward(self, core: Sequence[Work]) -> list[tuple[Work, int]] | None:
        """The works that several core papers cite, each with how many do.

        None if that is unknown.
        """
        counts = Counter(reference for work in core for reference in work.references)
        most = MOST_CHAINED * (2 if self.brief.paper_type == "theoretical" else 1)
        shared = [reference for reference, count in counts.most_common(most) if count > 1]
        about = f"works cited by two or more of {len(core)} core papers"
        if counts and not shared:
            return []
        if shared and (
            hits := await self._record(
                "backward chaining",
                "OpenAlex",
                about,
                _as_hits(OpenAlex(self.http).resolve(shared)),
            )
        ):
            return [
                (work, counts[work.ids["openalex"]] + counts[work.doi or ""]) for work in hits.works
            ]
        if not (dois := [work.doi for work in core if work.doi]):
            return None
        cited: Counter[str] = Counter()

        async def through_semantic_scholar() -> list[Work]:
            lists = await at_once(
                SemanticScholar(self.http).linked(doi, "references") for doi in dois
            )
            by_key = {work.key: work for works in lists for work in works}
            cited.update(work.key for works in lists for work in works)
            return [by_key[key] for key, count in cited.most_common(most) if count > 1]

        hits = await self._record(
            "backward chaining", "Semantic Scholar", about, _as_hits(through_semantic_scholar())
        )
        return [(work, cited[work.key]) for work in hits.works] if hits and cited else None

    async def forward(
        self, foundations: Sequence[Work], since: int
    ) -> tuple[list[Work], list[str]]:
        """Recent work that cites the foundations, and the keys of those that none cites."""
        found: list[Work] = []
        outdated = []
        for work in foundations[:MOST_TRACKED]:
            about, hits = f"works since {since} that cite {work.label}", None
            if "openalex" in work.ids:
                hits = await self._record(
                    "forward tracking", "OpenAlex", about, OpenAlex(self.http).citing(work, since)
                )
                outdated += [work.key] if hits and not hits.total else []
            if not hits and work.doi:
                citing = SemanticScholar(self.http).linked(work.doi, "citations")
                hits = await self._record(
                    "forward tracking", "Semantic Scholar", about, _as_hits(citing, since)
                )
            found += hits.works if hits else []
        return found, outdated

    async def semantic(self, text: str) -> list[Work]:
        for index in (SemanticScholar(self.http), OpenAlex(self.http)):
            if hits := await self._record(
                "semantic", index.service.name, text, index.similar(text)
            ):
                return hits.works
        return []

    async def grey(self, texts: Sequence[str]) -> list[Work]:
        if not (web := self.web):
            return []
        queries = [shorten(text, QUERY_CHARACTERS) for text in texts]
        found = await at_once(
            self._record("web", "Tavily", q, _as_hits(web.search(q, "strategist"))) for q in queries
        )
        return [_typed(work) for hits in found if hits for work in hits.works]

    async def _record(
        self, layer: Layer, index: str, query: str, request: Awaitable[Hits], note: str = ""
    ) -> Hits | None:
        search = Search(round=self.round, layer=layer, index=index, query=query, note=note)
        try:
            hits = await request
        except (ServiceFailure, OverBudget) as error:
            self.searches.append(search.but(note=str(error)))
            return None
        self.searches.append(search.but(hits=hits.total, retrieved=len(hits.works)))
        return hits


async def _as_hits(request: Awaitable[list[Work]], since: int = 0) -> Hits:
    works = [work for work in await request if (work.year or 0) >= since]
    return Hits(len(works), works)


def _typed(hit: Work) -> Work:
    """A known kind of publisher tells what a web page is. Any other page stays unknown."""
    kind = _WEB_KINDS.get(kind_of_publisher(hit.key))
    return hit.but(kind=kind, peer_reviewed=False) if kind else hit
