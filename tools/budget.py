"""Counts what a run spends, and holds it to its budgets."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import reduce

from tools.errors import Stopped
from tools.journal import Journal
from tools.records.usage import Spend, Usage
from tools.settings import Settings
from tools.storage import Store

READING_SHARE = 0.5
"""Reading stops at this share of a budget. The rest is kept for judging, drafting and verifying."""
DEEPENING_SHARE = 0.4
"""No deep review or deepening starts beyond this share."""
REVISING_SHARE = 0.8
"""No revision starts beyond this share."""


class OverBudget(Stopped):
    """The next call could cost more than is left."""


class Meter:
    """The totals live in the store, so a step that is cut short still has its spending counted."""

    def __init__(self, usage: Usage, settings: Settings, store: Store, journal: Journal) -> None:
        self.usage = usage
        self.settings = settings
        self._store = store
        self._journal = journal
        self._held: list[Spend] = []
        self._changed = asyncio.Condition()

    @classmethod
    async def open(cls, settings: Settings, store: Store, journal: Journal) -> "Meter":
        usage = Usage.model_validate(await store.get("run", "usage") or {})
        return cls(usage, settings, store, journal)

    def past(self, share: float) -> bool:
        """Whether more than this share of the cost or token budget is spent."""
        return bool(self._broken_by(self.usage, share))

    @property
    def can_search(self) -> bool:
        most = self.settings.max_searches
        return most is None or self.usage.searches < most

    async def count_search(self, agent: str) -> None:
        if not self.can_search:
            raise OverBudget(f"The budget of {self.settings.max_searches} searches is spent.")
        await self.charge(agent, Spend(searches=1))

    @asynccontextmanager
    async def hold(self, worst_case: Spend, share: float = 1) -> AsyncIterator[None]:
        """Set a call's worst case aside while it runs.

        Calls under way may yet leave room for it.
        """
        async with self._changed:
            while self._broken_by(
                reduce(Spend.plus, self._held, worst_case.plus(self.usage)), 1
            ) or (self._broken_by(reduce(Spend.plus, self._held, Spend().plus(self.usage)), share)):
                if not self._held:
                    budget = self._broken_by(worst_case.plus(self.usage), share)
                    raise OverBudget(f"The next model call could exceed {budget}. Raise it.")
                await self._changed.wait()
            self._held.append(worst_case)
        try:
            yield
        finally:
            async with self._changed:
                self._held.remove(worst_case)
                self._changed.notify_all()

    async def charge(self, agent: str, spend: Spend) -> None:
        self.usage = self.usage.charged(agent, spend)
        async with self._changed:  # So that an older total is never written last.
            await self._store.put("run", "usage", self.usage.model_dump())
        self._journal.progress()

    def _broken_by(self, spend: Spend, share: float) -> str:
        cost, tokens = self.settings.max_cost, self.settings.max_tokens
        if cost is not None and (spend.cost_usd or 0) > cost * share:
            return f"the budget of ${cost:g} (--max-cost)"
        if tokens is not None and spend.tokens > tokens * share:
            return f"the budget of {tokens:,} tokens (--max-tokens)"
        return ""
