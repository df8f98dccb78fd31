"""A page: text that is ready to set, in no format yet. Every format renders one."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from tools.records.claim import Verdict

Style = Literal["text", "aside", "mark"]


@dataclass(frozen=True)
class Evidence:
    source: str
    title: str
    link: str | None
    page: int | None
    before: str
    quote: str
    after: str


@dataclass(frozen=True)
class Line:
    """A sentence."""

    text: str
    label: str = ""
    citation: str = ""
    closing: str = ""
    mark: str = ""
    note: str = ""
    verdict: Verdict | None = None
    reason: str = ""
    evidence: tuple[Evidence, ...] = ()
    cited: tuple[tuple[str, int | None], ...] = ()
    """Source ids and pages, for formats that make their own citations."""

    def pieces(
        self, escape: Callable[[str], str] = str, citation: str | None = None
    ) -> list[tuple[Style, str]]:
        """Its parts in order. A format may bring its own `citation`, which is not escaped."""
        cited = " ".join(
            filter(
                None, [escape(self.text), escape(self.citation) if citation is None else citation]
            )
        )
        every: list[tuple[Style, str]] = [
            ("aside", self.label and escape(f"{self.label}:")),
            ("text", cited + self.closing),
            ("mark", self.mark and f"[{self.mark}]"),
            ("aside", self.note and escape(f"({self.note})")),
        ]
        return [(style, text) for style, text in every if text]


@dataclass(frozen=True)
class Prose:
    lines: tuple[Line, ...]
    item: bool = False
    label: str = ""


@dataclass(frozen=True)
class Grid:
    heads: tuple[str, ...]
    rows: tuple[tuple[tuple[Line, ...], ...], ...]


@dataclass(frozen=True)
class Chapter:
    title: str
    level: int
    blocks: tuple[Prose | Grid, ...]


@dataclass(frozen=True)
class Entry:
    """One reference."""

    source_id: str
    text: str
    link: str | None


@dataclass(frozen=True)
class Page:
    title: str
    language: str
    subtitle: str
    warning: str
    chapters: tuple[Chapter, ...]
    references_title: str
    references: tuple[Entry, ...]
    pictures: dict[str, str] = field(default_factory=dict)
    """SVG by caption."""


def plain(text: str, item: bool = False) -> Prose:
    return Prose((Line(text),), item)
