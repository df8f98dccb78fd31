"""arXiv."""

import re

from tools.formats import Element, parse_xml, text_of
from tools.indexes.index import AGENT, PAGE, Hits, Index
from tools.indexes.query import Query
from tools.library.fields import make_work
from tools.net.failure import ServiceFailure
from tools.net.http import Service
from tools.records.work import Work


class Arxiv(Index):
    def describe(self) -> Service:
        return Service("arXiv", self.settings.urls.arxiv, 3)

    def syntax(self, query: Query) -> str:
        text = query.boolean(lambda term, title: f"{'ti' if title else 'all'}:{term}", "ANDNOT")
        dates = f"submittedDate:[{query.since or 1991}01010000 TO {query.until or 2099}12312359]"
        return f"({text}) AND {dates}" if query.since or query.until else text

    async def page(self, query: Query, cursor: str | None) -> Hits:
        start = int(cursor or 0)
        params = {
            "search_query": self.syntax(query),
            "start": start,
            "max_results": PAGE,
            "sortBy": "relevance",
        }
        feed = parse_xml(await self.http.text(self.service, "/query", params, AGENT))
        entries = feed.findall("{*}entry")
        if entries and "/api/errors" in text_of(entries[0].find("{*}id")):
            raise ServiceFailure(
                f"arXiv refused the query: {text_of(entries[0].find('{*}summary'))}"
            )
        return Hits(
            int(text_of(feed.find("{*}totalResults"))),
            list(map(_work, entries)),
            str(start + len(entries)),
        )


def _work(entry: Element) -> Work:
    def text(name: str) -> str:
        return text_of(entry.find(f"{{*}}{name}"))

    number = re.sub(r"^.*/abs/|v\d+$", "", text("id"))
    return make_work(
        key=f"arXiv:{number}",
        title=text("title"),
        authors=[text_of(name) for name in entry.findall("{*}author/{*}name")],
        year=text("published"),
        url=f"https://arxiv.org/abs/{number}",
        venue="arXiv",
        abstract=text("summary"),
        ids={"arxiv": number, "published": text("doi").lower()},
        full_text_urls=[link.get("href") for link in entry.findall("{*}link[@title='pdf']")],
        origin="arXiv",
    )
