"""JATS XML, as PubMed Central and most publishers supply it."""

from collections.abc import Iterator
from copy import deepcopy

from lxml import etree

from tools.errors import BadInput
from tools.formats import Element, parse_xml, text_of
from tools.reading.blocks import Block, assemble, clean, table_rows
from tools.records.document import Document, Part
from tools.records.work import Author, Work, find_doi, find_year

_FLOATS = ("table-wrap", "fig", "list", "disp-quote", "boxed-text", "supplementary-material")


def read_jats(text: str) -> Document:
    root = parse_xml(text)
    article = root if root.tag == "article" else root.find(".//article")
    if article is None or (meta := article.find("front/article-meta")) is None:
        raise BadInput("it is XML, but not a JATS article")
    etree.strip_elements(article, "tex-math", with_tail=False)
    blocks: list[Block] = []
    for abstract in meta.findall("abstract"):
        blocks += [Block("Abstract", "heading", level=1), *_blocks(abstract, 1, "abstract")]
    blocks.append(Block("Text", "heading", level=1, part="body"))
    for container in (*article.findall("body"), *article.findall("floats-group")):
        blocks += _blocks(container, 0, "body" if container.tag != "body" else None)
    blocks += [
        Block(clean(" ".join(ref.itertext())), part="references") for ref in article.iter("ref")
    ]
    return assemble(blocks, _work(article, meta))


def _work(article: Element, meta: Element) -> Work:
    groups = [g for g in meta.findall("contrib-group") if g.get("content-type") != "editor"]
    people = [
        c
        for g in groups
        for c in g.findall("contrib")
        if c.get("contrib-type", "author") == "author"
    ]
    authors = [
        Author(
            family=text_of(each.find(".//surname")) or text_of(each.find("collab")),
            given=text_of(each.find(".//given-names")),
        )
        for each in people
    ]
    return Work(
        title=clean(text_of(meta.find("title-group/article-title"))),
        authors=tuple(author for author in authors if author.family),
        year=find_year(text_of(meta.find("pub-date/year"))),
        doi=find_doi(text_of(meta.find("article-id[@pub-id-type='doi']"))),
        venue=text_of(article.find("front/journal-meta//journal-title")),
        volume=text_of(meta.find("volume")),
        issue=text_of(meta.find("issue")),
        pages=text_of(meta.find("fpage")) or text_of(meta.find("elocation-id")),
        kind="preprint" if article.get("article-type") == "preprint" else "article",
        keywords=tuple(text_of(word) for word in meta.iter("kwd")),
    )


def _blocks(parent: Element, depth: int, part: Part | None) -> Iterator[Block]:
    for element in parent:
        if element.tag == "title" and parent.tag == "sec":
            yield Block(clean(text_of(element)), "heading", level=depth, part=part)
        elif element.tag == "p":
            prose = deepcopy(element)
            etree.strip_elements(prose, *_FLOATS, with_tail=False)
            yield Block(clean(text_of(prose)), part=part)
            yield from _blocks(element, depth, part)
        elif element.tag in ("table-wrap", "fig"):
            caption = clean(f"{text_of(element.find('label'))} {text_of(element.find('caption'))}")
            yield Block(caption, "caption", part=part)
            for table in element.iter("table"):
                yield from table_rows(_grid(table), caption)
        elif element.tag not in ("ref-list", "supplementary-material"):
            yield from _blocks(element, depth + (element.tag == "sec"), part)


def _grid(table: Element) -> list[list[str]]:
    """The table's cells, with spanning cells repeated and the head rows joined into one."""
    rows = list(table.iter("tr"))
    cells: list[dict[int, str]] = [{} for _ in rows]
    heads = max(1, len(table.findall("thead/tr")))
    for number, row in enumerate(rows):
        column = 0
        for cell in row:
            while column in cells[number]:
                column += 1
            wide, tall = (_span(cell, name) for name in ("colspan", "rowspan"))
            for below in cells[number : number + tall]:
                for step in range(wide):
                    below[column + step] = text_of(cell) if number < heads or not step else ""
    width = max((max(row, default=0) for row in cells), default=0) + 1
    grid = [[row.get(column, "") for column in range(width)] for row in cells]
    head = [" ".join(dict.fromkeys(column)) for column in zip(*grid[:heads], strict=True)]
    return [head, *grid[heads:]]


def _span(cell: Element, name: str) -> int:
    value = cell.get(name, "1")
    return min(int(value), 100) if value.isdecimal() else 1
