"""The second phase: retraction checks, full texts, and a second look at each Maybe."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from agents.strategist.admission import OUTSIDE_WINDOW, quality
from agents.strategist.pool import Pool
from tools.concurrency import at_once
from tools.indexes.lookup import Lookup
from tools.library.duplicates import merge
from tools.net.failure import ServiceFailure
from tools.net.web import Web
from tools.papers.findings import finding_score, quotable
from tools.ranking.lexical import overlap, terms
from tools.reading.documents import abstract_as_document
from tools.reading.markdown import read_markdown
from tools.records.document import Document
from tools.records.literature import Literature, Screened
from tools.settings import Settings
from tools.shelf import Shelf

_KEY_FINDINGS = 3


@dataclass
class FullTextPhase:
    pool: Pool
    shelf: Shelf
    lookup: Lookup | None
    """None when nothing may be looked up."""
    web: Web | None
    settings: Settings

    async def look_up(self, literature: Literature) -> Literature:
        """Learn the retraction status, citations and open copies of the records that may be
        used.
        """
        if not self.lookup or not self.settings.check_retractions:
            return literature
        lookup = self.lookup

        async def one(record: Screened) -> Screened:
            try:
                found = await lookup.record(record.work.doi or "")
            except ServiceFailure:
                return record  # Its status stays unknown, which the report counts.
            if not found or (
                record.work.title
                and overlap(found.title, record.work.title) < 0.3
                and not found.retracted
            ):
                return record
            work = merge([record.work, found]).but(key=record.work.key)
            return record.but(
                work=work.but(
                    retracted=found.retracted, references=found.references or work.references
                )
            )

        old = [
            each
            for each in literature.records
            if each.reason.startswith(OUTSIDE_WINDOW) and each.work.cited_by is None
        ]
        wanted = [
            *literature.included[: 2 * self.settings.max_sources],
            *old[: self.settings.max_sources],
        ]
        unknown = [each for each in wanted if each.work.doi and each.work.retracted is None]
        return self._with(literature, await at_once(map(one, unknown)))

    async def complete(
        self, literature: Literature, most: int, known: Collection[str] = ()
    ) -> Literature:
        """Get texts for the best `most` included records that have not been through this phase.

        Records that were `known` before a later pass yield to those that it found.
        """
        literature = await self.look_up(literature)
        brief = self.pool.brief

        def priority(each: Screened) -> tuple[bool, bool, bool, bool, float]:
            impact = (each.work.citation_percentile or 0) * (brief.paper_type == "conference") / 4
            return (
                not each.by_user,
                each.work.key in known,
                not each.basis,
                quality(each, brief).grade == "Low",
                -each.relevance - impact,
            )

        waiting = sorted((e for e in literature.included if e.phase != "full text"), key=priority)[
            :most
        ]
        pages = await self._pages(waiting)
        fetched = await at_once(self._fetch(each, pages) for each in waiting)
        maybes = [
            (n, record.assessment, document)
            for n, (record, document) in enumerate(fetched)
            if document and record.assessment and record.assessment.rigour == "unknown"
        ]
        second = await self.pool.screener.assess(
            self.pool.plan, brief, [(a, d) for _, a, d in maybes]
        )
        records = [
            record.but(phase="full text", key_findings=self._key_findings(document))
            for record, document in fetched
        ]
        for (number, _, _), assessment in zip(maybes, second, strict=True):
            records[number] = records[number].but(assessment=assessment)
        return self._with(literature, records)

    def _with(self, literature: Literature, changed: Sequence[Screened]) -> Literature:
        by_key = {each.work.key: each for each in changed}
        return self.pool.decided(
            literature.but(records=tuple(by_key.get(e.work.key, e) for e in literature.records))
        )

    async def _pages(self, records: Sequence[Screened]) -> dict[str, str] | ServiceFailure:
        urls = [
            e.work.url
            for e in records
            if e.work.origin == "Tavily" and e.work.url and e.basis != "full text"
        ]
        try:
            return await self.web.extract(urls, "strategist") if self.web and urls else {}
        except ServiceFailure as error:
            return error

    async def _fetch(
        self, record: Screened, pages: dict[str, str] | ServiceFailure
    ) -> tuple[Screened, Document | None]:
        if record.text_sha256 and record.basis == "full text":
            return record, await self.shelf.text(record.text_sha256)
        work = record.work
        try:
            if work.origin == "Tavily":
                if isinstance(pages, ServiceFailure):
                    raise pages
                if not terms(page := pages.get(work.url or "", "")):
                    raise ServiceFailure("the page could not be extracted")
                document, record = read_markdown(page, work), record.but(basis="web page")
            elif self.lookup:
                document, record = await self.lookup.full_text(work), record.but(basis="full text")
            else:
                raise ServiceFailure("it is not in your library")
        except ServiceFailure as error:
            record = record.but(missing_text=str(error))
            if not terms(work.abstract):
                return record, None
            document, record = abstract_as_document(work), record.but(basis="abstract")
        return record.but(text_sha256=await self.shelf.put(document)), document

    def _key_findings(self, document: Document | None) -> tuple[str, ...]:
        """The source's own sentences, so that an annotation cannot misreport it."""
        if not document:
            return ()
        summary = document.but(
            spans=tuple(s for s in document.spans if s.part in ("abstract", "conclusion"))
            or document.spans[:60]
        )
        found = [
            (span, score)
            for span, score in quotable(summary).values()
            if finding_score(document.quote(span), "body") >= 0.5
        ]
        best = sorted(
            found,
            key=lambda each: -each[1] - overlap(document.quote(each[0]), self.pool.plan.question),
        )
        return tuple(document.quote(span) for span, _ in sorted(best[:_KEY_FINDINGS]))
