"""The format of `evidence.json`."""

from collections.abc import Mapping
from typing import Literal

from tools.records.base import Record
from tools.records.claim import Verdict
from tools.records.report import Report
from tools.storage import sha256


class StoredSource(Record):
    id: str
    title: str
    doi: str | None
    url: str | None
    text_file: str
    text_sha256: str
    label: str = ""
    basis: str = ""


class StoredFact(Record):
    id: str
    source_id: str
    statement: str
    quote: str
    start: int
    end: int
    page: int | None
    section: str = ""
    context: str = ""
    stance: str = ""


class StoredSentence(Record):
    text: str
    section: str
    fact_ids: tuple[str, ...]
    verdict: Verdict
    kind: str = "claim"
    reason: str = ""
    disputed_by: tuple[str, ...] = ()


class EvidenceFile(Record):
    format: Literal[1] = 1
    sources: tuple[StoredSource, ...]
    facts: tuple[StoredFact, ...]
    sentences: tuple[StoredSentence, ...]
    report_sha256: dict[str, str]
    """The hash of each rendered report, which shows any text that was added to it."""


def text_file(source_id: str) -> str:
    return f"sources/{source_id}.txt"


def evidence_of(report: Report, rendered: Mapping[str, str]) -> EvidenceFile:
    """The approved facts, and the sources that they come from."""
    facts = report.ledger.approved
    used = {fact.source_id for fact in facts}
    return EvidenceFile(
        sources=tuple(
            StoredSource(
                id=s.id,
                title=s.work.title,
                doi=s.work.doi,
                url=s.work.url or s.work.link,
                text_file=text_file(s.id),
                text_sha256=s.text_sha256,
                label=s.work.label,
                basis=s.basis,
            )
            for s in report.ledger.sources
            if s.id in used
        ),
        facts=tuple(StoredFact.model_validate(dict(fact)) for fact in facts),
        sentences=tuple(
            StoredSentence.model_validate(
                {**dict(claim), "section": section.title, "verdict": claim.verdict or "unchecked"}
            )
            for section, claim in report.draft.claims()
        ),
        report_sha256={name: sha256(content) for name, content in rendered.items()},
    )
