"""ERIC, the index of education research."""

from typing import Any

from tools.indexes.index import AGENT, PAGE, Hits, Index
from tools.indexes.query import Query
from tools.library.fields import as_list, make_work
from tools.net.http import Service
from tools.records.work import Work

_FIELDS = (
    "id,title,author,description,subject,publicationdateyear,publicationtype,peerreviewed,"
    "source,url,language,e_fulltextauth"
)


class Eric(Index):
    def describe(self) -> Service:
        return Service("ERIC", self.settings.urls.eric, 0.5)

    def syntax(self, query: Query) -> str:
        text = query.boolean(lambda term, title: f"title:{term}" if title else term, "AND NOT")
        dated = query.since or query.until
        return (
            f"{text} AND publicationdateyear:[{query.since or 1000} TO {query.until or 2999}]"
            if dated
            else text
        )

    async def page(self, query: Query, cursor: str | None) -> Hits:
        start = int(cursor or 0)
        params = {
            "search": self.syntax(query),
            "format": "json",
            "start": start,
            "rows": PAGE,
            "fields": _FIELDS,
        }
        reply = (await self.http.json(self.service, "/", params, AGENT))["response"]
        return Hits(
            int(reply["numFound"]), list(map(_work, reply["docs"])), str(start + len(reply["docs"]))
        )


def _work(item: dict[str, Any]) -> Work:
    number, types = item["id"], as_list(item.get("publicationtype"))
    hosted = str(item.get("e_fulltextauth")).lower() in ("1", "true", "t")
    return make_work(
        key=number,
        title=item.get("title"),
        authors=as_list(item.get("author")),
        year=item.get("publicationdateyear"),
        doi=item.get("url"),
        url=f"https://eric.ed.gov/?id={number}",
        venue=item.get("source"),
        type="article" if number.startswith("EJ") else " ".join(types),
        abstract=item.get("description"),
        keywords=as_list(item.get("subject")),
        language="".join(as_list(item.get("language"))[:1]),
        peer_reviewed={"T": True, "F": False}.get(item.get("peerreviewed", "")),
        ids={"eric": number},
        full_text_urls=[f"https://files.eric.ed.gov/fulltext/{number}.pdf"] * hosted,
        origin="ERIC",
    )
