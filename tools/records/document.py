"""A text that was read, cut into citable sentences."""

from typing import Literal, NamedTuple

from tools.records.base import Record
from tools.records.work import Work
from tools.storage import sha256

Part = Literal[
    "front", "abstract", "introduction", "methods", "results", "discussion", "limitations",
    "conclusion", "body", "back", "references",
]  # fmt: skip


class Span(NamedTuple):
    """A sentence, a caption or a table's row, in code points of the document's text."""

    start: int
    end: int
    page: int | None
    section: str
    part: Part
    kind: Literal["prose", "caption", "row"]
    context: str = ""
    """For a row, its table's caption and column heads."""


class Document(Record):
    work: Work
    text: str
    spans: tuple[Span, ...]
    references: tuple[str, ...] = ()
    page_count: int | None = None
    problems: tuple[str, ...] = ()
    """What could not be read, such as single pages."""

    @property
    def sha256(self) -> str:
        return sha256(self.text)

    def quote(self, span: Span) -> str:
        return self.text[span.start : span.end]

    def citable(self) -> list[int]:
        """The numbers of the spans that hold the work's content."""
        return [n for n, span in enumerate(self.spans) if span.part not in ("front", "back")]
