"""A publication as a bibliography knows it, and a source: a work that this run reads."""

import re
from typing import Literal
from urllib.parse import quote, unquote

from tools.records.base import Record

WorkKind = Literal[
    "article", "conference", "book", "chapter", "thesis", "report", "preprint", "news", "web",
    "unknown",
]  # fmt: skip
_DOI = re.compile(r"\b10\.\d{4,9}/[^\s\"|，。；]+")
_PARTICLES = frozenset(
    "al bin da das de del della den der di dos du el la le mc ten ter van von".split()
)
_ORGANISATION = re.compile(
    r"\b(agency|association|bank|bureau|cent(er|re)|collaborat\w+|commission|committee|consortium|"
    r"council|department|foundation|group|inc|institute?|investigators|ministry|nations|network|"
    r"office|organi[sz]ation|society|team|university)\b",
    re.I,
)


class Author(Record):
    """A person, or an organisation, whose whole name is in `family`."""

    family: str
    given: str = ""

    @classmethod
    def parse(cls, name: str) -> "Author":
        """Read "Family, Given", "Family GH" or "Given Family"."""
        is_whole = name.rstrip().endswith(",") and name.count(",") == 1
        name = " ".join(name.split()).strip(" ,;")
        words = name.split()
        if len(words) < 2 or is_whole or _ORGANISATION.search(name):
            return cls(family=name)
        if "," in name:
            family, _, given = name.partition(",")
            return cls(family=family.strip(), given=given.strip())
        if re.fullmatch(r"(?:[A-ZÀ-Þ][.-]{0,2}){1,4}", words[-1]) and not words[0].isupper():
            return cls(family=" ".join(words[:-1]), given=words[-1])
        cut = len(words) - 1
        while cut > 1 and words[cut - 1].lower() in _PARTICLES:
            cut -= 1
        return cls(family=" ".join(words[cut:]), given=" ".join(words[:cut]))

    def __str__(self) -> str:
        return f"{self.family}, {self.given}" if self.given else self.family


class Work(Record):
    """What is known of a publication. What is not known stays empty."""

    key: str = ""
    title: str = ""
    authors: tuple[Author, ...] = ()
    year: int | None = None
    doi: str | None = None
    url: str | None = None
    venue: str = ""
    volume: str = ""
    issue: str = ""
    pages: str = ""
    kind: WorkKind = "unknown"
    abstract: str = ""
    keywords: tuple[str, ...] = ()
    language: str = ""
    types: tuple[str, ...] = ()
    """The publication types as its index gives them, such as "Editorial"."""
    peer_reviewed: bool | None = None
    retracted: bool | None = None
    cited_by: int | None = None
    citation_percentile: float | None = None
    """From 0 to 1, among works of the same age and field."""
    core_venue: bool | None = None
    """Whether OpenAlex lists the venue among its core sources."""
    ids: dict[str, str] = {}
    """By scheme: openalex, pmid, pmcid, arxiv, s2, eric, or published for a preprint's later
    DOI.
    """
    references: tuple[str, ...] = ()
    """What it cites, as DOIs or OpenAlex ids."""
    full_text_urls: tuple[str, ...] = ()
    attachments: tuple[str, ...] = ()
    notes: str = ""
    origin: str = ""
    """The name of the file or the index that it came from."""

    @property
    def link(self) -> str | None:
        if self.doi:
            return f"https://doi.org/{quote(self.doi, safe='/:;')}"
        return self.url if self.url and re.match(r"https?://", self.url) else None

    @property
    def label(self) -> str:
        """A short name, such as "Ito et al. (2024)"."""
        names = [author.family for author in self.authors]
        if not names and self.venue and not self.doi:
            who = self.venue
        elif not names:
            words = (self.title or self.key).split()
            who = " ".join(words[:6]) + ("…" if len(words) > 6 else "")
        else:
            who = f"{names[0]} et al." if len(names) > 2 else " and ".join(names)
        return f"{who} ({self.year or 'n.d.'})"

    @property
    def summary(self) -> str:
        """The text that relevance is judged on."""
        return " ".join(filter(None, [f"{self.title}.", self.abstract, "; ".join(self.keywords)]))


class Source(Record):
    id: str
    work: Work
    text_sha256: str
    basis: Literal["full text", "abstract", "web page"]
    relevance: float = 0
    characters: int = 0
    page_count: int | None = None
    themes: tuple[str, ...] = ()
    is_review: bool = False
    cites: tuple[str, ...] = ()
    """The keys of the other sources' works in its reference list."""


def find_doi(text: str) -> str | None:
    """The first DOI in the text, in lower case and without the punctuation around it."""
    if not (found := _DOI.search(unquote(text))):
        return None
    doi = re.split(r"\]\(|[?#]", found[0])[0].rstrip(".,;:'”")
    while doi[-1] in ")]}>" and doi.count(doi[-1]) > doi.count("([{<"[")]}>".index(doi[-1])]):
        doi = doi[:-1].rstrip(".,;:")
    return doi.lower()


def find_year(text: object) -> int | None:
    found = re.search(r"(?<!\d)(1[5-9]\d\d|20\d\d)(?:[01]\d[0-3]\d)?(?!\d)", str(text or ""))
    return int(found[1]) if found else None
