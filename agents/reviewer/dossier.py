"""A report as the reviewer sees it, whether it is our draft or anyone's Markdown."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from tools.claims.figures import Figure, figures
from tools.ranking.lexical import terms
from tools.records.draft import SectionRole
from tools.records.outlook import Trend

ELEMENTS = {"change": "Why Change", "now": "Why Now", "you": "Why You", "pay": "Why Pay"}
_LABELS = {
    "change": r"why change|warum (veränder|änder|wandel)",
    "now": r"why now|warum jetzt",
    "you": r"why (you|us)|warum (sie|wir)",
    "pay": r"why pay|business impact|geschäftliche auswirkung|warum (zahlen|investieren)",
    "next": (
        r"next steps|nächste schritte|strategic actions|strategische maßnahmen|recommendations|"
        r"handlungsempfehlung"
    ),
    "solutions": r"solution|lösung",
}


class Citation(NamedTuple):
    source: str
    publisher: str
    kind: str


@dataclass(frozen=True)
class Line:
    """A sentence or a table's row, without its link addresses."""

    text: str
    where: str
    section_id: str = ""
    citations: tuple[Citation, ...] = ()
    fact_ids: tuple[str, ...] = ()
    advice: bool = False

    @property
    def figures(self) -> list[Figure]:
        return [figure for figure in figures(self.text) if not figure.incidental]


@dataclass
class Part:
    """A heading and the lines directly under it."""

    title: str
    level: int
    where: str
    id: str = ""
    role: SectionRole = "other"
    lines: list[Line] = field(default_factory=list)


@dataclass
class Chapter:
    """A part with its subparts."""

    parts: list[Part]
    figures_available: bool = True

    @property
    def name(self) -> str:
        return re.sub(r"^\d+\.\s*", "", self.parts[0].title)

    @property
    def where(self) -> str:
        return self.parts[0].where

    @cached_property
    def lines(self) -> list[Line]:
        return [line for part in self.parts for line in part.lines]

    @cached_property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)

    @cached_property
    def citations(self) -> list[Citation]:
        return [citation for line in self.lines for citation in line.citations]

    @cached_property
    def evidence(self) -> list[Line]:
        """Its lines but for the next steps, whose dates are plans."""
        steps = self.elements.get("next")
        planned = set(map(id, steps.lines)) if steps else set()
        return [line for line in self.lines if id(line) not in planned]

    @cached_property
    def elements(self) -> dict[str, "Chapter"]:
        """By label, or else as the four headlines that come before the next steps."""
        children = list(
            chapters(self.parts[1:], min((part.level for part in self.parts[1:]), default=0))
        )
        labels = [label_of(child.name) for child in children]
        found = {
            label: child
            for label, child in reversed(list(zip(labels, children, strict=True)))
            if label
        }
        if "next" in found and labels.index("next") == len(ELEMENTS):
            found = dict(zip(ELEMENTS, children, strict=False)) | found
        return {label: child for label, child in found.items() if child.lines}

    def section(self, *elements: str) -> tuple[str, ...]:
        """The ids of the sections that hold these elements, or else its own."""
        inner = [
            part.id
            for each in elements
            if each in self.elements
            for part in self.elements[each].parts
        ]
        return tuple(filter(None, inner or [self.parts[0].id]))

    def mentions(self, other: "Chapter") -> bool:
        shared_facts = {f for line in self.lines for f in line.fact_ids} & {
            f for line in other.lines for f in line.fact_ids
        }
        name = set(terms(other.name))
        return bool(shared_facts) or any(
            len(name & set(terms(line.text))) > len(name) / 2 for line in self.lines
        )


def label_of(title: str) -> str:
    return next(
        (name for name, pattern in _LABELS.items() if re.match(rf"\W*(?:{pattern})", title, re.I)),
        "",
    )


def chapters(parts: Sequence[Part], level: int) -> Iterator[Chapter]:
    for start, part in enumerate(parts):
        if part.level == level:
            end = next(
                (n for n in range(start + 1, len(parts)) if parts[n].level <= level), len(parts)
            )
            yield Chapter(list(parts[start:end]))


@dataclass
class Dossier:
    is_trend: bool
    is_digest: bool
    language: str
    parts: list[Part]
    summary: Chapter | None
    themes: list[Chapter]
    missing_themes: list[tuple[str, str]]
    """Each one's name, and its section's id if it has one."""
    dimensions: dict[str, Chapter] = field(default_factory=dict)
    gaps: Chapter | None = None
    trends: Sequence[Trend] = ()
    products: Sequence[str] = ()

    @cached_property
    def lines(self) -> list[Line]:
        return [line for part in self.parts for line in part.lines]
