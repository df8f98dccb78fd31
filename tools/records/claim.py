"""A statement to be checked, the passages that it cites, and the ruling on it."""

from typing import Literal

from tools.records.base import Record

Verdict = Literal["supported", "unsupported", "contradicted", "unchecked"]
VERDICTS: tuple[Verdict, ...] = ("supported", "unsupported", "contradicted", "unchecked")


class Passage(Record):
    text: str
    source_id: str = ""
    context: str = ""
    """What a reader needs beside the text, such as the work's title or a table's heads."""


class Claim(Record):
    text: str
    passages: tuple[Passage, ...]
    kind: Literal["statement", "phrase", "inference"] = "statement"
    """A phrase, such as a table's cell, need not be a whole clause of its source."""


class Ruling(Record):
    verdict: Verdict
    reason: str
    passage: int | None = None
    """Which of the claim's passages decided it."""

    def quote(self, claim: Claim) -> str:
        return "" if self.passage is None else claim.passages[self.passage].text
