"""BibTeX and BibLaTeX, including entries with no key, or with a repeated key or field."""

import logging
import re
from functools import cache
from typing import Any

from tools.library.fields import Export, make_work
from tools.records.corpus import Skipped
from tools.records.work import Author, Work

_OPENING = re.compile(
    r"^[ \t]*@(?!(?:comment|string|preamble)\b)(\w+)\s*\{(?:([^,={}\n]*),|(?=\s*\w+\s*=))",
    re.I | re.M,
)
_SYMBOLS = {
    "textbraceleft": "\ue000",
    "textbraceright": "\ue001",
    "textasciitilde": "\ue002",
    "textasciicircum": "^",
    "textbackslash": "\ue003",
}
_RESTORE = str.maketrans("\ue000\ue001\ue002\ue003~", "{}~\\ ", "{}")


def read_bibtex(text: str) -> Export | None:
    if not _OPENING.search(text[:50_000]):
        return None
    import bibtexparser

    logging.getLogger("bibtexparser").setLevel(logging.CRITICAL)  # Its failures are listed below.
    keys: list[str] = []

    def renumber(found: re.Match[str]) -> str:
        keys.append((found[2] or "").strip())
        return f"@{found[1]}{{{len(keys) - 1},"

    export = Export()
    for block in bibtexparser.parse_string(_OPENING.sub(renumber, text)).blocks:
        entry = getattr(block, "ignore_error_block", None) or block
        if hasattr(entry, "fields"):
            export.works.append(
                _work(entry, keys[int(entry.key)] if entry.key.isdecimal() else entry.key)
            )
        elif hasattr(entry, "error"):
            export.skipped.append(
                Skipped(
                    where=f"line {block.start_line + 1}",
                    reason="the entry is malformed; check its braces and commas",
                )
            )
    return export


def _work(entry: Any, key: str) -> Work:
    raw = {
        each.key.lower(): str(each.value).strip() for each in reversed(entry.fields) if each.value
    }

    def field(names: str) -> str:
        return _decoded(next((raw[name] for name in names.split() if name in raw), ""))

    def verbatim(name: str) -> str:
        return re.sub(r"[{}]|\\(?=[_&%#])", "", raw.get(name, "")).strip('"')

    on_arxiv = field("eprinttype archiveprefix").lower() == "arxiv"
    venue = field(
        "journaltitle journal booktitle school institution howpublished publisher organization"
    )
    return make_work(
        key=key,
        title=": ".join(filter(None, (field("title"), field("subtitle")))),
        authors=_authors(raw.get("author") or raw.get("editor") or ""),
        year=field("year date"),
        doi=verbatim("doi"),
        url=verbatim("url"),
        venue=venue,
        volume=field("volume"),
        issue=field("number issue"),
        pages=field("pages").replace("–", "-"),
        type="preprint" if on_arxiv and not venue else field("entrysubtype") or entry.entry_type,
        abstract=field("abstract"),
        keywords=re.split(";" if ";" in raw.get("keywords", "") else ",", field("keywords")),
        language=field("langid language"),
        ids={"arxiv": field("eprint") if on_arxiv else "", "pmid": field("pmid")},
        # Zotero, Mendeley and JabRef write "description:path:type", several to a field.
        attachments=re.findall(
            r"(?i)(?:^|[:;])((?:[A-Z]\\?:)?[^:;]+\.pdf)(?=$|[:;])", verbatim("file")
        ),
    )


def _split(text: str, separator: str) -> list[str]:
    """Split outside braces."""
    pieces, start, depth = [], 0, 0
    for found in re.finditer(rf"(?<!\\)[{{}}]|{separator}", text):
        depth += {"{": 1, "}": -1}.get(found[0], 0)
        if found[0] not in "{}" and not depth:
            pieces.append(text[start : found.start()].strip())
            start = found.end()
    return [*pieces, text[start:].strip()]


def _authors(text: str) -> list[Author | str]:
    people: list[Author | str] = []
    for name in _split(text, r"\s+(?:and|AND)\s+"):
        parts = _split(name, ",")
        if "family=" in name:
            named = {k.strip(): _decoded(v) for k, _, v in (part.partition("=") for part in parts)}
            people.append(
                Author(
                    family=f"{named.get('prefix', '')} {named['family']}".strip(),
                    given=named.get("given", ""),
                )
            )
        elif len(parts) > 1:
            people.append(Author(family=_decoded(parts[0]), given=_decoded(parts[-1])))
        else:
            people.append(
                Author(family=_decoded(name))
                if len(_split(name, r"\s+")) == 1 and "," not in name
                else _decoded(name)
            )
    return people


def _decoded(text: str) -> str:
    text = re.sub(rf"\\({'|'.join(_SYMBOLS)})\b(?:\{{\}})?", lambda found: _SYMBOLS[found[1]], text)
    if "\\" in text:
        # People leave these unescaped, and LaTeX would drop them or the rest of the line.
        text = _converter().latex_to_text(re.sub(r"(?<!\\)([%&#])", r"\\\1", text))
    else:
        text = text.replace("---", "—").replace("--", "–").replace("``", "“").replace("''", "”")
    return " ".join(text.translate(_RESTORE).split())


@cache
def _converter() -> Any:
    from pylatexenc.latex2text import LatexNodes2Text

    logging.getLogger("pylatexenc").setLevel(logging.ERROR)
    return LatexNodes2Text()
