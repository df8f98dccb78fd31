"""A report as the verifier sees it, whether it is our draft or another tool's."""

from dataclasses import dataclass

from tools.records.claim import Claim
from tools.records.draft import DraftKind, SectionRole
from tools.records.verification import Reference


@dataclass(frozen=True)
class Statement:
    claim: Claim
    section: str
    citations: tuple[str, ...]
    prominent: bool = False
    """It stands in the summary or the conclusion."""
    unavailable: str = ""
    """Why a source that it cites could not be read."""


@dataclass(frozen=True)
class Chapter:
    id: str
    title: str
    role: SectionRole
    words: int
    claims: int
    cited_claims: int
    tables: tuple[float, ...] = ()
    """For each table, the share of its cells that are filled."""


@dataclass(frozen=True)
class Manuscript:
    question: str | None
    kind: DraftKind | None
    text: str
    chapters: tuple[Chapter, ...]
    statements: tuple[Statement, ...]
    references: tuple[Reference, ...]
    """Every source that was gathered or listed, cited or not."""
    unresolved: tuple[str, ...] = ()
    """Citations that lead to no reference."""
    planned: tuple[tuple[str, bool], ...] = ()
    """Each planned question, and whether the text takes it up."""


def count_words(text: str) -> int:
    return len(text.split()) + sum("\u3400" <= character <= "\u9fff" for character in text) // 2
