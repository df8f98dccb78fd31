"""Finds a PDF's title, authors, year and DOI. The reference list is never consulted."""

import re
from collections import Counter
from itertools import groupby

from tools.reading.blocks import clean
from tools.reading.pdf_layout import body_size
from tools.reading.pdf_lines import Line, Pdf, letters
from tools.reading.sections import part_of
from tools.records.work import Author, Work, find_doi

_YEAR = r"((?:19|20)\d\d)\b"
_DATED = (
    rf"(?:Published|PUBLISHED|Available)(?i: online)?:? [\w ,.]{{0,16}}?{_YEAR}",
    rf"\({_YEAR}\),? \d+[:,(]|\b{_YEAR}[,;] ?(?:Vol\w*\.? )?\d+[,:(]",
    rf"(?:©|(?i:copyright))[^\d]{{0,25}}{_YEAR}",
    rf"arXiv:\S+ .*?{_YEAR}",
    rf"(?i:accepted):? [\w ,.]{{0,16}}?{_YEAR}",
)
_NOT_A_NAME = re.compile(
    r"\b(universit\w+|department|institut\w*|school|college|faculty|hospital|cent(er|re)|abstract|"
    r"journal|article|review|research|access|received|laboratory|division|sciences?|report)\b|@",
    re.I,
)
_DEGREE = re.compile(r"\b(?:Ph\.?D|M\.?D|MSc|MPH|BSc|MA|BA|RN|Dr|Prof|ID)\b\.?")


def identify(pdf: Pdf) -> Work:
    lines = [line for line in pdf.lines if line.page <= pdf.lines[0].page + 1]
    cut = next((n for n, line in enumerate(lines) if part_of(line.text) == "references"), None)
    opening = lines[:cut] or lines
    first = [line for line in opening if line.page == opening[0].page]
    title, after = _title(pdf, first)
    imprint = "\n".join(line.text for line in [*first, *pdf.furniture])
    return Work(
        title=title,
        authors=_authors(first[after:], pdf.metadata.get("Author", "")),
        year=_year(imprint.replace("\n", " ")),
        doi=_doi(pdf, first),
    )


def _title(pdf: Pdf, lines: list[Line]) -> tuple[str, int]:
    """The title, and the number of the line after it."""
    runs: list[tuple[float, str, int]] = []
    end = 0
    for size, run in groupby(lines, lambda line: line.size if line.upright else 0):
        texts = [line.text for line in run]
        end += len(texts)
        runs.append((size, re.sub(r"(?<=\w[-‐–])\n", "", "\n".join(texts)).replace("\n", " "), end))
    stated = pdf.metadata.get("Title", "")
    size = body_size(pdf.lines)
    for run_size, text, end in sorted(runs, reverse=True):
        if len(letters(stated)) > 12 and letters(text) == letters(stated):
            return stated, end
        is_masthead = any(letters(text) in letters(each.text) for each in pdf.furniture)
        long_enough = len(text.split()) >= 3 or (len(text) > 5 and not text.isascii())
        if (
            run_size > size
            and long_enough
            and len(text) < 400
            and not (is_masthead and len(text) < 50)
        ):
            return text.rstrip("*† "), end
    if len(stated.split()) >= 3 and not re.search(r"\.(docx?|pdf|tex|indd)$|\d\.\.\d", stated):
        return stated, 0
    return (lines[0].text, 1) if len(lines[0].text) < 150 else ("", 0)


def _authors(lines: list[Line], stated: str) -> tuple[Author, ...]:
    """The names that follow the title, in one size of type."""
    start = next((n for n, line in enumerate(lines[:4]) if _names(line.text)), None)
    if start is None:
        return tuple(Author.parse(name) for name in _names(stated))
    text = ""
    for line in lines[start:]:
        if len(letters(line.text)) < 2:
            text += ","
        elif abs(line.size - lines[start].size) > 0.5 or _NOT_A_NAME.search(line.text):
            break
        else:
            # A list with no separators has a name to a line.
            text += line.text + (" " if re.search(r"[,|·]| and$", line.text) else ", ")
    return tuple(Author.parse(name) for name in _names(text))


def _names(text: str) -> list[str]:
    text = _DEGREE.sub(",", re.sub(r"[\d*†‡§¶#✉]+[a-z]?\b|[*†‡§¶#✉]", ",", text))
    pieces = [clean(piece) for piece in re.split(r"[,;|·&]|\band\b|\bund\b", text)]
    return [
        name.title() if name.isupper() else name
        for name in pieces
        if 2 <= len(words := name.split()) <= 6
        and words[0][0].isupper()
        and words[-1][0].isupper()
        and sum(word.islower() for word in words) <= 2
        and not _NOT_A_NAME.search(name)
        and not re.search(r"[:()/]", name)
    ]


def _year(imprint: str) -> int | None:
    for pattern in _DATED:
        if found := re.search(pattern, imprint):
            return int(next(filter(None, found.groups())))
    return None


def _doi(pdf: Pdf, first: list[Line]) -> str | None:
    """The DOI that the headers, the properties and the first page's imprint name most often."""
    size = body_size(pdf.lines)
    texts = [line.text for line in pdf.furniture] + list(pdf.metadata.values())
    for line, following in zip(first, [*first[1:], first[-1]], strict=True):
        in_running_text = abs(line.size - size) < 0.3 and len(line.text.split()) > 6
        if not in_running_text:
            broken = line.text.endswith(("/", ".", "-")) and re.match(
                r"[a-z\d]\S*\d\S*$", following.text
            )
            texts.append(line.text + (following.text if broken and following is not line else ""))
    found = Counter(filter(None, map(find_doi, texts)))
    whole = [
        doi
        for doi in found
        if not any(
            other != doi and other.startswith(doi) and found[other] >= found[doi] for other in found
        )
    ]
    return max(whole, key=lambda doi: found[doi], default=None)
