"""EndNote XML."""

import re

from tools.formats import Element, parse_xml, text_of
from tools.library.fields import Export, make_work
from tools.records.work import Work


def read_endnote_xml(text: str) -> Export | None:
    if not re.search(r"<xml[^>]*>\s*<records\b", text[:4000]):
        return None
    return Export([_work(record) for record in parse_xml(text).iter("record")])


def _work(record: Element) -> Work:
    def one(*paths: str) -> str:
        return next(filter(None, (text_of(record.find(path)) for path in paths)), "")

    def every(path: str) -> list[str]:
        return [text_of(each) for each in record.findall(path)]

    kind = record.find("ref-type")
    return make_work(
        key=one("rec-number"),
        title=one("titles/title"),
        authors=every("contributors/authors/author"),
        year=one("dates/year", "dates/pub-dates/date"),
        doi=one("electronic-resource-num"),
        url=one("urls/related-urls/url", "urls/web-urls/url"),
        venue=one("periodical/full-title", "titles/secondary-title", "publisher"),
        volume=one("volume"),
        issue=one("number"),
        pages=one("pages"),
        type="" if kind is None else kind.get("name", ""),
        abstract=one("abstract"),
        keywords=every("keywords/keyword"),
        language=one("language"),
        attachments=every("urls/pdf-urls/url"),
    )
