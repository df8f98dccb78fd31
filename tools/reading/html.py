"""HTML: the main text of a page, without its menus."""

import re

from lxml import etree

from tools.errors import BadInput
from tools.formats import text_of
from tools.reading.blocks import clean
from tools.reading.markdown import read_markdown
from tools.records.document import Document
from tools.records.work import Author, Work, find_doi, find_year


def read_html(text: str) -> Document:
    import trafilatura

    text = re.sub(r"^\s*<\?xml[^>]*>", "", text)
    if (page := etree.HTML(text)) is None:
        raise BadInput("it holds no text")
    tags: dict[str, list[str]] = {}
    for meta in page.iter("meta"):
        name = (meta.get("name") or meta.get("property") or "").lower()
        tags.setdefault(name, []).append(clean(meta.get("content", "")))

    def first(*names: str) -> str:
        return next((tags[name][0] for name in names if name in tags), "")

    people = tags.get("citation_author") or tags.get("dc.creator") or tags.get("author") or []
    known = Work(
        title=first("citation_title", "dc.title", "og:title")
        or clean(text_of(page.find(".//h1")) or text_of(page.find(".//title"))),
        authors=tuple(Author.parse(name) for name in people if name),
        year=find_year(
            first(
                "citation_publication_date",
                "citation_date",
                "dc.date",
                "article:published_time",
                "date",
            )
        ),
        doi=find_doi(first("citation_doi", "dc.identifier")),
        venue=first("citation_journal_title", "og:site_name"),
    )
    body = trafilatura.extract(
        text,
        output_format="markdown",
        include_tables=True,
        include_comments=False,
        favor_recall=True,
    )
    return read_markdown(body or "", known)
