"""What the indexes know of one work: its record, its retraction, and its open full text."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from urllib.parse import quote

from tools.indexes.crossref import Crossref
from tools.indexes.europepmc import EuropePmc
from tools.indexes.openalex import OpenAlex
from tools.net.failure import ServiceFailure
from tools.net.fetching import Fetcher
from tools.net.http import Http, Service
from tools.ranking.lexical import terms
from tools.records.document import Document
from tools.records.work import Work

_MOST_ADDRESSES = 3
_LEAST_TITLE_WORDS = 0.6


class Lookup:
    def __init__(self, http: Http) -> None:
        self._http = http
        self.fetcher = Fetcher(http)

    async def record(self, doi: str) -> Work | None:
        """None if no index has the DOI. Raises ServiceFailure if that could not be learned."""
        try:
            if found := await OpenAlex(self._http).by_doi(doi):
                return found
        except ServiceFailure:
            return await Crossref(self._http).by_doi(doi)  # It raises in turn if it is down too.
        return await Crossref(self._http).by_doi(doi)

    async def is_registered(self, doi: str) -> bool:
        """The resolver also knows the DOIs of agencies other than Crossref."""
        service = Service("doi.org", self._http.settings.urls.doi, 0.1, 4)
        try:
            return bool(
                (await self._http.json(service, f"/api/handles/{quote(doi)}", {})).get(
                    "responseCode"
                )
                != 100
            )
        except ServiceFailure as error:
            if error.status == 404:
                return False
            raise

    async def full_text(self, work: Work) -> Document:
        """Raises ServiceFailure with the reason that there is none."""
        ways: list[Callable[[], Awaitable[Document]]] = []
        if pmcid := work.ids.get("pmcid"):
            ways.append(partial(EuropePmc(self._http).full_text, pmcid))
        ways += [
            partial(self.fetcher.document, url) for url in work.full_text_urls[:_MOST_ADDRESSES]
        ]
        if work.doi and self._http.settings.contact_email:
            ways.append(partial(self._through_unpaywall, work.doi))
        reason = "no open copy is known"
        for way in ways:
            try:
                document = await way()
            except ServiceFailure as error:
                reason = str(error)
                continue
            if await asyncio.to_thread(_is_text_of, work, document):
                return document
            reason = "the open copy is only a landing page, or another work"
        raise ServiceFailure(reason)

    async def _through_unpaywall(self, doi: str) -> Document:
        settings = self._http.settings
        service = Service(
            "Unpaywall", settings.urls.unpaywall, 0.1, 4, {"email": settings.contact_email or ""}
        )
        best = (await self._http.json(service, f"/{quote(doi)}", {})).get("best_oa_location") or {}
        if not (url := best.get("url_for_pdf") or best.get("url")):
            raise ServiceFailure("no open copy is known")
        return await self.fetcher.document(url)


def _is_text_of(work: Work, document: Document) -> bool:
    wanted = set(terms(work.title))
    opening = set(terms(f"{document.work.title} {document.text[:5000]}"))
    longer = document.page_count or len(document.text) > len(work.abstract) + 1000
    return bool(longer) and len(wanted & opening) >= _LEAST_TITLE_WORDS * len(wanted)
