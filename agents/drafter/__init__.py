"""The drafter turns approved facts into a draft, and mends what the gates fault."""

from collections.abc import Sequence
from typing import Protocol

from agents.drafter.material import Material
from tools.records.draft import Draft, Feedback


class Drafter(Protocol):
    async def draft(self, material: Material) -> Draft: ...

    async def revise(
        self, material: Material, draft: Draft, feedback: Sequence[Feedback], revision: int
    ) -> Draft:
        """Rewrite only what was faulted: the sentences that failed, and the sections in
        `feedback`.
        """
