"""A page as a Word document. It needs the extra `docx`."""

import io
import re
from collections.abc import Sequence
from typing import Any

from tools.extras import require
from tools.render.page import Grid, Line, Page

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def render_docx(page: Page) -> bytes:
    require("docx")
    import docx
    from docx.shared import Cm, Pt

    document = docx.Document()
    document.core_properties.title, document.core_properties.author = (
        _NOT_XML.sub("", page.title)[:255],
        "",
    )
    document.core_properties.comments, document.core_properties.language = "", page.language
    document.sections[0].left_margin = document.sections[0].right_margin = Cm(2.4)
    document.styles["Title"].font.size = Pt(20)
    _run(document.add_heading(level=0), page.title)
    if page.warning:
        _run(document.add_paragraph(), f"LOW CONFIDENCE. {page.warning}", alarm=True)
    _run(document.add_paragraph(), page.subtitle).italic = True
    for chapter in page.chapters:
        _run(document.add_heading(level=chapter.level - 1), chapter.title)
        for block in chapter.blocks:
            if isinstance(block, Grid):
                _table(document, block)
                continue
            paragraph = document.add_paragraph(style="List Bullet" if block.item else None)
            _run(paragraph, block.label and f"{block.label} ").bold = True
            _sentences(paragraph, block.lines)
    document.add_heading(page.references_title, 1)
    for entry in page.references:
        paragraph = document.add_paragraph()
        _run(paragraph, f"{entry.text} {entry.link or ''}".strip())
        paragraph.paragraph_format.left_indent, paragraph.paragraph_format.first_line_indent = (
            Cm(1),
            Cm(-1),
        )
    output = io.BytesIO()
    document.save(output)
    return output.getvalue()


def _run(paragraph: Any, text: str, alarm: bool = False) -> Any:
    from docx.enum.text import WD_COLOR_INDEX

    run = paragraph.add_run(_NOT_XML.sub("", text))
    if alarm:
        run.bold, run.font.highlight_color = True, WD_COLOR_INDEX.YELLOW
    return run


def _sentences(paragraph: Any, lines: Sequence[Line]) -> None:
    for line in lines:
        for style, text in line.pieces():
            _run(paragraph, text, alarm=style == "mark").italic = style == "aside" or None
            _run(paragraph, " ")


def _table(document: Any, grid: Grid) -> None:
    from docx.oxml import OxmlElement
    from docx.shared import Pt

    table = document.add_table(0, len(grid.heads), style="Table Grid")
    for number, row in enumerate([tuple((Line(head),) for head in grid.heads), *grid.rows]):
        for cell, lines in zip(table.add_row().cells, row, strict=True):
            _sentences(cell.paragraphs[0], lines)
            for run in cell.paragraphs[0].runs:
                run.font.size, run.bold = Pt(8.5), run.bold or not number
    table.rows[0]._tr.get_or_add_trPr().append(
        OxmlElement("w:tblHeader")
    )  # Repeats it on each page.
    document.add_paragraph()
