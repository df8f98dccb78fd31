"""Builds a work from the loose fields of any export or index."""

import html
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from tools.reading.blocks import clean
from tools.records.corpus import Provenance, Skipped
from tools.records.work import Author, Work, WorkKind, find_doi, find_year

# The first match wins, in the type names of RIS, BibTeX, CSL, Zotero, EndNote and the indexes.
_KINDS: tuple[tuple[WorkKind, str], ...] = (
    ("preprint", r"preprint|posted.content|^unpb$|unpublished|working.?paper|manuscript"),
    ("news", r"news|magazine|^mgzn$|blog"),
    ("conference", r"conf|proceedings|^cpaper$"),
    ("chapter", r"chap|book.?section|in.?collection|inbook"),
    ("thesis", r"thes|dissertation"),
    ("report", r"^rprt$|^(?!case).*report|^govdoc$|white.?paper|policy"),
    ("book", r"book|monograph"),
    ("article", r"jour|article|(data|software)-paper|^review$|^j$"),
    ("web", r"^elec$|web|online|electronic"),
)
_PREPRINT_VENUE = re.compile(
    r"arxiv|biorxiv|medrxiv|chemrxiv|\bssrn\b|research square|preprints?\b", re.I
)
_PREPRINT_DOI = re.compile(
    r"10\.(48550|21203|2139|20944|3123[45]|31219|26434)/|10\.1101/(\d{4}\.|\d{6}$)"
)
_RETRACTED = re.compile(
    r"^\W*(retracted|withdrawn)( article| publication)?\s*[:\]]|\(retracted article", re.I
)
_NOT_REVIEWED = re.compile(
    r"^(editorial|comment|letter|news|conference.abstract|(published )?erratum)$", re.I
)
_FORMATTING = re.compile(r"</?(?:i|b|u|em|strong|su[bp]|scp|span|inf|italic|bold)(?: [^>]*)?>")
_STRUCTURE = re.compile(r"</?(?:p|h\d|br|sec|title|jats:[\w-]+|mml:\w+)(?: [^>]*)?/?>")
_NO_VALUE = re.compile(
    r"\[?(no (abstract|author name) available|n/?a|none|null|nan|-+|#n/a)\]?", re.I
)
_LANGUAGES = {
    "eng": "en", "ger": "de", "deu": "de", "chi": "zh", "zho": "zh", "fre": "fr", "fra": "fr",
    "spa": "es", "por": "pt", "jap": "ja", "jpn": "ja", "rus": "ru", "ita": "it", "dut": "nl",
    "ame": "en", "bri": "en", "nge": "de", "kor": "ko", "pol": "pl", "tur": "tr",
}  # fmt: skip


@dataclass
class Export:
    """What one file held."""

    works: list[Work] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    """Each `where` is a place within the file."""
    provenance: list[Provenance] = field(default_factory=list)


def tidy(value: object) -> str:
    text = _STRUCTURE.sub(" ", _FORMATTING.sub("", "" if value is None else str(value)))
    text = clean(re.sub(r"&#?\w+;", lambda found: html.unescape(found[0]), text))
    return "" if _NO_VALUE.fullmatch(text) else text


def kind_of(name: str) -> WorkKind:
    return next(
        (kind for kind, pattern in _KINDS if re.search(pattern, name.strip().lower())), "unknown"
    )


def make_work(
    *,
    authors: Iterable[Author | str] = (),
    year: object = None,
    doi: object = None,
    url: object = None,
    type: str = "",
    types: Iterable[str] = (),
    keywords: Iterable[str] = (),
    language: object = "",
    **rest: Any,
) -> Work:
    """Whether it was peer reviewed follows from its type, where the type tells."""
    for name in ("key", "title", "venue", "volume", "issue", "pages", "abstract", "notes"):
        rest[name] = tidy(rest.get(name))
    rest["pages"] = re.sub("[–—]|--", "-", rest["pages"])
    # Some exports give several addresses, or a reference manager's own pseudo-address.
    listed = (
        each
        for each in re.split(r"[\s;]+(?=https?://)", tidy(url))
        if re.match(r"https?://|www\.", each)
    )
    address = next(listed, "").replace(" ", "%20")
    identifier = find_doi(str(doi or "")) or (find_doi(address) if "doi.org/" in address else None)
    named = tuple(filter(None, map(tidy, types)))
    kind = kind_of(type)
    if _PREPRINT_VENUE.search(rest["venue"]) or _PREPRINT_DOI.match(identifier or ""):
        kind = "preprint"
    if rest.get("peer_reviewed") is None:
        if kind in ("preprint", "news", "report", "thesis") or any(map(_NOT_REVIEWED.match, named)):
            rest["peer_reviewed"] = False
        elif kind in ("article", "conference") and rest["venue"]:
            rest["peer_reviewed"] = True
    if _RETRACTED.search(rest["title"]) or any(
        each.lower().startswith("retract") for each in named
    ):
        rest["retracted"] = True
    rest["ids"] = {scheme: str(value) for scheme, value in rest.get("ids", {}).items() if value}
    for name in ("full_text_urls", "references", "attachments"):
        rest[name] = tuple(dict.fromkeys(filter(None, rest.get(name, ()))))
    people = (Author.parse(tidy(each)) if isinstance(each, str) else each for each in authors)
    spoken = tidy(language).lower()
    return Work(
        authors=tuple(
            person
            for person in people
            if person.family and person.family not in ("others", "et al.")
        ),
        year=find_year(
            re.sub(r"^([12])[,. '’\xa0\u202f](\d{3})(?:[.,]0+)?$", r"\1\2", str(year or "").strip())
        ),
        doi=identifier,
        url=address or None,
        kind=kind,
        types=named,
        keywords=tuple(dict.fromkeys(filter(None, map(tidy, keywords)))),
        language=spoken[:2]
        if re.fullmatch(r"[a-z]{2}([-_]\w+)?", spoken)
        else _LANGUAGES.get(spoken[:3], ""),
        **rest,
    )


def person(value: object) -> Author:
    """A name as CSL and Crossref give it, or as a string."""
    if not isinstance(value, dict):
        return Author.parse(tidy(value))
    family = " ".join(
        filter(None, (tidy(value.get(part)) for part in ("non-dropping-particle", "family")))
    )
    return Author(
        family=family or tidy(value.get("literal") or value.get("name")),
        given=tidy(value.get("given")),
    )


def as_list(value: object) -> list[Any]:
    """One author or tag is often given bare."""
    return value if isinstance(value, list) else [] if value in (None, "") else [value]
