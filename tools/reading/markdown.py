"""Markdown and plain text. HTML and DOCX are turned into Markdown and read here too."""

import re
from collections.abc import Iterator
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from tools.errors import BadInput
from tools.formats import parse_yaml
from tools.reading.blocks import Block, assemble, clean, table_rows
from tools.reading.sections import part_of
from tools.records.document import Document
from tools.records.work import Author, Work, find_doi, find_year

# HTML is off, so that a tag in a source stays text. So is indented code: notes are often indented.
_PARSER = MarkdownIt("commonmark", {"html": False}).enable("table").disable("code")
_FRONT_MATTER = re.compile(r"\A\s*---\n(.*?)\n(?:---|\.\.\.)\n", re.S)
_FIELD = re.compile(
    r"^[-* ]*(title|authors?|by|year|date|published|doi|url|journal|publisher)\**:\**[ \t]*(\S.*)$",
    re.I | re.M,
)
_HEAD_CHARACTERS = 1200


def parse(text: str) -> SyntaxTreeNode:
    return SyntaxTreeNode(_PARSER.parse(text))


def read_markdown(text: str, known: Work | None = None) -> Document:
    """`known` holds what the container, such as an HTML head, says of the work."""
    fields, text = _fields(text)
    blocks = list(_blocks(parse(_mark_bare_headings(text))))
    opening = blocks[0] if blocks else Block("")
    short = len(opening.text) < 250 and not opening.text.endswith((".", "。")) and len(blocks) > 1
    titled = (opening.kind == "heading" or short) and not part_of(opening.text)
    if titled:
        blocks[0] = Block(opening.text, part="front")
    people = fields.get("authors") or fields.get("author") or fields.get("by") or []
    found = Work(
        title=clean(str(fields.get("title") or (opening.text if titled else ""))),
        authors=split_authors(people) if isinstance(people, str) else _listed_authors(people),
        year=find_year(fields.get("year") or fields.get("date") or fields.get("published")),
        doi=find_doi(str(fields.get("doi", ""))),
        url=str(fields.get("url", "")) or None,
        venue=str(fields.get("journal") or fields.get("venue") or fields.get("publisher") or ""),
    )
    return assemble(blocks, found.but(**{k: v for k, v in known or () if v and v != "unknown"}))


def split_authors(text: str) -> tuple[Author, ...]:
    """The authors in one string. "Ito, Ken" is one person; "Ken Ito, Ann Roe" is two."""
    names = [name for name in re.split(r";|\s+and\s+|\s*&\s+|\|\|?|\n", text) if name.strip(" ,")]
    people: list[str] = []
    for name in names:
        pieces = [piece.strip() for piece in name.split(",") if piece.strip()]
        initials = [bool(re.fullmatch(r"(?:[A-ZÀ-Þ]\.[ -]?)+", piece)) for piece in pieces]
        if len(pieces) > 2 and len(pieces) % 2 == 0 and all(initials[1::2]):
            people += [", ".join(pieces[n : n + 2]) for n in range(0, len(pieces), 2)]
        elif (
            ";" not in text
            and (len(pieces) > 2 or all(" " in p for p in pieces))
            and not any(initials)
        ):
            people += pieces
        else:
            people.append(name)
    return tuple(Author.parse(person) for person in people)


def _listed_authors(people: object) -> tuple[Author, ...]:
    names = people if isinstance(people, list) else [people]
    return tuple(Author.parse(str(n.get("name", "") if isinstance(n, dict) else n)) for n in names)


def _fields(text: str) -> tuple[dict[str, Any], str]:
    """Front matter, or `Author: ...` lines near the top, and the text without them."""
    if found := _FRONT_MATTER.match(text):
        try:
            fields = parse_yaml(found[1])
        except BadInput:  # A title with a colon is the usual cause, and the lines still tell.
            fields = dict(_FIELD.findall(found[1]))
        if isinstance(fields, dict):
            return {str(k).lower(): v for k, v in fields.items() if v}, text[found.end() :]
    head = text[:_HEAD_CHARACTERS] + text[_HEAD_CHARACTERS:].partition("\n")[0]
    head = re.split(r"(?im)^#* *(?:references|bibliography)\s*$", head)[0]
    fields = {name.lower(): value.strip() for name, value in reversed(_FIELD.findall(head))}
    return fields, _FIELD.sub("", head) + text[len(head) :]


def _mark_bare_headings(text: str) -> str:
    """In plain text, a line that only names a part of a paper is a heading."""
    lines = text.split("\n")
    for number, line in enumerate(lines):
        name = line.strip(" *:")
        underlined = lines[number + 1 : number + 2] and re.match(r"===|---", lines[number + 1])
        short = len(name.split()) <= 4 and name[:1].isalnum() and not name[:1].islower()
        if short and not underlined and not name.endswith(".") and part_of(name):
            lines[number] = f"\n## {name}\n"
    return "\n".join(lines)


def plain(node: SyntaxTreeNode) -> str:
    """A node's text without its markup."""
    if node.type in ("softbreak", "hardbreak"):
        return " "
    if node.type == "image":
        return ""
    return "".join(map(plain, node.children)) if node.children else node.content


def _blocks(parent: SyntaxTreeNode) -> Iterator[Block]:
    for node in parent.children:
        if node.type == "heading":
            yield Block(clean(plain(node)), "heading", level=int(node.tag[1]))
        elif node.type == "paragraph":
            yield Block(clean(plain(node)))
        elif node.type == "table":
            rows = [row for group in node.children for row in group.children]
            yield from table_rows([[plain(cell) for cell in row.children] for row in rows])
        else:
            yield from _blocks(node)
