"""The judge rules on each new fact: does its quote really say that?"""

from dataclasses import dataclass

from tools.claims.checker import ClaimChecker
from tools.papers.findings import finding_score
from tools.records.claim import Ruling
from tools.records.evidence import Fact, Ledger


@dataclass
class Judge:
    checker: ClaimChecker

    async def judge(self, ledger: Ledger) -> Ledger:
        pending = [fact for fact in ledger.facts if fact.status == "pending"]
        rulings = await self.checker.check([ledger.claim(fact) for fact in pending])
        ruled = {
            fact.id: _ruled(fact, ruling) for fact, ruling in zip(pending, rulings, strict=True)
        }
        ledger = ledger.but(facts=tuple(ruled.get(fact.id, fact) for fact in ledger.facts))
        covered = {(fact.source_id, fact.start) for fact in ledger.findings}
        return ledger.with_facts(
            _in_own_words(f)
            for f in ruled.values()
            if (f.source_id, f.start) not in covered and _is_a_result(f)
        )


def _ruled(fact: Fact, ruling: Ruling) -> Fact:
    """Only a supported fact is approved. An unchecked one is not."""
    status = "approved" if ruling.verdict == "supported" else "rejected"
    return fact.but(status=status, reason=ruling.reason)


def _is_a_result(fact: Fact) -> bool:
    return fact.aspect == "finding" and finding_score(fact.quote, "results") >= 2.5


def _in_own_words(fact: Fact) -> Fact:
    """The reader pointed at a real result and then misstated it. The source's wording is kept."""
    return fact.but(
        statement=fact.quote,
        stance="not assessed",
        status="approved",
        reason="it is a faithful quotation",
    )
