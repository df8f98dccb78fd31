"""A page as Markdown."""

import re
from collections.abc import Callable, Mapping, Sequence

from tools.render.escaping import markdown, markdown_link, markdown_table
from tools.render.page import Grid, Line, Page


def with_inline_links(page: Page, links: Mapping[str, tuple[str, str]]) -> str:
    """As `render_markdown`, but each citation is a link. `links` has each source's name and address."""

    def cite(line: Line) -> str:
        cited = (links[source] for source in dict.fromkeys(source for source, _ in line.cited))
        return " ".join(
            f"[{re.sub(r'[][]', '', markdown(name))}]({markdown_link(url)})" for name, url in cited
        )

    return render_markdown(page, cite)


def render_markdown(
    page: Page, cite: Callable[[Line], str] = lambda line: markdown(line.citation)
) -> str:
    def sentences(lines: Sequence[Line]) -> str:
        return " ".join(_line(line, cite(line)) for line in lines)

    parts = [f"# {markdown(page.title)}"]
    if page.warning:
        parts.append(f"> **LOW CONFIDENCE.** {markdown(page.warning)}")
    parts.append(f"*{markdown(page.subtitle)}*")
    for chapter in page.chapters:
        parts += [f"{'#' * chapter.level} {markdown(chapter.title)}"] if chapter.title else []
        in_list = False
        for block in chapter.blocks:
            if isinstance(block, Grid):
                rows = [[sentences(cell) for cell in row] for row in block.rows]
                parts.append(
                    markdown_table([markdown(head) for head in block.heads], rows, escaped=True)
                )
                in_list = False
                continue
            text = " ".join(
                filter(
                    None, [block.label and f"**{markdown(block.label)}**", sentences(block.lines)]
                )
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


def _line(line: Line, citation: str) -> str:
    pieces = [
        line.label and f"*{line.label}:*",
        " ".join(filter(None, [markdown(line.text), citation])) + line.closing,
        line.mark and f"**[{line.mark}]**",
        line.note and f"*({markdown(line.note)})*",
    ]
    return " ".join(filter(None, pieces))
