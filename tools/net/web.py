"""Web search and page extraction, through Tavily."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import httpx

from tools.budget import Meter
from tools.concurrency import Limiters, at_once
from tools.errors import BadInput
from tools.net.failure import ServiceFailure
from tools.records.work import Work, find_doi, find_year
from tools.settings import Settings
from tools.storage import Json, Store, fingerprint

QUERY_CHARACTERS = 400
_URLS_PER_EXTRACT = 20
_REQUESTS_PER_MINUTE = 100


def shorten(query: str, most: int) -> str:
    """Cut a query to a service's limit, at the end of a word where there is one."""
    return query if len(query) <= most else query[: most + 1].rsplit(" ", 1)[0][:most]


@dataclass
class Web:
    """Built only when there is a key: with none, the SDK would call the service anyway."""

    settings: Settings
    limiters: Limiters
    store: Store
    meter: Meter

    async def search(self, query: str, agent: str, most: int = 10) -> list[Work]:
        reply = await self._request(
            "search", agent, query=shorten(query, QUERY_CHARACTERS), max_results=most
        )
        return [
            Work(
                key=hit["url"],
                title=hit.get("title") or hit["url"],
                url=hit["url"],
                doi=find_doi(hit["url"]) if "doi.org/" in hit["url"] else None,
                year=find_year(hit.get("published_date")),
                abstract=hit.get("content") or "",
                kind="web",
                origin="Tavily",
            )
            for hit in reply["results"]
            if hit.get("url")
        ]

    async def extract(self, urls: Sequence[str], agent: str) -> dict[str, str]:
        """The Markdown of each page that could be had."""
        batches = [
            list(urls[n : n + _URLS_PER_EXTRACT]) for n in range(0, len(urls), _URLS_PER_EXTRACT)
        ]
        replies = await at_once(self._request("extract", agent, urls=batch) for batch in batches)
        pages = [page for reply in replies for page in reply["results"]]
        return {page["url"]: page["raw_content"] for page in pages if page.get("raw_content")}

    async def _request(self, method: str, agent: str, **arguments: Any) -> Json:
        key = fingerprint("tavily", method, arguments)
        if stored := await self.store.get("requests", key):
            return stored
        if method == "search":
            await self.meter.count_search(agent)
        client = await asyncio.to_thread(self._client)
        try:
            reply = await self._with_retries(getattr(client, method), arguments)
        finally:
            await client.close()
        await self.store.put("requests", key, reply)
        return reply

    def _client(self) -> Any:
        from tavily import AsyncTavilyClient

        assert self.settings.keys.tavily
        key = self.settings.keys.tavily.get_secret_value()
        return AsyncTavilyClient(key, api_base_url=self.settings.urls.tavily)

    async def _with_retries(self, method: Any, arguments: Json) -> Json:
        from tavily import errors

        limiter = self.limiters.of("Tavily", 5, 60 / _REQUESTS_PER_MINUTE * self.settings.pace)
        passing = (errors.UsageLimitExceededError, errors.TimeoutError, httpx.HTTPError, ValueError)
        cause = ""
        for attempt in range(self.settings.attempts):
            await asyncio.sleep(self.settings.retry_wait * (2**attempt - 1))
            try:
                async with limiter.slot():
                    reply = await method(**arguments, timeout=min(60, self.settings.timeout))
            except errors.InvalidAPIKeyError:
                raise BadInput("The Tavily key was refused. Check TAVILY_API_KEY.") from None
            except (errors.ForbiddenError, errors.BadRequestError) as error:
                cause = str(error)
                break
            except passing as error:
                cause = str(error).partition("\n")[0] or type(error).__name__
                continue
            if isinstance(reply, dict) and isinstance(reply.get("results"), list):
                return reply
            cause = "its reply was malformed"
        raise ServiceFailure(f"Tavily failed: {self.settings.keys.redact(cause)}")
