"""Crossref: ranked search, and the record of a DOI with its retraction."""

from typing import Any
from urllib.parse import quote

from tools.indexes.index import AGENT, PAGE, Hits, Index
from tools.indexes.query import Query
from tools.library.csl_json import from_csl
from tools.net.failure import ServiceFailure
from tools.net.http import Service
from tools.net.web import shorten
from tools.records.work import Work

_WITHDRAWN = ("retraction", "withdrawal", "removal")


class Crossref(Index):
    is_boolean = False

    def describe(self) -> Service:
        email = self.settings.contact_email
        return Service(
            "Crossref",
            self.settings.urls.crossref,
            1 / 3 if email else 1,
            1,
            {"mailto": email} if email else {},
        )

    def syntax(self, query: Query) -> str:
        return shorten(query.keywords(), 300)

    async def page(self, query: Query, cursor: str | None) -> Hits:
        offset = int(cursor or 0)
        filters = [
            "has-abstract:true",
            query.since and f"from-pub-date:{query.since}",
            query.until and f"until-pub-date:{query.until}",
        ]
        params = {
            "query": self.syntax(query),
            "filter": ",".join(map(str, filter(None, filters))),
            "rows": PAGE,
            "offset": offset,
        }
        message = (await self.http.json(self.service, "/works", params, AGENT))["message"]
        return Hits(
            int(message["total-results"]),
            list(map(_work, message["items"])),
            str(offset + len(message["items"])),
        )

    async def by_doi(self, doi: str) -> Work | None:
        try:
            reply = await self.http.json(self.service, f"/works/{quote(doi)}", {})
        except ServiceFailure as error:
            if error.status == 404:
                return None
            raise
        with self.reading():
            return _work(reply["message"])


def _work(item: dict[str, Any]) -> Work:
    published = (item.get("relation") or {}).get("is-preprint-of") or [{}]
    updates = [*item.get("updated-by", ()), *item.get("update-to", ())]
    return from_csl(
        {**item, "id": item["DOI"].lower()},
        retracted=any(each.get("type") in _WITHDRAWN for each in updates),
        cited_by=item.get("is-referenced-by-count"),
        references=[each["DOI"].lower() for each in item.get("reference", ()) if "DOI" in each],
        ids={"published": published[0].get("id", "").lower()},
        origin="Crossref",
    )
