"""Running independent work at once, within a service's limits."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Iterable
from contextlib import asynccontextmanager
from typing import TypeVar

T = TypeVar("T")


async def at_once(work: Iterable[Awaitable[T]]) -> list[T]:
    """All results in order, or the first error.

    Work that is under way is allowed to finish first: it is paid for, and a resume reuses it.
    """
    results = await asyncio.gather(*work, return_exceptions=True)
    finished: list[T] = []
    for result in results:
        if isinstance(result, BaseException):
            raise result
        finished.append(result)
    return finished


class Limiter:
    """Holds one service to a number of open requests, and a gap between their starts."""

    def __init__(self, concurrency: int, interval: float = 0) -> None:
        self._slots = asyncio.Semaphore(concurrency)
        self._interval = interval
        self._next_start = 0.0
        self.last_reply = 0.0

    def pause(self, seconds: float) -> None:
        """Hold back every request, as the service asked."""
        self._next_start = max(self._next_start, time.monotonic() + seconds)

    @asynccontextmanager
    async def slot(self) -> AsyncIterator[None]:
        async with self._slots:
            while (wait := self._next_start - time.monotonic()) > 0:  # noqa: ASYNC110 - it can move
                await asyncio.sleep(wait)
            self._next_start = time.monotonic() + self._interval
            yield


class Limiters:
    """One limiter per service, shared by the runs in an event loop."""

    def __init__(self) -> None:
        self._limiters: dict[tuple[asyncio.AbstractEventLoop, str], Limiter] = {}

    def of(self, service: str, concurrency: int, interval: float = 0) -> Limiter:
        key = (asyncio.get_running_loop(), service)
        return self._limiters.setdefault(key, Limiter(concurrency, interval))
