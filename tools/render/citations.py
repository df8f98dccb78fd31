"""Citations and the reference list in the default style: numbers, with pages."""

from collections.abc import Sequence
from typing import Protocol

from tools.records.work import Source, Work
from tools.render.page import Entry

Cited = Sequence[tuple[str, int | None]]
"""Source ids, each with a page if there is one."""
_MOST_AUTHORS = 6


class Citer(Protocol):
    inside_sentence: bool
    """Whether a citation goes before the full stop."""
    names_authors: bool

    def cite(self, cited: Cited) -> str: ...

    def references(self) -> list[Entry]: ...


def pages_by_source(cited: Cited) -> dict[str, list[int]]:
    return {source: sorted({p for s, p in cited if s == source and p}) for source, _ in cited}


class NumberedCiter:
    inside_sentence = False
    names_authors = False

    def __init__(self, sources: Sequence[Source], page_word: str) -> None:
        """`sources` are the cited ones, in the order of their first citation."""
        self._sources = sources
        self._numbers = {source.id: number for number, source in enumerate(sources, 1)}
        self._page_word = page_word

    def cite(self, cited: Cited) -> str:
        ordered = sorted(
            (self._numbers[source], pages) for source, pages in pages_by_source(cited).items()
        )
        parts = [
            f"{n}, {self._page_word} {', '.join(map(str, pages))}" if pages else str(n)
            for n, pages in ordered
        ]
        return f"[{'; '.join(parts)}]"

    def references(self) -> list[Entry]:
        return [
            Entry(s.id, f"[{n}] {describe(s.work)}", s.work.link)
            for n, s in enumerate(self._sources, 1)
        ]


def describe(work: Work) -> str:
    """Authors, year, title and venue, as far as they are known."""
    names = [
        f"{a.family}, {' '.join(f'{part[0]}.' for part in a.given.replace('.', ' ').split())}"
        if a.given
        else a.family
        for a in work.authors[:_MOST_AUTHORS]
    ] + ["et al."] * (len(work.authors) > _MOST_AUTHORS)
    title, year = work.title or work.key, f"({work.year or 'n.d.'})"
    parts = [f"{', '.join(names)} {year}", title] if names else [f"{title} {year}"]
    parts += [", ".join(filter(None, (work.venue, work.volume, work.pages)))] if work.venue else []
    return " ".join(part if part.endswith((".", "?", "!")) else f"{part}." for part in parts)
