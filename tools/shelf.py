"""The texts of a run, kept in its store by content hash."""

from tools.errors import BadInput
from tools.records.document import Document
from tools.records.work import Source
from tools.storage import Store


class Shelf:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._open: dict[str, Document] = {}

    async def put(self, document: Document) -> str:
        key = document.sha256
        await self._store.put("texts", key, document.model_dump(mode="json"))
        self._open[key] = document
        return key

    async def get(self, source: Source) -> Document:
        return await self.text(source.text_sha256)

    async def text(self, key: str) -> Document:
        if key not in self._open:
            if (stored := await self._store.get("texts", key)) is None:
                raise BadInput("A text is missing from the run's store. Start a new run.")
            self._open[key] = Document.model_validate(stored)
        return self._open[key]
