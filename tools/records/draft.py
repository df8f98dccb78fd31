"""A report as data. Its Markdown, HTML and bibliography are rendered from this by code."""

from collections.abc import Callable, Iterator
from typing import Literal

from tools.records.base import Record
from tools.records.claim import Verdict

DraftKind = Literal["review", "digest", "trend", "trend digest"]
SentenceKind = Literal["claim", "quote", "cell", "inference", "method"]
SectionRole = Literal[
    "summary", "introduction", "theme", "comparison", "gaps", "conclusion", "coverage",
    "references", "dimension", "element", "other",
]  # fmt: skip


class Sentence(Record):
    text: str
    kind: SentenceKind = "claim"
    """Code writes the `method` sentences, about the run itself. All others are checked."""
    fact_ids: tuple[str, ...] = ()
    verdict: Verdict | None = None
    reason: str = ""
    disputed_by: tuple[str, ...] = ()
    """Facts from other sources that disagree."""


def method(text: str) -> Sentence:
    return Sentence(text=text, kind="method")


Edit = Callable[[Sentence], Sentence | None]


def _edited(sentences: tuple[Sentence, ...], edit: Edit) -> tuple[Sentence, ...]:
    return tuple(
        filter(None, (each if each.kind == "method" else edit(each) for each in sentences))
    )


class Paragraph(Record):
    type: Literal["paragraph", "item"] = "paragraph"
    sentences: tuple[Sentence, ...]
    label: str = ""
    by_model: bool = False

    def edited(self, edit: Edit) -> "Paragraph | None":
        kept = _edited(self.sentences, edit)
        lost_its_point = all(s.kind == "method" for s in kept) and len(kept) < len(self.sentences)
        return None if lost_its_point else self.but(sentences=kept)


Cell = tuple[Sentence, ...]


class Table(Record):
    type: Literal["table"] = "table"
    heads: tuple[str, ...]
    rows: tuple[tuple[Cell, ...], ...]

    @property
    def sentences(self) -> tuple[Sentence, ...]:
        return tuple(sentence for row in self.rows for cell in row for sentence in cell)

    def edited(self, edit: Edit) -> "Table":
        return self.but(rows=tuple(tuple(_edited(cell, edit) for cell in row) for row in self.rows))


class Section(Record):
    id: str
    title: str
    role: SectionRole
    level: int = 2
    blocks: tuple[Paragraph | Table, ...] = ()

    @property
    def claims(self) -> list[Sentence]:
        return [s for block in self.blocks for s in block.sentences if s.kind != "method"]

    def edited(self, edit: Edit) -> "Section":
        """Replace each claim by what `edit` gives for it. None removes it."""
        return self.but(blocks=tuple(filter(None, (block.edited(edit) for block in self.blocks))))


class Draft(Record):
    title: str
    kind: DraftKind
    language: str
    sections: tuple[Section, ...]
    failed_claims: tuple[str, ...] = ()
    """The claims that failed in earlier drafts."""
    facts_known: int = 0
    """How many facts the ledger held when this was written."""

    @property
    def is_digest(self) -> bool:
        return self.kind.endswith("digest")

    def failed_facts(self) -> set[str]:
        return {
            each
            for _, claim in self.claims()
            if claim.verdict != "supported"
            for each in claim.fact_ids
        }

    def claims(self) -> Iterator[tuple[Section, Sentence]]:
        return ((section, claim) for section in self.sections for claim in section.claims)

    def edited(self, edit: Edit) -> "Draft":
        return self.but(sections=tuple(section.edited(edit) for section in self.sections))

    def wording(self) -> list[tuple[str, tuple[str, ...]]]:
        """What a revision can change."""
        return [(claim.text, claim.fact_ids) for _, claim in self.claims()]


class Feedback(Record):
    """What a gate asks the drafter to mend in a section, beyond its failed sentences."""

    section_id: str
    request: str
    fact_ids: tuple[str, ...] = ()
    """Facts that the section should take up."""
