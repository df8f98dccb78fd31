"""Every model call goes through here: batching, caching, limits, budgets and retries."""

import asyncio
import json
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from tools.budget import Meter, OverBudget
from tools.concurrency import Limiter, Limiters, at_once
from tools.errors import BadInput, CiteboundError, Stopped
from tools.journal import Journal
from tools.models.choice import FREE_TIER_REQUESTS_PER_MINUTE, ModelChoice
from tools.models.clients import Clients
from tools.models.failures import TooBig, Transient, Unusable, classify
from tools.models.pricing import estimate_tokens, spend_of
from tools.models.replies import R, Reply, parse, schema_of
from tools.settings import Role, Settings
from tools.storage import Store, fingerprint

T = TypeVar("T")
Render = Callable[[str, Mapping[str, Any]], tuple[str, str]]
"""Gives a task's system and user messages."""

_TRIES_FOR_A_USABLE_REPLY = 3
_LONGEST_WAIT = 120


class Ready(Reply):
    ready: bool = True


@dataclass
class Gateway:
    roles: Mapping[Role, ModelChoice]
    clients: Clients
    render: Render
    settings: Settings
    limiters: Limiters
    store: Store
    meter: Meter
    journal: Journal
    _failure: CiteboundError | None = field(default=None, init=False)

    async def check(self, roles: Sequence[Role]) -> None:
        """Fail now on what would fail later: an unknown price, or these roles' key or model
        name.
        """
        for choice in dict.fromkeys(self.roles.values()):
            priced = await asyncio.to_thread(spend_of, choice, 1, 1)
            if self.settings.max_cost is not None and priced.cost_usd is None:
                raise BadInput(
                    f"The price of {choice} is not known, so --max-cost cannot hold it. "
                    "Use --max-tokens instead."
                )
        by_model = {self.roles[role]: role for role in roles}
        await at_once(self.ask(role, "ready", Ready) for role in by_model.values())

    async def ask(self, role: Role, task: str, reply: type[R], **values: Any) -> R:
        """One answer that the run cannot do without."""
        try:
            return await self._answer(role, self.render(task, values), reply)
        except Unusable as error:
            raise self._no_usable_reply(role, task, error) from error

    async def ask_fitted(
        self, role: Role, task: str, reply: type[R], items: Sequence[T], **values: Any
    ) -> tuple[Sequence[T], R | None]:
        """One answer over as many of the leading items as fit, and those items.

        The answer is None if no usable reply came. What was left out is noted in the journal.
        """
        shown = next(iter(self._pack(role, task, reply, items, len(items), values)), items)
        answer, name = None, task.replace("_", " ")
        while answer is None:
            try:
                prompt = self.render(task, {**values, "items": shown})
                answer = await self._answer(role, prompt, reply, can_split=len(shown) > 4)
            except Unusable as error:
                if not isinstance(error, TooBig) or len(shown) <= 4:
                    self.journal.notice(
                        f"The model gave no usable reply for one {name} call: {error}."
                    )
                    return shown, None
                shown = shown[: len(shown) * 2 // 3]
        if len(shown) < len(items):
            self.journal.notice(
                f"Only {len(shown)} of {len(items)} items fitted into one {name} call."
            )
        return shown, answer

    async def ask_each(
        self,
        role: Role,
        task: str,
        reply: type[R],
        items: Sequence[T],
        *,
        most: int,
        share: float = 1,
        **values: Any,
    ) -> list[tuple[Sequence[T], R]]:
        """Ask about all items at once, in batches that fit. The prompt gets each as `items`.

        Items with no usable answer are left out of the result, and noted in the journal. With a
        `share` below 1, so are those that would take the run past that share of its budget.
        """

        async def one(batch: Sequence[T]) -> list[tuple[Sequence[T], R]]:
            prompt = self.render(task, {**values, "items": batch})
            try:
                return [(batch, await self._answer(role, prompt, reply, len(batch) > 1, share))]
            except OverBudget:
                if share == 1 or not self.meter.past(share / 2):
                    raise
                self.journal.notice("Some reading was left undone, to keep budget for the report.")
            except Unusable as error:
                if (
                    isinstance(error, TooBig)
                    and len(batch) > 1
                    and len(batch) * 8 > min(most, len(items))
                ):
                    half = len(batch) // 2
                    first, second = await at_once([one(batch[:half]), one(batch[half:])])
                    return first + second
                subject = f" on {values['subject']}" if "subject" in values else ""
                self.journal.notice(
                    f"The model gave no usable reply for {len(batch)} items of the "
                    f"{task.replace('_', ' ')} step{subject}: {error}."
                )
            return []

        batches = self._pack(role, task, reply, items, most, values)
        return [answer for part in await at_once(map(one, batches)) for answer in part]

    def require(self, answers: Sequence[object], role: Role, task: str) -> None:
        """A step for which no call gave a usable reply has failed. It has not found nothing."""
        if not answers:
            raise self._no_usable_reply(role, task, (self.journal.notices or ["no reply"])[-1])

    def _no_usable_reply(self, role: Role, task: str, cause: object) -> Stopped:
        return Stopped(
            f"{self.roles[role]} gave no usable reply for the {task} step"
            f" ({str(cause).rstrip('.')}). Try again, or choose a stronger model."
        )

    def _pack(
        self,
        role: Role,
        task: str,
        reply: type[Reply],
        items: Sequence[T],
        most: int,
        values: Mapping[str, Any],
    ) -> list[Sequence[T]]:
        room = self.roles[role].input_tokens - estimate_tokens(json.dumps(schema_of(reply))) - 200
        # Even batches finish together, where full ones would leave a last small call.
        size = -(-len(items) // -(-len(items) // most)) if items else 0
        batches, start = [], 0
        while start < len(items):
            batch = items[start : start + size]
            while len(batch) > 1 and (
                estimate_tokens("".join(self.render(task, {**values, "items": batch}))) > room
            ):
                batch = batch[: len(batch) * 7 // 8]
            batches.append(batch)
            start += len(batch)
        return batches

    async def _answer(
        self,
        role: Role,
        prompt: tuple[str, str],
        reply: type[R],
        can_split: bool = False,
        share: float = 1,
    ) -> R:
        schema = schema_of(reply)
        key = fingerprint(str(self.roles[role]), prompt, schema)
        if stored := await self.store.get("calls", key):
            if "too_big" in stored:  # So that a resume goes straight to the parts.
                raise TooBig(stored["too_big"])
            return reply.model_validate(stored["reply"])
        system, user = prompt
        hint = ""
        for tries_left in reversed(range(_TRIES_FOR_A_USABLE_REPLY)):
            try:
                return await self._call(role, (system + hint, user), reply, key, share)
            except Unusable as error:
                if isinstance(error, TooBig) and can_split:
                    await self.store.put("calls", key, {"too_big": str(error)})
                    raise
                if not tries_left:
                    raise
                hint = self.render("retry", {"problem": str(error)})[1]
        raise AssertionError("unreachable")

    async def _call(
        self, role: Role, prompt: tuple[str, str], reply: type[R], key: str, share: float
    ) -> R:
        choice, schema = self.roles[role], schema_of(reply)
        runnable = await asyncio.to_thread(self.clients.structured, choice, schema)
        sent = estimate_tokens("".join(prompt) + json.dumps(schema))
        worst_case = await asyncio.to_thread(spend_of, choice, sent, choice.output_tokens)
        async with self.meter.hold(worst_case, share):
            message = await self._send(choice, runnable, prompt)
            used = message.usage_metadata or {
                "input_tokens": sent,
                "output_tokens": estimate_tokens(f"{message.text}{message.tool_calls}"),
            }
            try:
                answer = parse(message, reply)
                await self.store.put("calls", key, {"reply": answer.model_dump(mode="json")})
            finally:
                await self.meter.charge(
                    role, spend_of(choice, used["input_tokens"], used["output_tokens"])
                )
        return answer

    async def _send(self, choice: ModelChoice, runnable: Any, prompt: tuple[str, str]) -> Any:
        limiter = self._limiter(choice)
        messages = [("system", prompt[0]), ("human", prompt[1])]
        for attempt in range(1, self.settings.attempts + 1):
            async with limiter.slot():
                if self._failure:  # Calls still in the queue would meet the same end.
                    raise self._failure
                try:
                    return (await self._within_timeout(runnable.ainvoke(messages), limiter))["raw"]
                except Exception as error:  # noqa: BLE001 - the SDKs' errors share no base
                    outcome = classify(error, choice)
            if isinstance(outcome, Unusable):
                raise outcome
            said = self.settings.keys.redact(str(outcome))
            if isinstance(outcome, CiteboundError):
                self._failure = type(outcome)(said)
                break
            asked = outcome.wait if isinstance(outcome, Transient) else None
            if attempt == self.settings.attempts or (asked or 0) > _LONGEST_WAIT:
                self._failure = Stopped(f"{choice} is not answering ({said}). Try again later.")
                break
            if asked:
                self.journal.progress(f"waiting {asked:.0f} s, as {choice} asked")
                limiter.pause(asked)
            else:
                await asyncio.sleep(self.settings.retry_wait * 2 ** (attempt - 1))
        assert self._failure
        raise self._failure

    async def _within_timeout(self, call: Any, limiter: Limiter) -> Any:
        """A server that takes one request at a time is not hung while it answers others."""
        task, started = asyncio.ensure_future(call), time.monotonic()
        try:
            while not task.done():
                left = max(started, limiter.last_reply) + self.settings.timeout - time.monotonic()
                if left <= 0:
                    raise TimeoutError(f"no reply in {self.settings.timeout:g} s")
                await asyncio.wait([task], timeout=left)
        finally:
            task.cancel()
        limiter.last_reply = time.monotonic()
        return task.result()

    def _limiter(self, choice: ModelChoice) -> Limiter:
        rate = self.settings.requests_per_minute or (
            FREE_TIER_REQUESTS_PER_MINUTE if self.settings.free_tier else 0
        )
        return self.limiters.of(str(choice), self.settings.concurrency, 60 / rate if rate else 0)
