"""Turns an address into a document, once per run."""

import asyncio
from dataclasses import dataclass

from tools.errors import BadInput
from tools.net.failure import ServiceFailure
from tools.net.http import Http
from tools.reading.documents import read_document
from tools.records.document import Document
from tools.storage import fingerprint


@dataclass
class Fetcher:
    http: Http

    async def document(self, url: str) -> Document:
        """Raises ServiceFailure with the reason that it could not be had."""
        key = fingerprint(url)
        if stored := await self.http.store.get("downloads", key):
            return Document.model_validate(stored)
        data = await self.http.download(url)
        try:
            document = await asyncio.to_thread(read_document, data)
        except BadInput as error:
            raise ServiceFailure(str(error), 200) from error
        await self.http.store.put("downloads", key, document.model_dump(mode="json"))
        return document
