"""A Markdown or DOCX report as headings and sentences, each with the references that it cites."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from markdown_it.tree import SyntaxTreeNode

from tools import limits
from tools.errors import BadInput
from tools.files import decode
from tools.papers.figure_origin import has_figure
from tools.reading.blocks import clean
from tools.reading.documents import is_pdf
from tools.reading.docx import docx_to_markdown
from tools.reading.markdown import parse, plain
from tools.reading.sentences import sentence_spans
from tools.reports.markers import TOKEN, Markers
from tools.reports.reference_list import Listed, split_references


@dataclass(frozen=True, eq=False)
class Written:
    text: str
    citations: tuple[str, ...]


@dataclass
class Passage:
    """A paragraph, an item of a list, or a table's row."""

    sentences: list[Written]
    item: bool = False
    cells: list[str] = field(default_factory=list)
    heads: tuple[str, ...] = ()


@dataclass
class Heading:
    title: str
    level: int
    passages: list[Passage] = field(default_factory=list)


@dataclass
class ParsedReport:
    headings: list[Heading]
    references: list[Listed]
    unresolved: tuple[str, ...]
    has_list: bool


def report_text(data: bytes, name: str) -> str:
    if is_pdf(data) or Path(name).suffix.lower() in (".doc", ".pdf", ".odt", ".rtf"):
        raise BadInput(f"{name} is not Markdown or DOCX. Save it as one of those.")
    try:
        text = docx_to_markdown(data) if data.startswith(b"PK\x03\x04") else decode(data)
    except BadInput as error:
        raise BadInput(f"{name} cannot be read: {error}.") from error
    if "\x00" in text or not re.search(r"\w", text):
        raise BadInput(f"{name} holds no text. Give the report as Markdown or DOCX.")
    if len(text) > limits.REPORT_CHARACTERS:
        raise BadInput(
            f"{name} has more than {limits.REPORT_CHARACTERS:,} characters. Check it a part at a"
            " time."
        )
    return text


def parse_report(
    text: str, find: Callable[[str, int | None], Listed | None] = lambda name, year: None
) -> ParsedReport:
    text = re.sub(rf"\A\s*---\n.*?\n---\n|{TOKEN}|<!--.*?-->", "", text, flags=re.S)
    body, listed = split_references(re.sub(r"<sup>\[?([\d, –-]+)\]?</sup>", r"[\1]", text))
    tree = parse(body)
    markers = Markers(list(listed), find)
    headings = _headings(tree, markers)
    # Bare numbers are too like ordinary ones to be trusted beside any other style.
    if any(each.id.isdecimal() for each in listed) and len(markers.cited) < len(listed) / 4:
        markers = Markers(list(listed), find, bare_numbers=True)
        headings = _headings(tree, markers)
    return ParsedReport(headings, markers.listed, tuple(markers.unresolved), bool(listed))


def _headings(tree: SyntaxTreeNode, markers: Markers) -> list[Heading]:
    headings = [Heading("", 2)]
    for node in _leaves(tree):
        if node.type == "heading":
            headings.append(Heading(clean(plain(node)), int(node.tag[1])))
        elif node.type == "table":
            head, *rows = (row for group in node.children for row in group.children)
            heads = tuple(clean(plain(cell)) for cell in head.children)
            for row in rows:
                cells = [markers.mark(_flatten(cell, markers)) for cell in row.children]
                whole = _written("; ".join(filter(None, cells)), markers)
                headings[-1].passages.append(
                    Passage([whole], cells=[_written(c, markers).text for c in cells], heads=heads)
                )
        else:
            text = markers.mark(_flatten(node, markers))
            # A marker after the full stop belongs to the sentence before it.
            text = re.sub(
                rf"([.!?。！？][”\"]?)((?:[\s,;(（]*{TOKEN}[)）]?)+)(?!\s?[a-z])", r"\2\1 ", text
            )
            sentences = [_written(text[start:end], markers) for start, end in sentence_spans(text)]
            headings[-1].passages.append(
                Passage(
                    [s for s in sentences if s.text],
                    bool(node.parent and node.parent.type == "list_item"),
                )
            )
    return headings


def _leaves(parent: SyntaxTreeNode) -> Iterator[SyntaxTreeNode]:
    for node in parent.children:
        yield from [node] if node.type in ("heading", "paragraph", "table") else _leaves(node)


def _flatten(parent: SyntaxTreeNode, markers: Markers) -> str:
    pieces: list[str] = []
    for number, node in enumerate(parent.children):
        url = str(node.attrs.get("href", ""))
        if node.type != "link" or not url.startswith("http"):
            pieces.append(
                _flatten(node, markers) if node.children and node.type != "image" else plain(node)
            )
            continue
        label, before = plain(node), "".join(pieces).rstrip()
        after = "".join(map(plain, parent.children[number + 1 : number + 2])).lstrip()
        # A link at the end of a clause names its source. One inside a sentence is part of it.
        closes = not after or after[0] in ".,;)）。" or before.endswith(("(", "（", "."))
        is_citation = re.fullmatch(r"\W*\d+\W*|https?://\S+", label) or (
            closes and before and not label.islower() and not has_figure(label)
        )
        pieces.append(
            ("" if is_citation else label)
            + markers.link(url, "" if label.strip("[]^").isdecimal() else label)
        )
    return clean("".join(pieces)) if parent.type == "inline" else "".join(pieces)


def _written(marked: str, markers: Markers) -> Written:
    text = re.sub(
        rf"\s*[(（\[]\s*(?:(?:Sources?|Quelle|see):?\s*)?(?:{TOKEN}[\s,;]*)+[)）\]]|"
        rf"\s*{TOKEN}(?:[\s,;]*{TOKEN})*",
        "",
        marked,
    )
    return Written(text.strip() if re.search(r"\w", text) else "", markers.ids_in(marked))
