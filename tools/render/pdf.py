"""A page as PDF, set by Typst. It needs the extra `pdf`."""

import re
from collections.abc import Sequence

from tools.errors import BadInput
from tools.extras import require
from tools.render.page import Grid, Line, Page

_PREAMBLE = """#set page(paper: "a4", margin: 2.3cm, numbering: "1")
#set text(size: 10.5pt)
#set par(leading: 0.62em, spacing: 1em)
#set list(spacing: 0.9em)
#set table(stroke: (x, y) => (bottom: if y == 0 { 0.8pt } else { 0.3pt + gray }), inset: 4pt)
#show table: set text(size: 8.5pt)
#show heading: set block(above: 1.5em, below: 0.8em)
#show link: set text(fill: rgb("#175e82"))
#let alarm(body) = highlight(fill: rgb("#ffd9a8"), strong(body))
"""


def _string(text: str) -> str:
    """Every text enters as a string literal, which Typst never reads as markup."""
    return '"' + re.sub(r'["\\]', r"\\\g<0>", " ".join(text.split())) + '"'


def _sentences(lines: Sequence[Line]) -> str:
    functions = {"text": "", "aside": "emph", "mark": "alarm"}
    return " ".join(
        f"#{functions[style]}({_string(text)})" for line in lines for style, text in line.pieces()
    )


def render_pdf(page: Page) -> bytes:
    require("pdf")
    import typst

    parts = [
        _PREAMBLE,
        f"#set document(title: {_string(page.title)})",
        f"#set text(lang: {_string(page.language[:2])})",
        f"#text(size: 18pt, strong({_string(page.title)}))",
        f"#alarm({_string(f'LOW CONFIDENCE. {page.warning}')})" * bool(page.warning),
        f"#emph({_string(page.subtitle)})",
    ]
    for chapter in page.chapters:
        parts.append(f"#heading(level: {chapter.level - 1}, {_string(chapter.title)})")
        for block in chapter.blocks:
            if isinstance(block, Grid):
                heads = ", ".join(f"strong({_string(head)})" for head in block.heads)
                cells = "".join(f", [{_sentences(cell)}]" for row in block.rows for cell in row)
                parts.append(f"#table(columns: {len(block.heads)}, table.header({heads}){cells})")
            else:
                parts.append(
                    "- " * block.item
                    + f"#strong({_string(block.label)}) " * bool(block.label)
                    + _sentences(block.lines)
                )
    parts.append(f"#heading({_string(page.references_title)})")
    for entry in page.references:
        link = f" #link({_string(entry.link)})" if entry.link else ""
        parts.append(f"#par(hanging-indent: 1.5em)[#({_string(entry.text)}){link}]")
    source = "\n\n".join(parts)
    pdf = bytes(typst.compile(source.encode()))
    _require_glyphs(source, pdf)
    return pdf


def _require_glyphs(source: str, pdf: bytes) -> None:
    """With no font for Chinese, Typst sets empty boxes and says nothing."""
    if re.search("[\u3400-\u9fff]", source) and not re.search(
        rb"(?i)/BaseFont\s*/[^\s/]*(cjk|hei|song|sun|ming|kai|gothic|pingfang|han|fallback)", pdf
    ):
        raise BadInput(
            "The report has Chinese text, and no font for it was found. Install one, such as Noto"
            " Serif CJK, or export DOCX."
        )
