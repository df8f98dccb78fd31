"""Works as BibTeX."""

import re
from collections.abc import Mapping

from tools.records.work import Author, Work, WorkKind
from tools.render.escaping import latex

_TYPES: dict[WorkKind, tuple[str, str]] = {
    "article": ("article", "journal"),
    "conference": ("inproceedings", "booktitle"),
    "book": ("book", "publisher"),
    "chapter": ("incollection", "booktitle"),
    "thesis": ("phdthesis", "school"),
    "report": ("techreport", "institution"),
    "preprint": ("unpublished", "howpublished"),
    "web": ("online", "howpublished"),
}


def render_bibtex(works: Mapping[str, Work]) -> str:
    """`works` by their citation keys."""
    return "\n".join(_entry(key, work) for key, work in works.items())


def _entry(key: str, work: Work) -> str:
    kind, venue = _TYPES.get(work.kind, ("misc", "howpublished"))
    fields = {
        "author": " and ".join(map(_name, work.authors)),
        "title": f"{{{latex(work.title)}}}" if work.title else "",
        "year": str(work.year or ""),
        venue: latex(work.venue),
        "volume": latex(work.volume),
        "number": latex(work.issue),
        "pages": latex(work.pages),
        "doi": _verbatim(work.doi),
        "url": _verbatim(work.url),
        "abstract": latex(work.abstract),
        "keywords": latex("; ".join(work.keywords)),
        "language": latex(work.language),
        "entrysubtype": "newspaper" if work.kind == "news" else "",
    }
    body = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
    return f"@{kind}{{{re.sub(r'[^A-Za-z0-9_:./-]', '_', key)},\n{body}}}\n"


def _name(author: Author) -> str:
    def part(text: str) -> str:
        return f"{{{latex(text)}}}" if re.search(r",|\band\b", text, re.I) else latex(text)

    return (
        f"{part(author.family)}, {part(author.given)}"
        if author.given
        else f"{{{latex(author.family)}}}"
    )


def _verbatim(address: str | None) -> str:
    return re.sub(r"[{}\\\s]", lambda found: f"%{ord(found[0]):02X}", address or "")
