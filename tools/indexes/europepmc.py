"""Europe PMC, which holds PubMed, and open full texts as JATS."""

import asyncio
from dataclasses import replace
from typing import Any
from urllib.parse import quote

from tools.indexes.index import AGENT, PAGE, Hits, Index
from tools.indexes.query import Query
from tools.library.fields import make_work
from tools.net.http import Service
from tools.reading.jats import read_jats
from tools.records.document import Document
from tools.records.work import Author, Work


class EuropePmc(Index):
    def describe(self) -> Service:
        return Service("Europe PMC", self.settings.urls.europepmc, 0.15, 4)

    def syntax(self, query: Query) -> str:
        text = query.boolean(lambda term, title: f"{'TITLE' if title else 'TITLE_ABS'}:{term}")
        dated = query.since or query.until
        return (
            f"({text}) AND PUB_YEAR:[{query.since or 1000} TO {query.until or 2999}]"
            if dated
            else text
        )

    async def page(self, query: Query, cursor: str | None) -> Hits:
        params = {
            "query": self.syntax(query),
            "format": "json",
            "resultType": "core",
            "pageSize": PAGE,
            "cursorMark": cursor or "*",
        }
        reply = await self.http.json(self.service, "/search", params, AGENT)
        return Hits(
            int(reply["hitCount"]),
            list(map(_work, reply["resultList"]["result"])),
            reply.get("nextCursorMark"),
        )

    async def full_text(self, pmcid: str) -> Document:
        service = replace(self.service, refusals=(500,))  # Its answer for a text that is not open.
        text = await self.http.text(service, f"/{quote(pmcid, safe='')}/fullTextXML", {})
        with self.reading():
            return await asyncio.to_thread(read_jats, text)


def _work(item: dict[str, Any]) -> Work:
    def listed(group: str, name: str) -> list[Any]:
        return list((item.get(group) or {}).get(name) or ())

    issue = item.get("journalInfo") or {}
    authors = [
        Author(
            family=each.get("lastName") or each.get("collectiveName") or each.get("fullName") or "",
            given=each.get("firstName") or each.get("initials") or "",
        )
        for each in listed("authorList", "author")
    ]
    return make_work(
        key=item["id"],
        title=item.get("title"),
        authors=authors or item.get("authorString", "").rstrip(".").split(","),
        year=item.get("pubYear"),
        doi=item.get("doi"),
        url=f"https://europepmc.org/article/{item.get('source', 'MED')}/{item['id']}",
        venue=(issue.get("journal") or {}).get("title") or item.get("journalTitle"),
        volume=issue.get("volume"),
        issue=issue.get("issue"),
        pages=item.get("pageInfo"),
        type={"PPR": "preprint", "ETH": "thesis", "NBK": "book"}.get(
            item.get("source", ""), "article"
        ),
        types=listed("pubTypeList", "pubType") or item.get("pubType", "").split(";"),
        abstract=item.get("abstractText"),
        keywords=filter(None, listed("keywordList", "keyword")),
        language=item.get("language"),
        cited_by=item.get("citedByCount"),
        ids={"pmid": item.get("pmid"), "pmcid": item.get("pmcid")},
        full_text_urls=[
            each.get("url")
            for each in listed("fullTextUrlList", "fullTextUrl")
            if each.get("availabilityCode") in ("OA", "F") and each.get("documentStyle") == "pdf"
        ],
        origin="Europe PMC",
    )
