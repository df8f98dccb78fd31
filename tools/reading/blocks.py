"""Every reader yields blocks. This joins them into one text with numbered sentences."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from tools import limits
from tools.errors import BadInput
from tools.reading.sections import ABSTRACT_LABEL, part_of
from tools.reading.sentences import sentence_spans
from tools.records.document import Document, Part, Span
from tools.records.work import Work

_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f\xad\u200b-\u200f\u202a-\u202e\u2060\ufeff\ud800-\udfff]"
)
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_OPENING_CHARACTERS = 1500


@dataclass
class Block:
    text: str
    kind: Literal["heading", "prose", "caption", "row"] = "prose"
    pages: list[tuple[int, int]] = field(default_factory=list)
    """The offset at which each page begins, with its number."""
    part: Part | None = None
    """Set where the format says which part this is. Otherwise the headings decide."""
    level: int = 0
    """A heading's depth from 1, or 0 if unknown."""
    context: str = ""


def clean(text: str) -> str:
    text = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).split())


def table_rows(rows: Sequence[Sequence[str]], caption: str = "") -> list[Block]:
    """Each row with its column heads, so that it can be quoted alone."""
    if len(rows) < 2:
        return [Block(clean("; ".join(row))) for row in rows]
    heads = [clean(head) for head in rows[0]]
    blocks = []
    for row in rows[1:]:
        names = heads if len(heads) == len(row) else [""] * len(row)
        cells = [
            f"{name}: {clean(cell)}" if name else clean(cell)
            for name, cell in zip(names, row, strict=True)
            if clean(cell)
        ]
        blocks.append(Block("; ".join(cells), "row", context=caption))
    return blocks


def assemble(
    blocks: Iterable[Block], work: Work, page_count: int | None = None, problems: Sequence[str] = ()
) -> Document:
    pieces: list[str] = []
    spans: list[Span] = []
    references: list[str] = []
    outline = _Outline()
    offset = 0
    for block in blocks:
        if not block.text:
            continue
        if block.kind == "heading":
            outline.enter(block)
        part = block.part or outline.part
        if part == "references":
            references += [block.text] * (block.kind != "heading")
            continue
        if block.kind != "heading":
            for start, end in _cut(block, part):
                turn = bisect_right(block.pages, start, key=lambda each: each[0])
                page = block.pages[turn - 1][1] if block.pages else None
                where = (offset + start, offset + end, page)
                spans.append(Span(*where, outline.section, part, block.kind, block.context))
        pieces.append(block.text)
        offset += len(block.text) + 2
        if offset > limits.TEXT_CHARACTERS:
            raise BadInput(f"it has more than {limits.TEXT_CHARACTERS:,} characters; split it")
    text = "\n\n".join(pieces) + "\n"
    if not spans:
        raise BadInput("it holds no text")
    return Document(
        work=work.but(abstract=work.abstract or _abstract(text, spans)),
        text=text,
        spans=tuple(spans),
        references=tuple(references),
        page_count=page_count,
        problems=tuple(problems),
    )


class _Outline:
    """Follows the headings. A subsection stays in its parent's part unless it names another."""

    def __init__(self) -> None:
        self.section = ""
        self._open: list[tuple[int, Part]] = []

    @property
    def part(self) -> Part:
        return self._open[-1][1] if self._open else "body"

    def enter(self, heading: Block) -> None:
        self.section = heading.text
        named = heading.part or part_of(heading.text)
        level = heading.level or (1 if named else 9)
        if named == "back" and self.part == "methods":  # An ethics statement, say.
            level = 9
        while self._open and self._open[-1][0] >= level:
            self._open.pop()
        inside_abstract = self.part == "abstract" and named not in ("references", "back")
        self._open.append((level, self.part if inside_abstract else named or self.part))


def _cut(block: Block, part: Part) -> list[tuple[int, int]]:
    if block.kind == "row":
        return [(0, len(block.text))]
    spans = []
    for start, end in sentence_spans(block.text):
        label = ABSTRACT_LABEL.match(block.text + " A", start) if part == "abstract" else None
        if (start := label.end() if label else start) < end:
            spans.append((start, end))
    return spans


def _abstract(text: str, spans: Sequence[Span]) -> str:
    """The abstract, or else the opening of the text."""
    if stated := [text[s.start : s.end] for s in spans if s.part == "abstract"]:
        return " ".join(stated)[: 3 * _OPENING_CHARACTERS]
    prose = [text[s.start : s.end] for s in spans[:80] if s.part not in ("front", "back")]
    return " ".join(prose)[:_OPENING_CHARACTERS]
