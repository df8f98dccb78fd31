"""Chooses a reader by a file's content, and remembers what it has read."""

import re
import zlib
from functools import cache
from pathlib import Path

from tools.cache import DiskCache
from tools.errors import BadInput
from tools.files import decode
from tools.reading.blocks import Block, assemble, clean
from tools.reading.docx import read_docx
from tools.reading.html import read_html
from tools.reading.jats import read_jats
from tools.reading.markdown import read_markdown
from tools.reading.pdf import read_pdf
from tools.records.document import Document
from tools.records.work import Work
from tools.storage import sha256

_TEXT_SUFFIXES = ("", ".md", ".markdown", ".txt", ".text", ".rst", ".qmd", ".rmd")


def is_pdf(data: bytes) -> bool:
    return data[:1024].lstrip(b"\xef\xbb\xbf\r\n \x00").startswith(b"%PDF-")


def read_document(data: bytes, name: str = "") -> Document:
    """Raises BadInput with a reason that completes "The file was skipped: ..."."""
    if not data.strip():
        raise BadInput("it is empty")
    if is_pdf(data):
        return read_pdf(data)
    if data.startswith(b"PK\x03\x04"):
        return read_docx(data)
    suffix = Path(name).suffix.lower()
    if suffix == ".pdf":
        raise BadInput("it is named .pdf but is not a PDF, perhaps a login page; download it again")
    text = decode(data)
    head = text[:4000].lstrip().lower()
    if head.startswith("<") and re.search(r"<front[ >]", head) and "<html" not in head:
        return read_jats(text)
    if re.match(r"(<\?xml[^>]*>\s*|<!--.*?-->\s*)*<(!doctype html|html|head|body)", head, re.S):
        return read_html(text)
    if suffix in (".html", ".htm"):
        return read_html(text)
    if suffix in (".xml", ".nxml") or head.startswith("<?xml"):
        return read_jats(text)
    if "\x00" in head or suffix not in _TEXT_SUFFIXES:
        raise BadInput("its format is not one that is read; save it as PDF, DOCX, HTML or text")
    return read_markdown(text)


def read_cached(data: bytes, name: str, cache: DiskCache) -> Document:
    key = f"{_reader_version()}:{Path(name).suffix.lower()}:{sha256(data)}"
    if stored := cache.get_many([key]).get(key):
        return Document.model_validate_json(zlib.decompress(stored))
    document = read_document(data, name)
    cache.put_many({key: zlib.compress(document.model_dump_json().encode(), 1)})
    return document


def abstract_as_document(work: Work) -> Document:
    return assemble(
        [Block(clean(work.title), part="front"), Block(clean(work.abstract), part="abstract")], work
    )


@cache
def _reader_version() -> str:
    """A hash of the readers' code, so that an upgrade never serves an older reading."""
    return sha256(
        b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    )[:12]
