"""The lines of a PDF, with their place and type, and without running headers."""

import ctypes
import math
import re
import sys
import threading
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from tools import limits
from tools.errors import BadInput
from tools.reading.blocks import clean

_PDFIUM = threading.Lock()  # PDFium is not thread-safe.
# PDFium marks a hyphen at a line's end with U+FFFE, and leaves out the line break.
_LINE = re.compile(r"[^\r\n\ufffe]+\ufffe?")
_BOLD = re.compile(r"bold|black|heavy|semibd|demi|medi|[-.+]B[dI]?$|-[6-9]00$|CMBX", re.I)
_MARGIN = 0.12


@dataclass
class Line:
    text: str
    page: int
    left: float
    right: float
    y: float
    size: float
    font: str
    in_margin: bool
    upright: bool

    @property
    def bold(self) -> bool:
        return bool(_BOLD.search(self.font))


@dataclass
class Pdf:
    page_count: int
    metadata: dict[str, str]
    outline: dict[str, int]
    """The depth of each bookmark, by its `letters`."""
    lines: list[Line] = field(default_factory=list)
    furniture: list[Line] = field(default_factory=list)
    """Running headers and footers."""
    problems: list[str] = field(default_factory=list)


def letters(text: str) -> str:
    return re.sub(r"[\W\d_]+", "", text.lower())


def load(data: bytes) -> Pdf:
    with _PDFIUM:
        try:
            file = pdfium.PdfDocument(data)
        except pdfium.PdfiumError as error:
            if "password" in str(error).lower():
                raise BadInput("it is encrypted; save a copy without the password") from error
            raise BadInput("it is a damaged PDF; download it again") from error
        try:
            pdf = _read(file)
        finally:
            file.close()
    if not pdf.lines:
        reason = (
            "text layer is gibberish" if "gibberish" in str(pdf.problems) else "pages have no text"
        )
        raise BadInput(f"its {reason}, as in a scan; run OCR on it, for example with ocrmypdf")
    _set_furniture_apart(pdf)
    return pdf


def _read(file: Any) -> Pdf:
    if len(file) > limits.PDF_PAGES:
        raise BadInput(f"it has more than {limits.PDF_PAGES:,} pages; split it")
    pdf = Pdf(len(file), {}, {})
    try:
        pdf.metadata = {name: clean(value) for name, value in file.get_metadata_dict().items()}
        pdf.outline = {letters(mark.get_title()): mark.level + 1 for mark in file.get_toc()}
    except UnicodeDecodeError:
        pdf.problems.append("its properties or bookmarks are damaged")
    unread: dict[str, list[str]] = defaultdict(list)
    for number in range(1, len(file) + 1):
        try:
            page = file[number - 1]
            lines = _page_lines(page, number)
            page.close()
        except pdfium.PdfiumError:
            unread["damaged"].append(str(number))
            continue
        if not lines:
            unread["no text layer"].append(str(number))
        elif _is_gibberish(" ".join(line.text for line in lines)):
            unread["text layer is gibberish"].append(str(number))
        else:
            pdf.lines += lines
    pdf.problems += [f"page {', '.join(pages)}: {why}" for why, pages in unread.items()]
    return pdf


def _page_lines(page: Any, number: int) -> list[Line]:
    layer = page.get_textpage()
    text = _characters(layer)
    _, bottom, _, top = page.get_bbox()
    lines: list[Line] = []
    for found in _LINE.finditer(text):
        places = [word.start() for word in re.compile(r"\S+").finditer(text, *found.span())]
        paired = found[0].replace("\ufffe", "-").encode("utf-16-le", "surrogatepass")
        content = clean(paired.decode("utf-16-le", "ignore"))
        if not content:
            continue
        samples = [places[len(places) * fifth // 5] for fifth in range(5)]
        styles = [_style(layer, place) for place in samples]
        size, font, upright = Counter(style[:3] for style in styles).most_common(1)[0][0]
        y = next(style[3] for style in styles if style[0] == size)
        left = _edges(layer, places[0])[0]
        right = _edges(layer, found.start() + len(found[0].rstrip()) - 1)[1]
        margin = not _MARGIN < (y - bottom) / max(top - bottom, 1) < 1 - _MARGIN
        line = Line(content, number, left, right, y, size, font, margin, upright)
        if lines and _same_line(lines[-1], line):
            _extend(lines[-1], line)
        else:
            lines.append(line)
    layer.close()
    return lines


def _characters(layer: Any) -> str:
    """The page's text, with one character for each of PDFium's, so that their places agree.

    Many journals set the minus sign in a font that maps it to a control code, which PDFium leaves
    out. That would turn r = −.19 into r = .19, so such a glyph is told by its flat shape.
    """
    text, count = str(layer.get_text_range()), layer.count_chars()
    if len(text) == count and not re.search("[\x00-\x08]", text):
        return text
    characters = []
    for index in range(count):
        code = raw.FPDFText_GetUnicode(layer, index)
        if code >= 9:
            characters.append(chr(min(code, sys.maxunicode)))
        elif raw.FPDFText_IsHyphen(layer, index):
            characters.append("\ufffe")
        else:
            left, bottom, right, top = layer.get_charbox(index)
            width, height = right - left, top - bottom
            upright = _style(layer, index)[2]
            characters.append(
                "−" if (width > 6 * height if upright else height > 6 * width) else "\u200b"
            )
    return "".join(characters)


def _style(layer: Any, index: int) -> tuple[float, str, bool, float]:
    """The size, font, uprightness and baseline of one character."""
    matrix, name = raw.FS_MATRIX(), ctypes.create_string_buffer(128)
    x, y = ctypes.c_double(), ctypes.c_double()
    raw.FPDFText_GetMatrix(layer, index, matrix)
    raw.FPDFText_GetFontInfo(layer, index, name, len(name), None)
    raw.FPDFText_GetCharOrigin(layer, index, x, y)
    size = raw.FPDFText_GetFontSize(layer, index) * math.hypot(matrix.c, matrix.d)
    return round(size, 1), name.value.decode("latin-1"), abs(matrix.a) >= abs(matrix.b), y.value


def _edges(layer: Any, place: int) -> tuple[float, float]:
    box = raw.FS_RECTF()
    raw.FPDFText_GetLooseCharBox(layer, place, box)
    return box.left, box.right


def _same_line(first: Line, second: Line) -> bool:
    """PDFium breaks a line at raised and lowered characters."""
    size = max(first.size, second.size)
    level = first.upright and second.upright and abs(first.y - second.y) < 0.6 * size
    return level and -0.6 * size < second.left - first.right < 1.2 * size


def _extend(line: Line, rest: Line) -> None:
    if len(rest.text) > len(line.text):
        line.size, line.font, line.y = rest.size, rest.font, rest.y
    line.text += (" " if rest.left - line.right > 0.15 * line.size else "") + rest.text
    line.right = rest.right


def _is_gibberish(text: str) -> bool:
    """A font with no character map gives symbols, or letters that make no words."""
    if len(re.findall("[\ue000-\uf8ff\ufffd\x80-\x9f]", text)) > 0.2 * len(text):
        return True
    tokens = [
        token for token in text.split() if len(token) > 3 and not re.fullmatch(r"[\d\W]+", token)
    ]
    if len(tokens) < 20:
        return False
    word = re.compile(
        r"\W*(?=[^\W\d]*[aeiouyAEIOUY\u00c0-\uffff])[^\W\d]+(?:[-’'/][^\W\d]+)*[\W\d]*"
    )
    readable = sum(
        bool(word.fullmatch(token) or re.search("[\u3040-\u9fff]", token)) for token in tokens
    )
    common = len(re.findall("[aeiouAEIOU]", text)) / max(len(re.findall("[A-Za-z]", text)), 1)
    return readable < 0.4 * len(tokens) or (text.isascii() and common < 0.22)


def _set_furniture_apart(pdf: Pdf) -> None:
    """A line that recurs at one height near the edge, apart from its numbers, is a header."""
    pages: dict[tuple[str, int], set[int]] = defaultdict(set)

    def key(line: Line) -> tuple[str, int]:
        return letters(line.text), round(line.y / 12) if line.upright else -1

    for line in pdf.lines:
        if line.in_margin or not line.upright:
            pages[key(line)].add(line.page)
    enough = max(2, min(4, pdf.page_count // 3))
    content: list[Line] = []
    for line in pdf.lines:
        repeats = len(pages.get(key(line), ())) >= (
            enough if line.upright else pdf.page_count * 0.8
        )
        wordless = not letters(line.text) and not re.fullmatch(r"\W*\d+\W*", line.text)
        is_furniture = repeats and not wordless and pdf.page_count > 1
        (pdf.furniture if is_furniture else content).append(line)
    pdf.lines = content or pdf.furniture
