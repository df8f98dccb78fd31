"""Tavily and the scholarly indexes, at the wire, over one list of papers."""

import re
from dataclasses import dataclass, field
from xml.sax.saxutils import escape

from tests.doubles.server import Response, Server
from tools.ranking.lexical import terms

NAMES = (
    "openalex",
    "europepmc",
    "arxiv",
    "semanticscholar",
    "crossref",
    "eric",
    "unpaywall",
    "doi",
    "tavily",
)
_SYNTAX = re.compile(
    r"\w+:\[.*?\]|(?:from|to)_publication_date:\S+|[\w.]+:|\b(?:AND|OR|NOT|ANDNOT)\b"
)


@dataclass
class Paper:
    number: int
    title: str
    abstract: str
    year: int | None = 2025
    authors: tuple = ("Ada Exampleson",)
    cites: tuple = ()
    cited_by: int = 3
    retracted: bool = False
    open_url: str | None = None
    jats: str | None = None
    searchable: bool = True
    words: set = field(init=False)

    def __post_init__(self):
        self.doi = f"10.5555/paper.{self.number}"
        self.words = set(terms(f"{self.title} {self.abstract}"))


class Services(Server):
    """Each service has its own path prefix. A search ranks by shared words."""

    def __init__(self):
        super().__init__()
        self.papers = []
        self.web = {}
        """Title and text by address."""

    @property
    def urls(self):
        return {name: f"{self.url}/{name}" for name in NAMES}

    def calls_to(self, name):
        return [call for call in self.calls if call.path.startswith(f"/{name}")]

    def respond(self, call):
        _, name, path = (call.path + "/").split("/", 2)
        reply = getattr(self, name)(path.rstrip("/"), call.body or call.query)
        return Response({"error": "not found"}, 404) if reply is None else Response(reply)

    def _search(self, query, start, size):
        wanted = set(terms(_SYNTAX.sub(" ", query)))
        hits = [
            p for p in self.papers if p.searchable and len(wanted & p.words) >= min(2, len(wanted))
        ]
        hits.sort(key=lambda paper: -len(wanted & paper.words))
        return len(hits), hits[int(start) : int(start) + int(size)]

    def _by_doi(self, doi):
        return next((paper for paper in self.papers if paper.doi == doi), None)

    def openalex(self, path, query):
        if path.startswith("works/doi:"):
            return (paper := self._by_doi(path.removeprefix("works/doi:"))) and _openalex(paper)
        kind, _, value = query.get("filter", "").partition(":")
        if kind in ("openalex", "doi", "cites"):
            names = value.split(",")[0].split("|")
            hits = [
                p
                for p in self.papers
                if ({f"W{n}" for n in p.cites} if kind == "cites" else {f"W{p.number}", p.doi})
                & set(names)
            ]
            total = len(hits)
        else:
            size = int(query["per_page"])
            total, hits = self._search(
                value or query["search.semantic"], (int(query.get("page", 1)) - 1) * size, size
            )
        return {"meta": {"count": total}, "results": list(map(_openalex, hits))}

    def europepmc(self, path, query):
        if path.endswith("fullTextXML"):
            return next((p.jats for p in self.papers if path.startswith(f"PMC{p.number}/")), None)
        start = int(query["cursorMark"].replace("*", "0"))
        total, hits = self._search(query["query"], start, query["pageSize"])
        results = [
            {
                "id": str(p.number),
                "source": "MED",
                "pmid": str(p.number),
                "doi": p.doi,
                "title": p.title,
                "pubYear": str(p.year),
                "abstractText": p.abstract,
                "authorString": ", ".join(p.authors) + ".",
                "journalInfo": {"journal": {"title": "Fictional Journal"}},
                "pmcid": p.jats and f"PMC{p.number}",
                "pubTypeList": {
                    "pubType": ["Journal Article"] + ["Retracted Publication"] * p.retracted
                },
            }
            for p in hits
        ]
        return {
            "hitCount": total,
            "nextCursorMark": str(start + len(hits)),
            "resultList": {"result": results},
        }

    def arxiv(self, path, query):
        total, hits = self._search(query["search_query"], query["start"], query["max_results"])
        entries = "".join(
            f"<entry><id>http://arxiv.org/abs/2501.{p.number:05}v2</id><title>{escape(p.title)}</title>"
            f"<summary>{escape(p.abstract)}</summary><published>{p.year}-01-02T00:00:00Z</published>"
            + "".join(f"<author><name>{escape(name)}</name></author>" for name in p.authors)
            + "</entry>"
            for p in hits
        )
        spaces = (
            'xmlns="http://www.w3.org/2005/Atom" xmlns:o="http://a9.com/-/spec/opensearch/1.1/"'
        )
        return f"<feed {spaces}><o:totalResults>{total}</o:totalResults>{entries}</feed>"

    def semanticscholar(self, path, query):
        if found := re.fullmatch(r"paper/DOI:(.+)/(references|citations)", path):
            if not (paper := self._by_doi(found[1])):
                return None
            if found[2] == "references":
                return {
                    "data": [{"citedPaper": _s2(p)} for p in self.papers if p.number in paper.cites]
                }
            return {
                "data": [{"citingPaper": _s2(p)} for p in self.papers if paper.number in p.cites]
            }
        start = int(query.get("offset", 0))
        total, hits = self._search(query["query"], start, query["limit"])
        more = {"next": start + len(hits)} if start + len(hits) < total else {}
        return {
            "total": total,
            "offset": start,
            **more,
            **({"data": list(map(_s2, hits))} if hits else {}),
        }

    def crossref(self, path, query):
        if path.startswith("works/"):
            return (paper := self._by_doi(path.removeprefix("works/"))) and {
                "message": _crossref(paper)
            }
        total, hits = self._search(query["query"], query["offset"], query["rows"])
        return {"message": {"total-results": total, "items": list(map(_crossref, hits))}}

    def eric(self, path, query):
        total, hits = self._search(query["search"], query["start"], query["rows"])
        docs = [
            {
                "id": f"EJ{p.number}",
                "title": p.title,
                "author": list(p.authors),
                "description": p.abstract,
                "publicationdateyear": p.year,
                "peerreviewed": "T",
            }
            for p in hits
        ]
        return {"response": {"numFound": total, "docs": docs}}

    def unpaywall(self, path, query):
        return (paper := self._by_doi(path)) and {
            "best_oa_location": paper.open_url and {"url_for_pdf": paper.open_url}
        }

    def doi(self, path, query):
        return self._by_doi(path.removeprefix("api/handles/")) and {"responseCode": 1}

    def tavily(self, path, body):
        if path == "extract":
            return {
                "results": [
                    {"url": url, "raw_content": self.web[url][1]}
                    for url in body["urls"]
                    if url in self.web
                ],
                "failed_results": [],
            }
        wanted = set(terms(body["query"]))
        hits = [
            {"url": url, "title": title, "content": text[:300]}
            for url, (title, text) in self.web.items()
            if wanted & set(terms(text))
        ]
        return {"query": body["query"], "results": hits[: body["max_results"]]}


def _openalex(paper):
    positions = {}
    for place, word in enumerate(paper.abstract.split()):
        positions.setdefault(word, []).append(place)
    return {
        "id": f"https://openalex.org/W{paper.number}",
        "doi": f"https://doi.org/{paper.doi}",
        "title": paper.title,
        "publication_year": paper.year,
        "type": "article",
        "primary_location": {
            "source": {"display_name": "Fictional Journal", "type": "journal", "is_core": True}
        },
        "best_oa_location": paper.open_url and {"pdf_url": paper.open_url},
        "authorships": [{"author": {"display_name": name}} for name in paper.authors],
        "cited_by_count": paper.cited_by,
        "is_retracted": paper.retracted,
        "referenced_works": [f"https://openalex.org/W{number}" for number in paper.cites],
        "abstract_inverted_index": positions,
    }


def _s2(paper):
    return {
        "paperId": f"{paper.number:012x}" + "0" * 28,
        "title": paper.title,
        "abstract": paper.abstract,
        "year": paper.year,
        "authors": [{"name": name} for name in paper.authors],
        "venue": "Fictional Journal",
        "publicationTypes": ["JournalArticle"],
        "externalIds": {"DOI": paper.doi},
    }


def _crossref(paper):
    return {
        "DOI": paper.doi,
        "type": "journal-article",
        "title": [paper.title],
        "abstract": f"<jats:p>{escape(paper.abstract)}</jats:p>",
        "container-title": ["Fictional Journal"],
        "issued": {"date-parts": [[paper.year]]},
        "author": [
            {"given": name.rpartition(" ")[0], "family": name.rpartition(" ")[2]}
            for name in paper.authors
        ],
        "updated-by": [{"type": "correction"}] + [{"type": "retraction"}] * paper.retracted,
    }
