"""Groups a PDF's lines into headings, paragraphs, captions and table rows."""

import itertools
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from tools.reading.blocks import Block
from tools.reading.pdf_lines import Line, Pdf, letters
from tools.reading.sections import ABSTRACT_LABEL, part_of

_CAPTION = re.compile(
    r"(?i:(t ?a ?b ?l ?e|tabelle)|f ?i ?g ?u ?r ?e|fig\.?|abbildung) ?[A-Z]?\d+"
    r"(?:[.:|]? +[A-Z(|]|[.:]?$)"
)
_NUMBERED = re.compile(r"(\d{1,2}(?:\.\d{1,2})*)\.? +\|? ?[A-Z]")
_ENDED = re.compile(
    r"[.!?。！？][\"”’)\]]*(?: ?\d+(?:[,–-] ?\d+)*)?$(?<!\bal\.)(?<!e\.g\.)(?<!\d\.\d)"
)
_IMPRINT = re.compile(
    r"©|creative ?commons|open access article|all rights reserved|^\*?\s*correspond(ence|"
    r"ing author)|^(received|accepted|published|citation|copyright|key ?words?)\b|\w@\w+\.\w|"
    r"^cite this",
    re.I,
)
_CJK = re.compile("[\u3000-\u9fff\uff00-\uffef]")


def body_size(lines: Sequence[Line]) -> float:
    """The size of the running text. Tables and references can outweigh it, so count prose."""
    sizes: Counter[float] = Counter()
    for line in lines:
        prose = len(
            re.findall(r"\b(?:the|that|was|were|is|are|this|der|die|und)\b|[的是]", line.text)
        )
        sizes[line.size] += (prose * 100 + 1) * len(line.text) * line.upright
    return sizes.most_common(1)[0][0]


class Layout:
    def __init__(self, pdf: Pdf) -> None:
        self._pdf = pdf
        self._size = body_size(pdf.lines)
        body = [line for line in pdf.lines if self._is_body(line)] or pdf.lines
        self._font = Counter(line.font for line in body).most_common(1)[0][0]
        self._width = sorted(line.right - line.left for line in body)[len(body) // 2]
        pairs = itertools.pairwise(body)
        self._leading = Counter(round(a.y - b.y) for a, b in pairs if a.y > b.y).most_common(1)
        self._words = Counter(
            word for line in pdf.lines for word in re.findall(r"\w+(?:-\w+)*", line.text.lower())
        )
        self._compounds = {piece for word in self._words for piece in word.split("-")[1:]}

    def blocks(self) -> list[Block]:
        blocks: list[Block] = []
        unfinished: Block | None = None  # A paragraph that a page, a table or a figure cut short.
        references_size: float | None = None
        for kind, lines in self._runs():
            block = self._join(lines)
            if kind == "heading":
                block.kind, block.level = "heading", self._level(block.text)
                if not block.level and not part_of(block.text) and unfinished:
                    continue  # A label inside a figure.
                unfinished = None
                references_size = 0 if part_of(block.text) == "references" else None
            elif kind == "table":
                blocks += self._rows(lines)
                continue
            elif kind == "caption":
                block.kind = "caption"
            elif references_size is not None:
                references_size = references_size or lines[0].size
                if self._is_body(lines[0]) and abs(references_size - self._size) > 0.4:
                    block.part = "body"  # The last column can be stored after the references.
            elif _IMPRINT.search(block.text) and not (
                self._is_body(lines[0]) and lines[0].page > 1
            ):
                block.part = "front"
            elif self._is_body(lines[0]):
                if unfinished and (
                    len(lines) > 1 or _ENDED.search(block.text) or self._is_full(lines[0])
                ):
                    self._append(unfinished, block.text, block.pages)
                    unfinished = None if _ENDED.search(block.text) else unfinished
                    continue
                if not _ENDED.search(block.text) and self._is_full(lines[-1]):
                    unfinished = block
            elif lines[0].size < self._size and lines[0].page > 2:
                block.kind = "caption"
            blocks.append(block)
        _mark_opening(blocks)
        return blocks

    def _is_body(self, line: Line) -> bool:
        return line.upright and abs(line.size - self._size) <= 0.3

    def _is_full(self, line: Line) -> bool:
        return line.right - line.left > 0.8 * self._width

    def _runs(self) -> Iterator[tuple[str, list[Line]]]:
        """Consecutive lines that belong together, with their kind."""
        lines = self._pdf.lines
        start = 0
        while start < len(lines):
            line, end = lines[start], start + 1
            caption = _CAPTION.match(line.text)
            kind = "caption" if caption else "heading" if self._is_heading(line) else "prose"
            if caption and caption[1]:
                kind = "table"
                while end < len(lines) and not self._ends_table(lines, start, end):
                    end += 1
            else:
                while end < len(lines) and self._continues(kind, lines[start:end], lines[end]):
                    end += 1
            too_long = kind == "heading" and (end - start > 4 or lines[end - 1].text.endswith(","))
            yield "prose" if too_long else kind, lines[start:end]
            start = end

    def _ends_table(self, lines: Sequence[Line], start: int, at: int) -> bool:
        line = lines[at]
        if line.page != lines[start].page or _CAPTION.match(line.text):
            return True
        if line.size < self._size - 0.3 or not line.upright:
            return False
        if letters(line.text) in self._pdf.outline or line.size > self._size + 1.5:
            return at > start + 2
        is_prose = len(re.findall(r"\b[a-z]{2,}\b", line.text)) >= 5 or bool(_CJK.search(line.text))
        return is_prose and line.font == self._font and self._is_body(line) and at > start + 1

    def _is_heading(self, line: Line) -> bool:
        text = line.text
        if len(text) > 110 or len(letters(text)) < 2 or not line.upright or text[0].islower():
            return False
        distinct = line.font != self._font or line.size > self._size + 0.4 or text.isupper()
        if part_of(text) and len(text.split()) <= 5 and not text.endswith((".", ",")):
            return line.size >= self._size - 0.3 or part_of(text) in (
                "references",
                "back",
                "abstract",
            )
        if not distinct or line.size < self._size - 1.1:
            return False
        if letters(text) in self._pdf.outline:
            return True
        plain_end = not _ENDED.search(text) or text.endswith("?")
        stands_out = line.bold or line.size > self._size + 1.2 or bool(_NUMBERED.match(text))
        return plain_end and stands_out and line.size >= self._size - 0.7

    def _level(self, heading: str) -> int:
        if numbered := _NUMBERED.match(heading):
            return numbered[1].count(".") + 1
        if part_of(heading) not in (None, "limitations"):
            return 1
        if depth := self._pdf.outline.get(letters(heading)):
            named = [
                d for name, d in self._pdf.outline.items() if name in ("introduction", "results")
            ]
            return max(1, depth - min(named, default=1) + 1)
        return 2 if part_of(heading) else 0

    def _continues(self, kind: str, run: Sequence[Line], line: Line) -> bool:
        last = run[-1]
        drop = last.y - line.y
        if (
            line.page != last.page
            or abs(line.size - last.size) > 0.35
            or line.upright != last.upright
        ):
            return False
        leading = self._leading[0][0] if self._leading and self._is_body(line) else 0
        if line.upright and not -0.5 * line.size < drop < max(1.75 * line.size, 1.25 * leading):
            return False
        if kind == "heading":
            whole = letters("".join(each.text for each in run)) in self._pdf.outline
            begins = _NUMBERED.match(line.text) or (part_of(last.text) and len(last.text) < 30)
            return line.font == last.font and not whole and not begins
        if not _ENDED.search(last.text) and (self._is_full(last) or line.text[0].islower()):
            return True
        if _CAPTION.match(line.text) or self._is_heading(line):
            return False
        indented = line.left - last.left > 0.6 * line.size
        short = last.right < max(line.right, run[0].right) - 3 * line.size
        return not (_ENDED.search(last.text) and indented) and not short

    def _join(self, lines: Sequence[Line]) -> Block:
        block = Block(lines[0].text, pages=[(0, lines[0].page)])
        for line in lines[1:]:
            self._append(block, line.text, [])
        return block

    def _append(self, block: Block, text: str, pages: Sequence[tuple[int, int]]) -> None:
        head = re.search(r"([^\W\d]+)[-‐]$", block.text[-40:])
        tail = re.match(r"[^\W\d]+", text)
        if head and tail and self._is_one_word(head[1], tail[0]):
            block.text = block.text[:-1]
        elif not re.search(r"\S[-‐–—/]$", block.text[-2:]) and not _CJK.match(text):
            block.text += " "
        block.pages += [(len(block.text) + offset, page) for offset, page in pages]
        block.text += text

    def _is_one_word(self, head: str, tail: str) -> bool:
        """Whether a hyphen at a line's end is the typesetter's. The paper's own usage decides."""
        if not tail.islower():
            return False
        head = head.lower()
        joined, hyphenated = self._words[head + tail], self._words[f"{head}-{tail}"]
        if joined or hyphenated:
            return joined >= hyphenated
        both_words = min(self._words[head], self._words[tail]) > 1 and min(len(head), len(tail)) > 3
        return not (
            both_words or head in ("self", "non") or (tail in self._compounds and len(tail) > 4)
        )

    def _rows(self, lines: Sequence[Line]) -> list[Block]:
        rows: list[list[Line]] = []
        for line in lines:
            wrapped = rows and (
                line.text[0].islower() or (rows[-1][-1].text[-1].isdigit() and line is lines[1])
            )
            if wrapped and not re.search(r"\d \S*\d", line.text):
                rows[-1].append(line)
            else:
                rows.append([line])
        caption, *body = [self._join(row) for row in rows]
        caption.kind = "caption"
        for row in body:
            row.kind, row.context = "row", f"{caption.text} | {body[0].text}"[:300]
        return [caption, *body]


def _mark_opening(blocks: list[Block]) -> None:
    """Before the introduction, the abstract is what reads as prose. The rest is front matter."""
    opening = [n for n, block in enumerate(blocks) if block.pages[0][1] <= 3]
    starts = [
        n
        for n in opening
        if blocks[n].kind == "heading" and part_of(blocks[n].text) == "introduction"
    ]
    if not starts:
        return
    for block in blocks[: starts[-1]]:
        words = block.text.split()
        lower = sum(word.islower() for word in words)
        labelled = ABSTRACT_LABEL.match(block.text)
        prose = (
            block.kind != "heading"
            and len(words) > (5 if labelled else 14)
            and lower > 0.6 * len(words)
        )
        block.part = block.part or ("abstract" if prose else "front")
        if block.kind == "heading" and len(words) > 5:  # The title, which can name the design.
            block.kind = "prose"
