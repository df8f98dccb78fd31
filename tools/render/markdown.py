"""A page as Markdown."""

import re
from collections.abc import Callable, Mapping, Sequence

from tools.render.escaping import markdown, markdown_link, markdown_table
from tools.render.page import Entry, Grid, Line, Page, Prose


def with_inline_links(page: Page, links: Mapping[str, tuple[str, str]]) -> str:
    """As `render_markdown`, but each citation is a link.

    `links` has each source's name and address.
    """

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
    parts += map(_reference, page.references)
    return "\n\n".join(parts) + "\n"


def render_answer(blocks: Sequence[Prose], references: Sequence[Entry]) -> str:
    texts = [
        "- " * block.item + " ".join(_line(line, markdown(line.citation)) for line in block.lines)
        for block in blocks
    ]
    return "\n\n".join([*texts, *map(_reference, references)])


def _reference(entry: Entry) -> str:
    return f"{markdown(entry.text)} {markdown_link(entry.link) if entry.link else ''}".strip()


def _line(line: Line, citation: str) -> str:
    emphasis = {"text": "", "aside": "*", "mark": "**"}
    return " ".join(
        emphasis[style] + text + emphasis[style] for style, text in line.pieces(markdown, citation)
    )
