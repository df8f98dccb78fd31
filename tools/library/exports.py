"""Tells reference exports apart by their content."""

from pathlib import Path

from tools import limits
from tools.errors import BadInput
from tools.files import decode
from tools.library.bibtex import read_bibtex
from tools.library.csl_json import read_csl_json
from tools.library.endnote_xml import read_endnote_xml
from tools.library.fields import Export
from tools.library.passport import read_passport
from tools.library.spreadsheet import read_spreadsheet
from tools.library.tagged import read_tagged
from tools.reading.documents import is_pdf

# Each gives None for a text that is not in its format.
READERS = (read_passport, read_csl_json, read_endnote_xml, read_tagged, read_bibtex)
_TABLES = (".csv", ".tsv", ".tab", ".xlsx")
_EXPORTS = (".ris", ".bib", ".nbib", ".enw", ".ciw", ".isi", ".json", ".yaml", ".yml")
_PROSE = (".md", ".markdown", ".html", ".htm")


def read_export(data: bytes, name: str) -> Export | None:
    """The works that a file lists, or None if it is a document."""
    suffix = Path(name).suffix.lower()
    if is_pdf(data) or suffix in _PROSE or not data.strip():  # A note may quote a BibTeX entry.
        return None
    text = "" if data.startswith(b"PK\x03\x04") else decode(data)
    export = next(filter(None, (read(text) for read in READERS)), None) or read_spreadsheet(
        data, suffix in _TABLES
    )
    if export is None and suffix in _TABLES:
        raise BadInput("it has no title column; name one column “Title”")
    if export is None and suffix in _EXPORTS:
        raise BadInput("it holds no records in a known format; export it again as RIS or BibTeX")
    if export and len(export.works) > limits.RECORDS:
        raise BadInput(f"it has more than {limits.RECORDS:,} records; split it")
    return export
