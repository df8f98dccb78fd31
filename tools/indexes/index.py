"""What every index client provides."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from typing import ClassVar, NamedTuple

from tools.errors import BadInput
from tools.indexes.query import Query
from tools.net.failure import ServiceFailure
from tools.net.http import Http, Service
from tools.records.work import Work

PAGE = 100
AGENT = "strategist"


class Hits(NamedTuple):
    total: int
    works: list[Work]
    following: str | None = None
    """What asks for the next page, if there is one."""


class Index(ABC):
    is_boolean: ClassVar[bool] = True
    """If not, it ranks loose matches, and its count of hits means little."""

    def __init__(self, http: Http) -> None:
        self.http = http
        self.settings = http.settings
        self.service = self.describe()

    @abstractmethod
    def describe(self) -> Service: ...

    @abstractmethod
    def syntax(self, query: Query) -> str:
        """The query as this index is sent it."""

    @abstractmethod
    async def page(self, query: Query, cursor: str | None) -> Hits: ...

    async def search(self, query: Query, most: int = PAGE) -> Hits:
        works: list[Work] = []
        cursor = None
        while True:
            with self.reading():
                hits = await self.page(query, cursor)
            works += hits.works
            # Europe PMC repeats its last cursor at the end.
            if (
                not hits.works
                or hits.following in (None, cursor)
                or len(works) >= min(most, hits.total)
            ):
                return Hits(hits.total, [work for work in works[:most] if work.title])
            cursor = hits.following

    @contextmanager
    def reading(self) -> Iterator[None]:
        """A reply of another shape is a failed request, not an empty result."""
        try:
            yield
        except (KeyError, TypeError, ValueError, AttributeError, BadInput) as error:
            raise ServiceFailure(
                f"{self.service.name} sent a reply that could not be read ({error!r:.80})"
            ) from error
