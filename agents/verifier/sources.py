"""Gets the source behind each reference of another tool's report, and notes what is wrong
with it.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tools.concurrency import at_once
from tools.indexes.lookup import Lookup
from tools.net.failure import ServiceFailure
from tools.net.web import Web
from tools.ranking.lexical import terms, words
from tools.reading.documents import abstract_as_document
from tools.reading.markdown import read_markdown
from tools.records.document import Document
from tools.records.verification import Reference
from tools.records.work import Work, find_doi
from tools.reports.reference_list import Listed, same_address

_GONE = (404, 410)
_LEAST_TITLE_WORDS = 0.4
_LEAST_WORDS_FOR_A_TITLE = 4


class Had(NamedTuple):
    reference: Reference
    document: Document | None = None
    limit: str = ""
    """Why the source could not be read, or could be read only in part."""


class Library:
    """The user's corpus, by DOI, address, citation key and title."""

    def __init__(
        self, entries: Sequence[tuple[Work, Document | None]], keys: dict[str, str]
    ) -> None:
        """`keys` leads from the key of each merged record to the key of its entry."""
        self.entries = entries
        by_key = {work.key: (work, document) for work, document in entries}
        self._by_key = by_key | {alias: by_key[key] for alias, key in keys.items()}
        self._by_doi = {work.doi: (work, document) for work, document in entries if work.doi}
        self._by_url = {
            same_address(work.url): (work, document) for work, document in entries if work.url
        }
        self._titles = [
            ("".join(words(work.title)), (work, document)) for work, document in entries
        ]

    def find(self, name: str, year: int | None) -> Listed | None:
        """By citation key, or by first author and year."""
        by_author = (
            e
            for e in self.entries
            if year
            and e[0].year == year
            and e[0].authors
            and words(e[0].authors[0].family) == words(name)
        )
        found = self._by_key.get(name) if year is None else next(by_author, None)
        return (
            Listed(found[0].key, f"{found[0].label}. {found[0].title}", found[0].url, found[0].doi)
            if found
            else None
        )

    def match(self, listed: Listed) -> tuple[Work, Document | None] | None:
        address, squeezed = same_address(listed.url or ""), "".join(words(listed.text))
        in_address = re.sub(r"/(full|abstract|pdf)$", "", find_doi(address) or "")
        named = [listed.id.lstrip("^")] * (not re.fullmatch(r"[RL^]?\d+", listed.id)) + re.split(
            r"[/\s]+", f"{address} {listed.text}"
        )
        titled = [
            (len(title), entry)
            for title, entry in self._titles
            if (len(title) >= 15 and title in squeezed) or title == squeezed != ""
        ]
        return (
            self._by_doi.get(listed.doi or in_address)
            or self._by_url.get(address)
            or max(titled, key=lambda each: each[0], default=(0, None))[1]
            or next(
                (
                    self._by_key[key]
                    for each in named
                    if not (key := re.sub(r"\.\w{2,4}$", "", each)).isdecimal()
                    and key in self._by_key
                    and (len(key) > 5 or key == listed.id)
                ),
                None,
            )
        )


@dataclass
class SourceFinder:
    library: Library
    lookup: Lookup | None
    web: Web | None

    async def get(self, references: Sequence[Listed]) -> list[Had]:
        had = await at_once(map(self._one, references))
        # Tavily can often read a page that refuses a plain request.
        refused = [
            each.reference.url
            for each in had
            if each.reference.url
            and not each.document
            and each.reference.status == "unchecked"
            and "public address" not in each.limit
        ]
        try:
            pages = await self.web.extract(refused, "verifier") if self.web and refused else {}
        except ServiceFailure as error:
            return [
                (
                    each._replace(limit=f"{each.limit}; {error}")
                    if each.reference.url in refused
                    else each
                )
                for each in had
            ]
        return [
            (
                Had(each.reference.but(status="ok", detail=""), read_markdown(page))
                if terms(page := pages.get(each.reference.url or "", ""))
                else each
            )
            for each in had
        ]

    async def _one(self, listed: Listed) -> Had:
        reference = Reference(id=listed.id, title=listed.text, url=listed.url, doi=listed.doi)
        work, document = self.library.match(listed) or (None, None)
        doi, problem = listed.doi or (work.doi if work else None), ""
        registered = work if work and work.doi == listed.doi else None
        if self.lookup and doi:
            try:
                registered = await self.lookup.record(doi)
                if not registered and listed.doi and not await self.lookup.is_registered(doi):
                    return Had(
                        reference.but(status="broken", detail=f"the DOI {doi} does not exist"),
                        document,
                        "its DOI does not exist" * (not document),
                    )
            except ServiceFailure as error:
                problem = f"its DOI could not be looked up: {error}"
        if registered and listed.doi and _is_another_work(listed, registered):
            return Had(
                reference.but(
                    status="wrong DOI", detail=f"the DOI {doi} belongs to “{registered.title}”"
                ),
                None,
                "its DOI belongs to another work",
            )
        if any(each and each.retracted for each in (work, registered)):
            reference = reference.but(status="retracted")
        if document:
            return Had(reference.but(detail=problem), document)
        return await self._fetch(reference, registered or work, problem)

    async def _fetch(self, reference: Reference, work: Work | None, problem: str) -> Had:
        status = None
        try:
            if self.lookup and work:
                return Had(reference, await self.lookup.full_text(work))
        except ServiceFailure as error:
            problem = str(error)
        try:
            if self.lookup and reference.url and "doi.org/" not in reference.url:
                return Had(reference, await self.lookup.fetcher.document(reference.url))
        except ServiceFailure as error:
            problem, status = str(error), error.status
        problem = problem or (
            "it has no address, and is not in the corpus"
            if self.lookup
            else "it is not in the corpus"
        )
        if reference.status == "ok" and (status in _GONE or not work):
            reference = reference.but(
                status="broken" if status in _GONE else "unchecked",
                detail=f"{reference.url or reference.title}: {problem}",
            )
        if work and terms(work.abstract):
            return Had(reference, abstract_as_document(work), "only its abstract could be read")
        return Had(reference, None, problem)


def _is_another_work(listed: Listed, registered: Work) -> bool:
    """Only an entry long enough to hold a title can be said to have the wrong one."""
    title, given = set(terms(registered.title)), set(terms(listed.text))
    own_words = given - set(
        terms(" ".join([registered.venue, *(author.family for author in registered.authors)]))
    )
    has_title = sum(word.isalpha() for word in own_words) >= _LEAST_WORDS_FOR_A_TITLE
    return (
        bool(title)
        and has_title
        and len(title & given) < _LEAST_TITLE_WORDS * min(len(title), len(own_words))
    )
