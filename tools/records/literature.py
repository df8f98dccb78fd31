"""The strategist's record of what was searched, found and decided."""

from collections import Counter
from typing import Literal

from tools.records.base import Record
from tools.records.corpus import Provenance, Skipped
from tools.records.work import Work

Decision = Literal["include", "exclude", "skip"]
Layer = Literal["Boolean", "backward chaining", "forward tracking", "semantic", "web"]


class Assessment(Record):
    """A screener's judgement of one work. Rules turn it into a decision."""

    relevance: Literal["core", "partial", "background", "none"]
    reason: str
    rigour: Literal["sound", "minor flaws", "flawed", "fatally flawed", "unknown"] = "unknown"
    method: str = ""
    themes: tuple[str, ...] = ()
    """Theme ids, the main one first."""
    meets_criteria: bool = True
    opposing: bool = False
    predatory: bool = False
    primary: bool = False
    """A primary, archival or canonical text."""


class Screened(Record):
    work: Work
    from_corpus: bool = False
    relevance: float = 0
    assessment: Assessment | None = None
    decision: Decision = "skip"
    reason: str = ""
    phase: Literal["title and abstract", "full text"] = "title and abstract"
    tags: tuple[str, ...] = ()
    by_user: Decision | None = None
    cited_by_core: int = 0
    """How many of the core papers cite it."""
    outdated: bool = False
    text_sha256: str | None = None
    basis: Literal["full text", "abstract", "web page"] | None = None
    missing_text: str = ""
    """Why the full text could not be had."""
    key_findings: tuple[str, ...] = ()


class Search(Record):
    round: int
    layer: Layer
    index: str
    query: str
    hits: int | None = None
    """None if it failed."""
    retrieved: int = 0
    note: str = ""


class Gate(Record):
    name: str
    passed: bool
    detail: str
    advice: str = ""


class Flow(Record):
    """The counts of a PRISMA 2020 diagram."""

    identified: dict[str, int]
    duplicates: int
    unscreened: int
    screened: int
    excluded: int
    sought: int
    not_retrieved: int
    excluded_on_full_text: int
    included: int


class Literature(Record):
    records: tuple[Screened, ...] = ()
    identified: dict[str, int] = {}
    """How many records each origin gave, duplicates included."""
    searches: tuple[Search, ...] = ()
    rounds: int = 0
    since: int | None = None
    """The start of the date window, after any widening."""
    admits_preprints: bool = False
    case: str = ""
    uncovered: tuple[str, ...] = ()
    saturation: dict[str, bool] = {}
    remedies: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    skipped: tuple[Skipped, ...] = ()
    provenance: tuple[Provenance, ...] = ()

    @property
    def included(self) -> list[Screened]:
        """The most relevant first."""
        chosen = (each for each in self.records if each.decision == "include")
        return sorted(chosen, key=lambda each: -each.relevance)

    def noting(self, note: str) -> "Literature":
        return self if note in self.notes else self.but(notes=(*self.notes, note))

    def flow(self) -> Flow:
        counts = Counter((each.decision, each.phase) for each in self.records)
        unscreened = sum(each.decision == "skip" for each in self.records)
        excluded, late = counts["exclude", "title and abstract"], counts["exclude", "full text"]
        sought = [
            e
            for e in self.records
            if e.decision == "include" or (e.decision, e.phase) == ("exclude", "full text")
        ]
        return Flow(
            identified=self.identified,
            duplicates=sum(self.identified.values()) - len(self.records),
            unscreened=unscreened,
            screened=len(self.records) - unscreened,
            excluded=excluded,
            sought=len(sought),
            not_retrieved=sum(each.basis in (None, "abstract") for each in sought),
            excluded_on_full_text=late,
            included=len(sought) - late,
        )
