"""Works as CSL-JSON."""

from typing import Any

from tools.records.work import Work, WorkKind

_TYPES: dict[WorkKind, str] = {
    "article": "article-journal",
    "conference": "paper-conference",
    "book": "book",
    "chapter": "chapter",
    "thesis": "thesis",
    "report": "report",
    "preprint": "article",
    "news": "article-newspaper",
    "web": "webpage",
    "unknown": "document",
}


def csl_item(key: str, work: Work) -> dict[str, Any]:
    published_alone = work.kind in ("book", "thesis", "report", "preprint")
    item = {
        "id": key,
        "type": _TYPES[work.kind],
        "title": work.title,
        "author": [
            {"family": a.family, "given": a.given} if a.given else {"literal": a.family}
            for a in work.authors
        ],
        "issued": work.year and {"date-parts": [[work.year]]},
        "publisher" if published_alone else "container-title": work.venue,
        "volume": work.volume,
        "issue": work.issue,
        "page": work.pages,
        "DOI": work.doi,
        "URL": work.url,
        "abstract": work.abstract,
        "keyword": "; ".join(work.keywords),
        "language": work.language,
    }
    return {name: value for name, value in item.items() if value}
