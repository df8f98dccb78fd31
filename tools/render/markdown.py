"""A page as Markdown."""

from collections.abc import Sequence

from tools.render.escaping import markdown, markdown_link, markdown_table
from tools.render.page import Grid, Line, Page


def render_markdown(page: Page) -> str:
    parts = [f"# {markdown(page.title)}"]
    if page.warning:
        parts.append(f"> **LOW CONFIDENCE.** {markdown(page.warning)}")
    parts.append(f"*{markdown(page.subtitle)}*")
    for chapter in page.chapters:
        parts += [f"{'#' * chapter.level} {markdown(chapter.title)}"] if chapter.title else []
        in_list = False
        for block in chapter.blocks:
            if isinstance(block, Grid):
                rows = [[_lines(cell) for cell in row] for row in block.rows]
                parts.append(
                    markdown_table([markdown(head) for head in block.heads], rows, escaped=True)
                )
                in_list = False
                continue
            text = " ".join(
                filter(None, [block.label and f"**{markdown(block.label)}**", _lines(block.lines)])
            )
            if block.item and in_list:
                parts[-1] += f"\n- {text}"
            else:
                parts.append(f"- {text}" if block.item else text)
            in_list = block.item
    parts.append(f"## {page.references_title}")
    parts += [
        f"{markdown(e.text)} {markdown_link(e.link) if e.link else ''}".strip()
        for e in page.references
    ]
    return "\n\n".join(parts) + "\n"


def _lines(lines: Sequence[Line]) -> str:
    return " ".join(map(_line, lines))


def _line(line: Line) -> str:
    pieces = [
        line.label and f"*{line.label}:*",
        " ".join(filter(None, [markdown(line.text), markdown(line.citation)])) + line.closing,
        line.mark and f"**[{line.mark}]**",
        line.note and f"*({markdown(line.note)})*",
    ]
    return " ".join(filter(None, pieces))
