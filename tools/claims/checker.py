"""The one claim checker, for facts, for our drafts and for other people's reports."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

from tools.claims.rules import apply_rules
from tools.records.claim import Claim, Passage, Ruling
from tools.storage import Store, fingerprint

_CONTROL_PASSAGE = (
    "Among night nurses, short naps were associated with less fatigue at the end of a shift."
)
_CONTROL_CLAIMS = (
    "Fatigue among night nurses can be relieved by breathing exercises and a diet rich in fish.",
    "Research has identified low pay and long commutes as sources of fatigue among night nurses.",
)


class ClaimJudge(Protocol):
    name: str

    async def rule(self, claims: Sequence[Claim]) -> list[Ruling | None]:
        """A ruling for each claim, or None where the judge gave none."""


@dataclass
class ClaimChecker:
    store: Store
    judge: ClaimJudge | None
    _writing: asyncio.Lock = field(default_factory=asyncio.Lock, init=False)

    async def check(self, claims: Sequence[Claim]) -> list[Ruling]:
        """The rules come first, and a judge cannot overrule them. No claim is judged twice."""
        ruled = await asyncio.to_thread(lambda: [apply_rules(claim) for claim in claims])
        open_claims = [claim for claim, ruling in zip(claims, ruled, strict=True) if not ruling]
        judged = await self.judged(list(dict.fromkeys(open_claims)))
        reason = (
            "the judge gave no ruling"
            if self.judge
            else "it is not a quotation, and there is no judge"
        )
        unchecked = Ruling(verdict="unchecked", reason=reason)
        return [
            ruling or judged.get(claim, unchecked)
            for claim, ruling in zip(claims, ruled, strict=True)
        ]

    async def is_gullible(self) -> bool:
        """Whether the judge accepts a claim that its passage plainly does not make."""
        controls = [
            Claim(text=text, passages=(Passage(text=_CONTROL_PASSAGE),)) for text in _CONTROL_CLAIMS
        ]
        return any(
            ruling.verdict == "supported" for ruling in (await self.judged(controls)).values()
        )

    async def judged(self, claims: list[Claim]) -> dict[Claim, Ruling]:
        """The judge's rulings alone, for the claims on which it gave one."""
        if not self.judge or not claims:
            return {}
        keys = {claim: fingerprint(self.judge.name, claim.model_dump())[:24] for claim in claims}
        known = await self.store.get("rulings", "all") or {}
        if new := [claim for claim in claims if keys[claim] not in known]:
            rulings = await self.judge.rule(new)
            # One write for all, so that a crash cannot leave a batch half remembered. The batches
            # of a resumed step are then the same, and their calls are found in the store.
            async with self._writing:
                known = await self.store.get("rulings", "all") or {}
                known |= {keys[c]: r.model_dump() for c, r in zip(new, rulings, strict=True) if r}
                await self.store.put("rulings", "all", known)
        return {
            claim: Ruling.model_validate(known[key]) for claim, key in keys.items() if key in known
        }
