"""A chat model as the judge of claims."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from pydantic import Field

from tools.models.gateway import Gateway
from tools.models.replies import Reply
from tools.records.claim import Claim, Ruling
from tools.settings import Role

_CLAIMS_PER_CALL = 25


class ClaimRuling(Reply):
    claim: int = Field(description="The claim's number")
    verdict: Literal["supported", "unsupported", "contradicted"]
    passage: int = Field(1, description="The number of the passage that decides it")
    reason: str = Field("", description="Unless supported: what is wrong, in a few words")


class ClaimRulings(Reply):
    rulings: list[ClaimRuling]


@dataclass
class ModelJudge:
    gateway: Gateway
    role: Role
    name: str = field(init=False)

    def __post_init__(self) -> None:
        self.name = str(self.gateway.roles[self.role])

    async def rule(self, claims: Sequence[Claim]) -> list[Ruling | None]:
        rulings = await self._ask(claims, _CLAIMS_PER_CALL)
        # A weak model skips items in a long list. It gets one more chance, with short lists.
        if skipped := [claim for claim in claims if claim not in rulings]:
            rulings |= await self._ask(skipped, _CLAIMS_PER_CALL // 5)
        return [rulings.get(claim) for claim in claims]

    async def _ask(self, claims: Sequence[Claim], most: int) -> dict[Claim, Ruling]:
        rulings: dict[Claim, Ruling] = {}
        answers = await self.gateway.ask_each(
            self.role, "check_claims", ClaimRulings, claims, most=most
        )
        if most == _CLAIMS_PER_CALL:
            self.gateway.require(answers, self.role, "claim checking")
        for batch, reply in answers:
            for each in reply.rulings:
                if not 1 <= each.claim <= len(batch):
                    continue
                claim = batch[each.claim - 1]
                shown = 1 <= each.passage <= len(claim.passages)
                if shown or each.verdict == "unsupported" or len(claim.passages) == 1:
                    reason = each.reason[:200] or f"the judge found it {each.verdict}"
                    passage = each.passage - 1 if shown else 0
                    rulings.setdefault(
                        claim, Ruling(verdict=each.verdict, reason=reason, passage=passage)
                    )
        return rulings
