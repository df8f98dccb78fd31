"""The two things that counting cannot tell: whether a report coheres, and whether it
synthesises.
"""

from dataclasses import dataclass, field
from typing import Protocol

from pydantic import Field

from agents.reviewer.cross_theme import issue
from agents.reviewer.dimensions import summary_synthesises
from agents.reviewer.dossier import Dossier
from tools.models.gateway import Gateway
from tools.models.prose import prose
from tools.models.replies import Reply
from tools.records.review import ReviewIssue

PROXIES = "No model judged coherence or synthesis: they were scored by the documented proxies."


@dataclass
class Impression:
    synthesises: bool
    coherence: float | None = None
    issues: list[ReviewIssue] = field(default_factory=list)
    note: str = ""


class Reader(Protocol):
    async def read(self, dossier: Dossier) -> Impression: ...


class ProxyReader:
    async def read(self, dossier: Dossier) -> Impression:
        if dossier.is_digest:
            return Impression(True, note="A digest is not scored on coherence or actionability.")
        return Impression(summary_synthesises(dossier), note=PROXIES)


class Remark(Reply):
    section: int = Field(description="The section's number")
    problem: str
    remedy: str


class ReadersReport(Reply):
    remarks: list[Remark] = []
    summary_synthesises: bool
    coherence: int = Field(ge=1, le=5)


@dataclass
class ModelReader:
    gateway: Gateway

    async def read(self, dossier: Dossier) -> Impression:
        if dossier.is_digest:
            return await ProxyReader().read(dossier)
        parts = [
            part
            for part in dossier.parts
            if part.lines and part.role not in ("coverage", "comparison")
        ]
        shown, reply = await self.gateway.ask_fitted(
            "reviewer", "review_report", ReadersReport, parts, language=dossier.language
        )
        self.gateway.require([reply] if reply else [], "reviewer", "review")
        assert reply
        issues = [
            issue(
                "incoherent",
                part.title,
                prose(each.problem),
                part.where,
                prose(each.remedy),
                dimension="narrative_coherence",
                sections=(part.id,),
            )
            for each in reply.remarks[:3]
            if 1 <= each.section <= len(shown)
            and (part := shown[each.section - 1])
            and prose(each.problem)
        ]
        return Impression(reply.summary_synthesises, (reply.coherence - 1) / 4, issues)
