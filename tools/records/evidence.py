"""The evidence ledger: the sources of a run, and the facts taken from them."""

from collections.abc import Iterable
from typing import Literal

from tools.records.base import Record
from tools.records.claim import Claim, Passage
from tools.records.work import Source

Aspect = Literal["finding", "design", "sample", "population", "measure", "limitation"]
PROFILE: tuple[Aspect, ...] = ("design", "sample", "population", "measure")
Stance = Literal["supports", "opposes", "mixed", "neutral", "not assessed"]


class Fact(Record):
    id: str = ""
    source_id: str
    question_id: str | None = None
    aspect: Aspect = "finding"
    statement: str
    quote: str
    start: int
    end: int
    page: int | None = None
    section: str = ""
    context: str = ""
    stance: Stance = "not assessed"
    secondhand: bool = False
    """The source reports another study's result."""
    weight: float = 0
    """Orders a source's facts, the most telling first."""
    status: Literal["pending", "approved", "rejected"] = "pending"
    reason: str = ""


class Reading(Record):
    """How much of a source has been read."""

    spans: tuple[int, ...] = ()
    characters: int = 0
    available: int = 0


class Ledger(Record):
    sources: tuple[Source, ...] = ()
    facts: tuple[Fact, ...] = ()
    read: dict[str, Reading] = {}

    def source(self, source_id: str) -> Source:
        return next(source for source in self.sources if source.id == source_id)

    def fact(self, fact_id: str) -> Fact:
        return self.facts[int(fact_id[1:]) - 1]

    @property
    def approved(self) -> list[Fact]:
        return [fact for fact in self.facts if fact.status == "approved"]

    @property
    def findings(self) -> list[Fact]:
        """The approved facts that answer a question."""
        return [fact for fact in self.approved if fact.aspect == "finding" and fact.question_id]

    @property
    def share_read(self) -> float:
        available = sum(each.available for each in self.read.values())
        return sum(each.characters for each in self.read.values()) / max(available, 1)

    def with_facts(self, facts: Iterable[Fact]) -> "Ledger":
        """Number the facts that are new, and add them."""
        kept = {(f.source_id, f.start, f.aspect, f.statement): f for f in self.facts}
        for fact in facts:
            key = (fact.source_id, fact.start, fact.aspect, fact.statement)
            kept.setdefault(key, fact.but(id=f"F{len(kept) + 1}"))
        return self.but(facts=tuple(kept.values()))

    def passage(self, fact: Fact) -> Passage:
        label = self.source(fact.source_id).work.label
        context = f"{label}; {fact.context}" if fact.context else label
        return Passage(text=fact.quote, source_id=fact.source_id, context=context)

    def claim(self, fact: Fact) -> Claim:
        """The fact's statement, as a claim about its quote."""
        kind: Literal["phrase", "statement"] = "phrase" if fact.aspect in PROFILE else "statement"
        return Claim(text=fact.statement, passages=(self.passage(fact),), kind=kind)
