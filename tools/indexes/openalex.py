"""OpenAlex: search, citations in both directions, and look-ups by DOI."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any
from urllib.parse import quote

from tools.indexes.index import AGENT, PAGE, Hits, Index
from tools.indexes.query import Query
from tools.library.fields import make_work
from tools.net.failure import ServiceFailure
from tools.net.http import Service
from tools.records.work import Work

_FIELDS = (
    "id,doi,title,publication_year,ids,language,type,primary_location,best_oa_location,open_access,"
    "authorships,cited_by_count,citation_normalized_percentile,biblio,is_retracted,"
    "referenced_works,"
    "abstract_inverted_index"
)
_MOST_IN_A_FILTER = 50


class OpenAlex(Index):
    def describe(self) -> Service:
        key = self.settings.keys.openalex
        credentials = {"api_key": key.get_secret_value()} if key else {}
        return Service("OpenAlex", self.settings.urls.openalex, 0.1, 4, credentials)

    def syntax(self, query: Query) -> str:
        filters = [f"title_and_abstract.search:{query.boolean()}"]
        filters += [
            f"title.search:{Query(concepts=query.concepts[:1], exact=query.exact).boolean()}"
        ] * query.in_title
        return ",".join(filters + _years(query.since, query.until))

    async def page(self, query: Query, cursor: str | None) -> Hits:
        number = int(cursor or 1)  # Cursors may need a key, and page numbers do not.
        hits = await self._list(AGENT, filter=self.syntax(query), page=number)
        return hits._replace(following=str(number + 1))

    async def similar(self, text: str) -> Hits:
        return await self._list(AGENT, **{"search.semantic": text[:1500], "per_page": 50})

    async def citing(self, work: Work, since: int) -> Hits:
        filters = ",".join([f"cites:{work.ids['openalex']}", *_years(since, None)])
        return await self._list("", filter=filters, sort="cited_by_count:desc", per_page=25)

    async def resolve(self, references: Sequence[str]) -> list[Work]:
        """The works behind OpenAlex ids and DOIs."""
        works: list[Work] = []
        for name, is_doi in (("openalex", False), ("doi", True)):
            values = [
                each for each in references if each.startswith("10.") == is_doi and "," not in each
            ]
            for start in range(0, len(values), _MOST_IN_A_FILTER):
                works += (
                    await self._list(
                        "", filter=f"{name}:{'|'.join(values[start : start + _MOST_IN_A_FILTER])}"
                    )
                ).works
        return works

    async def by_doi(self, doi: str) -> Work | None:
        try:
            item = await self.http.json(
                replace(self.service, lane="look-ups"),
                f"/works/doi:{quote(doi)}",
                {"select": _FIELDS},
            )
        except ServiceFailure as error:
            if error.status == 404:
                return None
            raise
        with self.reading():
            return _work(item)

    async def _list(self, search_by: str, **params: Any) -> Hits:
        # Boolean and semantic searches are allowed one a second.
        service = (
            replace(self.service, lane="search", interval=1.1, concurrency=1)
            if search_by
            else self.service
        )
        reply = await self.http.json(
            service, "/works", {"per_page": PAGE, "select": _FIELDS, **params}, search_by
        )
        with self.reading():
            return Hits(
                int(reply["meta"]["count"]), [w for w in map(_work, reply["results"]) if w.title]
            )


def _years(since: int | None, until: int | None) -> list[str]:
    return [f"from_publication_date:{since}-01-01"] * bool(since) + [
        f"to_publication_date:{until}-12-31"
    ] * bool(until)


def _last(address: str | None) -> str:
    return (address or "").rstrip("/").rpartition("/")[2]


def _work(item: dict[str, Any]) -> Work:
    location, place, ids = (item.get(name) or {} for name in ("primary_location", "biblio", "ids"))
    venue = location.get("source") or {}
    positions = item.get("abstract_inverted_index") or {}
    pmcid = _last(ids.get("pmcid")).removeprefix("PMC")
    return make_work(
        key=_last(item["id"]),
        title=item.get("title") or item.get("display_name"),
        authors=[
            (each.get("author") or {}).get("display_name") or ""
            for each in item.get("authorships") or ()
        ],
        year=item.get("publication_year"),
        doi=item.get("doi"),
        url=location.get("landing_page_url"),
        venue=venue.get("display_name")
        or re.sub(r"^http.*", "", location.get("raw_source_name") or ""),
        volume=place.get("volume"),
        issue=place.get("issue"),
        pages="-".join(
            dict.fromkeys(filter(None, (place.get("first_page"), place.get("last_page"))))
        ),
        type="conference" if venue.get("type") == "conference" else item.get("type") or "",
        types=[item.get("type") or ""],
        abstract=" ".join(
            word for _, word in sorted((n, word) for word, at in positions.items() for n in at)
        ),
        language=item.get("language"),
        retracted=item.get("is_retracted"),
        cited_by=item.get("cited_by_count"),
        citation_percentile=(item.get("citation_normalized_percentile") or {}).get("value"),
        core_venue=venue.get("is_core"),
        ids={
            "openalex": _last(item["id"]),
            "pmid": _last(ids.get("pmid")),
            "pmcid": pmcid and f"PMC{pmcid}",
        },
        references=map(_last, item.get("referenced_works") or ()),
        full_text_urls=[
            (item.get("best_oa_location") or {}).get("pdf_url"),
            (item.get("open_access") or {}).get("oa_url"),
        ],
        origin="OpenAlex",
    )
