"""The verifier's findings on one draft."""

from typing import Literal

from tools.records.base import Record
from tools.records.claim import VERDICTS, Verdict

Status = Literal["VALID", "NEEDS_REVISION", "INVALID"]
Severity = Literal["critical", "major", "minor"]


class Issue(Record):
    severity: Severity
    text: str
    remedy: str


class Reference(Record):
    id: str
    title: str = ""
    url: str | None = None
    doi: str | None = None
    status: Literal["ok", "unchecked", "broken", "wrong DOI", "retracted"] = "ok"
    detail: str = ""
    cited: bool = True


class CheckedClaim(Record):
    text: str
    section: str
    citations: tuple[str, ...]
    verdict: Verdict
    reason: str
    quote: str
    source_id: str = ""


class IndependentCheck(Record):
    """One step of the trail: a critical claim, looked for outside the sources that it cites."""

    claim: str
    where: str
    outcome: Literal["corroborated", "disputed", "nothing found", "not assessed", "search failed"]
    source: str = ""
    quote: str = ""


class Citations(Record):
    score: float
    valid: int
    total: int
    unresolved: tuple[str, ...]
    uncited_sections: tuple[str, ...]


class Completeness(Record):
    score: float | None
    """None with no question to compare against."""
    missing_topics: tuple[str, ...]
    words: int


class Quality(Record):
    score: float
    structure: float
    depth: float
    tables: float
    required: int
    missing_sections: tuple[str, ...]
    short_sections: tuple[str, ...]


class Utilisation(Record):
    score: float
    gathered: int
    unused: tuple[str, ...]


class Verification(Record):
    status: Status
    reasoning: str
    score: float
    components: dict[str, float | None]
    citations: Citations
    completeness: Completeness
    quality: Quality
    utilisation: Utilisation
    claims: tuple[CheckedClaim, ...]
    references: tuple[Reference, ...]
    trail: tuple[IndependentCheck, ...]
    issues: tuple[Issue, ...]
    judge: str | None

    @property
    def counts(self) -> dict[Verdict, int]:
        return {verdict: sum(c.verdict == verdict for c in self.claims) for verdict in VERDICTS}
