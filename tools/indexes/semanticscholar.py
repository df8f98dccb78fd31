"""Semantic Scholar: ranked search, and citations when OpenAlex cannot give them."""

from typing import Any
from urllib.parse import quote

from tools.indexes.index import AGENT, PAGE, Hits, Index
from tools.indexes.query import Query
from tools.library.fields import make_work
from tools.net.http import Service
from tools.net.web import shorten
from tools.records.work import Work

_FIELDS = (
    "title,abstract,year,authors,venue,journal,externalIds,url,citationCount,"
    "publicationTypes,openAccessPdf"
)
_QUERY_CHARACTERS = 300
_MOST_RESULTS = 1000


class SemanticScholar(Index):
    is_boolean = False

    def describe(self) -> Service:
        key = self.settings.keys.semanticscholar
        headers = {"x-api-key": key.get_secret_value()} if key else {}
        return Service("Semantic Scholar", self.settings.urls.semanticscholar, 1, headers=headers)

    def syntax(self, query: Query) -> str:
        return shorten(query.keywords(), _QUERY_CHARACTERS)

    async def page(self, query: Query, cursor: str | None) -> Hits:
        years = (
            {"year": f"{query.since or ''}-{query.until or ''}"}
            if query.since or query.until
            else {}
        )
        return await self._search(
            query=self.syntax(query), offset=int(cursor or 0), limit=PAGE, **years
        )

    async def similar(self, text: str) -> Hits:
        return await self._search(
            query=shorten(text.replace("-", " "), _QUERY_CHARACTERS), limit=50
        )

    async def linked(self, doi: str, direction: str) -> list[Work]:
        """`direction` is "references" or "citations"."""
        reply = await self.http.json(
            self.service, f"/paper/DOI:{quote(doi)}/{direction}", {"fields": _FIELDS, "limit": PAGE}
        )
        with self.reading():
            papers = (
                each.get("citedPaper") or each.get("citingPaper") or {}
                for each in reply["data"] or ()
            )
            return [_work(paper) for paper in papers if paper.get("paperId") and paper.get("title")]

    async def _search(self, **params: Any) -> Hits:
        reply = await self.http.json(
            self.service, "/paper/search", {**params, "fields": _FIELDS}, AGENT
        )
        with self.reading():
            more = reply.get("next") and reply["next"] + PAGE < _MOST_RESULTS
            return Hits(
                int(reply["total"]),
                list(map(_work, reply.get("data") or ())),
                str(reply["next"]) if more else None,
            )


def _work(item: dict[str, Any]) -> Work:
    ids, journal = item.get("externalIds") or {}, item.get("journal") or {}
    types = item.get("publicationTypes") or []
    pmcid = ids.get("PubMedCentral")
    return make_work(
        key=item["paperId"][:12],
        title=item.get("title"),
        authors=[each.get("name") or "" for each in item.get("authors") or ()],
        year=item.get("year"),
        doi=ids.get("DOI"),
        url=item.get("url"),
        venue=journal.get("name")
        or item.get("venue"),  # `venue` can still name the preprint server.
        volume=journal.get("volume"),
        pages=journal.get("pages"),
        type=next(
            (
                each
                for each in ("Conference", "JournalArticle", "BookSection", "Book", "News")
                if each in types
            ),
            "",
        ),
        types=types,
        abstract=item.get("abstract"),
        cited_by=item.get("citationCount"),
        ids={
            "s2": item["paperId"],
            "pmid": ids.get("PubMed"),
            "pmcid": pmcid and f"PMC{pmcid}",
            "arxiv": ids.get("ArXiv"),
        },
        full_text_urls=[(item.get("openAccessPdf") or {}).get("url")],
        origin="Semantic Scholar",
    )
