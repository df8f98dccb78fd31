"""The verifier gates a report in three phases: citations and completeness, facts, and quality."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass

from agents.verifier import checks, decision
from agents.verifier.independent import Finding, Investigator
from agents.verifier.manuscript import Manuscript
from tools.claims.checker import ClaimChecker
from tools.concurrency import at_once
from tools.journal import Journal
from tools.net.web import Web
from tools.records.document import Document
from tools.records.verification import Verification

GULLIBLE = (
    "The judge accepted a false claim that was planted to test it. Trust only quotations and "
    "figures here, check the other sentences yourself, or use a stronger model."
)


@dataclass
class Verifier:
    checker: ClaimChecker
    web: Web | None
    journal: Journal

    async def verify(
        self, manuscript: Manuscript, library: Mapping[str, Document]
    ) -> tuple[Verification, list[Finding]]:
        citations = checks.validate_citations(manuscript)
        completeness = checks.verify_draft_completeness(manuscript)

        cited = asyncio.ensure_future(checks.fact_check_claims(manuscript, self.checker))
        elsewhere = asyncio.ensure_future(
            Investigator(self.checker, self.web).investigate(manuscript.statements, library)
        )
        gullible = asyncio.ensure_future(self.checker.is_gullible())
        await at_once([cited, elsewhere, gullible])
        if gullible.result():
            self.journal.notice(GULLIBLE)
        claims, findings = cited.result(), elsewhere.result()

        quality = checks.assess_content_quality(manuscript)
        utilisation = checks.cross_reference_sources(manuscript)

        scores = {
            "citation_validation": citations.score,
            "completeness": completeness.score,
            "fact_accuracy": 100
            * sum(c.verdict == "supported" for c in claims)
            / max(len(claims), 1),
            "content_quality": quality.score,
            "source_utilization": utilisation.score,
        }
        issues = tuple(
            decision.find_issues(manuscript, citations, completeness, claims, quality, utilisation)
        )
        score = decision.overall(scores)
        critical = sum(issue.severity == "critical" for issue in issues)
        status, reasoning = decision.decide(score, critical, claims, quality)
        verification = Verification(
            status=status,
            reasoning=reasoning,
            score=score,
            components={
                name: None if value is None else round(value, 1) for name, value in scores.items()
            },
            citations=citations,
            completeness=completeness,
            quality=quality,
            utilisation=utilisation,
            claims=tuple(claims),
            references=manuscript.references,
            trail=tuple(finding.check for finding in findings),
            issues=issues,
            judge=self.checker.judge.name if self.checker.judge else None,
        )
        return verification, findings
