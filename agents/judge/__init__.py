"""The judge rules on each new fact: does its quote really say that?"""

from dataclasses import dataclass

from tools.claims.checker import ClaimChecker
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
        return ledger.but(facts=tuple(ruled.get(fact.id, fact) for fact in ledger.facts))


def _ruled(fact: Fact, ruling: Ruling) -> Fact:
    """Only a supported fact is approved. An unchecked one is not."""
    status = "approved" if ruling.verdict == "supported" else "rejected"
    return fact.but(status=status, reason=ruling.reason)
