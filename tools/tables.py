"""CSV, TSV and XLSX as people save them: any delimiter, and notes above the header."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Collection, Iterable, Iterator
from itertools import islice

from tools import limits
from tools.errors import BadInput
from tools.files import decode
from tools.formats import open_zip

Row = tuple[int, dict[str, str]]
"""A row's number in the file, and its cells by `column_name`."""

_HEADER_WITHIN = 30
csv.field_size_limit(limits.TEXT_CHARACTERS)


def column_name(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.lower())


def read_table(
    data: bytes, needs: Collection[str], known: Collection[str] = ()
) -> list[Row] | None:
    """The rows under a header that has one of the `needs` columns, or None if there is none.

    Of several candidate headers, the one with most `known` columns wins.
    """
    grids = (
        _sheets(data)
        if data.startswith(b"PK\x03\x04")
        else [_delimited(decode(data), needs, known)]
    )
    tables = [(grid, at) for grid in grids if (at := _header(grid, needs, known)[1]) is not None]
    if not tables:
        return None
    rows: list[Row] = []
    for grid, at in tables:
        heads = [column_name(cell) for cell in grid[at]]
        for number, cells in enumerate(grid[at + 1 :], at + 2):
            if (
                not any(cell.strip() for cell in cells)
                or list(map(column_name, cells[: len(heads)])) == heads
            ):
                continue
            if any(cell.strip() for cell in cells[len(heads) :]):
                raise BadInput(
                    f"row {number} has more cells than the header; put quotes around cells that"
                    " hold the delimiter"
                )
            pairs = reversed(list(zip(heads, cells, strict=False)))
            rows.append((number, {head: _unguarded(cell) for head, cell in pairs if head}))
    return rows


def _unguarded(cell: str) -> str:
    """Without the devices that keep a spreadsheet from interpreting a cell."""
    return re.sub(r"^'(?=\s*[=+@\d-])|^=\"(.*)\"$", lambda found: found[1] or "", cell.strip())


def _header(
    grid: Iterable[list[str]], needs: Collection[str], known: Collection[str]
) -> tuple[int, int | None]:
    best: tuple[int, int | None] = (0, None)
    for number, cells in enumerate(islice(grid, _HEADER_WITHIN)):
        names = set(map(column_name, cells))
        score = 1 + len(names.intersection(known))
        if names.intersection(needs) and score > best[0]:
            best = (score, number)
    return best


def _delimited(text: str, needs: Collection[str], known: Collection[str]) -> list[list[str]]:
    def rows(delimiter: str, strict: bool = False, quoting: bool = True) -> Iterator[list[str]]:
        source = io.StringIO(text.replace("\x00", ""))
        return csv.reader(
            source,
            delimiter=delimiter,
            skipinitialspace=True,
            strict=strict,
            quoting=csv.QUOTE_MINIMAL if quoting else csv.QUOTE_NONE,
        )

    try:
        scores = {each: _header(rows(each), needs, known)[0] for each in ",;\t|"}
        delimiter = max(scores, key=lambda each: scores[each])
        if not scores[delimiter]:
            return []
        try:
            return list(rows(delimiter, strict=True))
        except csv.Error as error:
            if delimiter == "\t":  # Tab-separated exports do not quote, so a quote is just text.
                return list(rows(delimiter, quoting=False))
            if "end of data" in str(error):
                raise BadInput(
                    "a quoted cell is never closed, so it may be cut short; export it again"
                ) from error
            return list(rows(delimiter))
    except csv.Error as error:
        raise BadInput(f"it is not a readable table ({error})") from error


def _sheets(data: bytes) -> list[list[list[str]]]:
    with open_zip(data) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            return []
        if any(b"<!ENTITY" in archive.open(name).read(4096) for name in archive.namelist()):
            raise BadInput("it declares XML entities, which are not read")
    import openpyxl

    try:
        with warnings.catch_warnings(
            action="ignore", category=UserWarning
        ):  # Styles it cannot read.
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            grids = []
            for sheet in book.worksheets:
                sheet.reset_dimensions()
                rows = islice(
                    sheet.iter_rows(values_only=True), limits.RECORDS + _HEADER_WITHIN + 1
                )
                grids.append([["" if cell is None else str(cell) for cell in row] for row in rows])
    except (KeyError, ValueError, SyntaxError, OSError, zipfile.BadZipFile) as error:
        raise BadInput(f"it is a damaged workbook ({error}); save it again") from error
    return grids
