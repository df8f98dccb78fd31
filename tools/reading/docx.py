"""DOCX, by way of Markdown, which keeps its headings, tables, links and footnotes."""

import re
import zipfile
import zlib
from collections import Counter

from tools.errors import BadInput
from tools.files import decode
from tools.formats import Element, open_zip, parse_xml, text_of
from tools.reading.markdown import read_markdown
from tools.records.document import Document

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_R = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"


def read_docx(data: bytes) -> Document:
    return read_markdown(docx_to_markdown(data))


def docx_to_markdown(data: bytes) -> str:
    with open_zip(data) as archive:
        if "word/document.xml" not in archive.namelist():
            raise BadInput("it is a zip file, but not a Word document; unpack it")
        writer = _Writer(archive)
        pieces = writer.blocks(_part(archive, "document")[-1])
        for kind in ("footnote", "endnote"):
            writer.use_links_of(f"{kind}s")
            for note in _part(archive, f"{kind}s"):
                if not note.get(f"{_W}type"):
                    pieces.append(f"[^{kind[0]}{note.get(f'{_W}id')}]: {writer.inline(note)}")
    return "\n\n".join(pieces) + "\n"


def _part(archive: zipfile.ZipFile, name: str, suffix: str = "xml") -> list[Element]:
    path = f"word/{name}.{suffix}"
    try:
        return list(parse_xml(decode(archive.read(path)))) if path in archive.namelist() else []
    except (zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise BadInput("it is a damaged or encrypted Word document; save it again") from error


def _value(element: Element, path: str) -> str:
    found = element.find("/".join(_W + step for step in path.split("/")))
    return "" if found is None else found.get(f"{_W}val", "")


class _Writer:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        # A style's id is in the author's language. Its name is always English.
        self._styles = {s.get(f"{_W}styleId"): _value(s, "name") for s in _part(archive, "styles")}
        self._items: Counter[str] = Counter()
        self.use_links_of("document")

    def use_links_of(self, part: str) -> None:
        relations = _part(self._archive, f"_rels/{part}", "xml.rels")
        self._links = {each.get("Id"): each.get("Target") for each in relations}

    def blocks(self, parent: Element) -> list[str]:
        pieces = []
        for element in parent:
            if element.tag == f"{_W}p":
                if text := self.inline(element).strip():
                    pieces.append(self._prefix(element) + text)
            elif element.tag == f"{_W}tbl":
                rows = [
                    [
                        " ".join(map(self.inline, cell.iter(f"{_W}p")))
                        for cell in row.iter(f"{_W}tc")
                    ]
                    for row in element.iter(f"{_W}tr")
                ]
                width = max(map(len, rows), default=0)
                rows = [row + [""] * (width - len(row)) for row in rows]
                rows.insert(1, ["---"] * width)
                pieces.append("\n".join(f"| {' | '.join(row)} |" for row in rows))
            else:
                pieces += self.blocks(element)
        return pieces

    def _prefix(self, paragraph: Element) -> str:
        style = self._styles.get(_value(paragraph, "pPr/pStyle"), "").lower()
        if heading := re.fullmatch(r"title|heading (\d)", style):
            return "#" * min(6, int(heading[1] or 0) + 1) + " "
        if "bullet" in style:
            return "- "
        if series := _value(paragraph, "pPr/numPr/numId") or ("list number" in style and style):
            self._items[series] += 1
            return f"{self._items[series]}. "
        return ""

    def inline(self, element: Element) -> str:
        name = str(element.tag).removeprefix(_W)
        if name == "t":
            return re.sub(r"([\\*|`])", r"\\\1", element.text or "")
        if name in ("footnoteReference", "endnoteReference"):
            return f"[^{name[0]}{element.get(f'{_W}id')}]"
        if name in ("tab", "br", "noBreakHyphen"):
            return "-" if name == "noBreakHyphen" else " "
        if name in ("del", "pPr"):
            return ""
        text = "".join(map(self.inline, element))
        if name == "hyperlink" and (target := self._links.get(element.get(f"{_R}id"))):
            return f"[{text}]({target})"
        raised = name == "r" and _value(element, "rPr/vertAlign") == "superscript"
        return f"[{text}]" if raised and re.fullmatch(r"\d[\d,– -]*", text_of(element)) else text
