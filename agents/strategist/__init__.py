"""The literature strategist finds and screens sources: the user's own first, then the indexes."""

import asyncio
import base64
import binascii
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from agents.strategist import gates
from agents.strategist.admission import OUTSIDE_WINDOW
from agents.strategist.brief import Brief
from agents.strategist.full_text import FullTextPhase
from agents.strategist.pool import Pool
from agents.strategist.rounds import Rounds
from agents.strategist.screeners import Screener
from tools.errors import BadInput, CiteboundError, NoEvidence, Stopped
from tools.indexes.lookup import Lookup
from tools.journal import Journal
from tools.library.corpus import CorpusReader
from tools.net.http import Http
from tools.net.web import Web
from tools.ranking.relevance import Ranker
from tools.records.evidence import Ledger
from tools.records.literature import Decision, Literature, Screened
from tools.records.plan import Plan, Question
from tools.records.request import Upload
from tools.records.work import Source
from tools.settings import Settings
from tools.shelf import Shelf

LIBRARY = "Your library"
SOURCES_PER_LATER_PASS = 10


@dataclass
class Strategist:
    screener: Screener
    ranker: Ranker
    reader: CorpusReader
    shelf: Shelf
    http: Http
    web: Web | None
    journal: Journal
    settings: Settings

    async def survey(self, plan: Plan, brief: Brief, uploads: Sequence[Upload]) -> Literature:
        """The first pass: screen the corpus, then search for what it lacks."""
        pool, phase, rounds = self._parts(plan, brief)
        request = brief.request
        literature = await self._with_corpus(
            Literature(since=brief.since), pool, request.corpus, uploads
        )
        literature = await phase.look_up(literature)
        topics: list[Question] = []
        if literature.records:
            uncovered = tuple(theme.id for theme in gates.weak_themes(literature, plan, least=1))
            case = (
                ("B'" if uncovered else "B") if request.corpus_only else "A" if uncovered else "C"
            )
            literature = literature.but(case=case, uncovered=uncovered)
            topics = [
                q
                for q in plan.questions
                if q.theme_id in uncovered and len(uncovered) < len(plan.themes)
            ]
        if not request.corpus_only and (self.web or not brief.is_trend):
            literature = await rounds.first_pass(literature, topics)
        if not literature.included and any(
            each.reason.startswith(OUTSIDE_WINDOW) for each in literature.records
        ):
            note = (
                f"Every relevant source is from before {literature.since}, so the default date"
                " window was lifted."
            )
            literature = pool.decided(literature.but(since=None).noting(note))
        return await phase.complete(literature, self.settings.max_sources)

    async def extend(
        self, plan: Plan, brief: Brief, literature: Literature, questions: Sequence[Question]
    ) -> Literature:
        """A later pass: one round for the derived questions, in the indexes or in the corpus."""
        pool, phase, rounds = self._parts(plan, brief)
        known = {each.work.key for each in literature.included}
        if brief.request.corpus_only or (brief.is_trend and not self.web):
            literature = await pool.screen(
                literature, " ".join(question.query for question in questions)
            )
        else:
            literature = await rounds.later_pass(literature, questions)
        return await phase.complete(literature, SOURCES_PER_LATER_PASS, known)

    async def amend(
        self,
        plan: Plan,
        brief: Brief,
        literature: Literature,
        decisions: Mapping[str, Decision],
        added: Sequence[str],
    ) -> Literature:
        """An earlier search, with the researcher's decisions and files.

        Nothing is searched again.
        """
        pool, phase, _ = self._parts(plan, brief)
        records = [
            each.but(by_user=decisions.get(each.work.key, each.by_user))
            for each in literature.records
        ]
        literature = await self._with_corpus(
            pool.decided(literature.but(records=tuple(records))), pool, added, ()
        )
        supplied = sum(
            e.phase != "full text" and bool(e.by_user or e.basis) for e in literature.included
        )
        return await phase.complete(literature, supplied)

    def _parts(self, plan: Plan, brief: Brief) -> tuple[Pool, FullTextPhase, Rounds]:
        pool = Pool(self.screener, self.ranker, plan, brief)
        lookup = None if brief.request.corpus_only else Lookup(self.http)
        return (
            pool,
            FullTextPhase(pool, self.shelf, lookup, self.web, self.settings),
            Rounds(self.http, self.web, pool, self.journal),
        )

    async def _with_corpus(
        self, literature: Literature, pool: Pool, paths: Sequence[str], uploads: Sequence[Upload]
    ) -> Literature:
        if not paths and not uploads:
            return literature
        corpus = await asyncio.to_thread(self.reader.read, paths, list(map(_content, uploads)))
        only = pool.brief.request.corpus_only
        for failure in corpus.passport_failures:
            if only:
                raise BadInput(
                    f"[CORPUS PARSE FAILURE: {failure}] Correct the passport, or leave out"
                    " --corpus-only."
                )
            literature = literature.noting(
                f"[CORPUS PARSE FAILURE: {failure}] The search took its place."
            )
        if only and not corpus.records and not literature.records:
            reasons = "; ".join(f"{each.where}: {each.reason}" for each in corpus.skipped[:5])
            raise BadInput(
                f"Nothing in the corpus could be read. {reasons or 'It holds no files'}."
            )
        records = [
            (
                Screened(
                    work=work.but(abstract=work.abstract or document.work.abstract),
                    from_corpus=True,
                    text_sha256=await self.shelf.put(document),
                    basis="full text",
                )
                if document
                else Screened(work=work, from_corpus=True)
            )
            for work, document in corpus.distinct()
        ]
        self.journal.progress(f"screening {len(records)} records")
        literature = literature.but(
            identified=literature.identified
            | {LIBRARY: literature.identified.get(LIBRARY, 0) + len(corpus.records)},
            skipped=(*literature.skipped, *corpus.skipped),
            provenance=(*literature.provenance, *corpus.provenance),
        )
        return await pool.screen(await pool.add(literature, records, distinct=True))

    async def enter(self, literature: Literature, ledger: Ledger) -> Ledger:
        """Add the included records that have a text to the ledger, as sources."""
        known = {source.text_sha256 for source in ledger.sources}
        sources = list(ledger.sources)
        for record in literature.included:
            if (
                record.phase == "full text"
                and record.text_sha256
                and record.basis
                and record.text_sha256 not in known
            ):
                known.add(record.text_sha256)
                document = await self.shelf.text(record.text_sha256)
                sources.append(
                    Source(
                        id=f"S{len(sources) + 1}",
                        work=record.work.but(
                            abstract="",
                            references=(),
                            keywords=(),
                            attachments=(),
                            notes="",
                            full_text_urls=(),
                        ),
                        text_sha256=record.text_sha256,
                        basis=record.basis,
                        relevance=record.relevance,
                        page_count=document.page_count,
                        characters=len(document.text),
                        themes=record.assessment.themes if record.assessment else (),
                        is_review=bool(record.assessment and record.assessment.method == "review"),
                    )
                )
        return _refreshed(ledger.but(sources=tuple(sources)), literature)


def _refreshed(ledger: Ledger, literature: Literature) -> Ledger:
    """A later pass can learn that a source is retracted, or add a study that one of them cites."""
    records = {each.work.key: each for each in literature.records}
    own = {s.id: records[s.work.key] for s in ledger.sources if s.work.key in records}
    retracted = {
        name for name, each in own.items() if each.work.retracted and each.decision != "include"
    }

    def cited_by(source: Source) -> tuple[str, ...]:
        references = set(own[source.id].work.references) if source.id in own else set()
        works = (each.work for name, each in own.items() if name != source.id)
        return tuple(
            work.key for work in works if references & {work.doi, work.ids.get("openalex")}
        )

    return ledger.but(
        sources=tuple(source.but(cites=cited_by(source)) for source in ledger.sources),
        facts=tuple(
            (
                f.but(status="rejected", reason="its source is retracted")
                if f.source_id in retracted
                else f
            )
            for f in ledger.facts
        ),
    )


def _content(upload: Upload) -> tuple[str, bytes]:
    try:
        return upload.name, upload.text.encode(errors="replace") or base64.b64decode(upload.base64)
    except (binascii.Error, ValueError) as error:
        raise BadInput(
            f"The document {upload.name} is not valid Base64. Encode it again, or send it as text."
        ) from error


def why_nothing(literature: Literature) -> CiteboundError:
    """A search that failed says nothing about what exists."""
    failed = list(
        dict.fromkeys(search.note for search in literature.searches if search.hits is None)
    )
    answered = [search for search in literature.searches if search.hits is not None]
    if failed and not answered:
        return Stopped(
            f"No search succeeded: {'; '.join(failed)}. Check the connection and the limits, or"
            " give --corpus."
        )
    flow = literature.flow()
    reasons = Counter(
        re.split(r"[:(]", each.reason)[0].strip()
        for each in literature.records
        if each.decision != "include"
    )
    tried = [
        (
            f"{len(answered)} searches in"
            f" {', '.join(dict.fromkeys(each.index for each in answered))}"
            if answered
            else "no search was made"
        ),
        f"{flow.screened} records screened",
        *(f"{count} {reason}" for reason, count in reasons.most_common(4)),
        *[f"{flow.included} included, but with no abstract or full text"] * bool(flow.included),
        *failed,
    ]
    return NoEvidence(
        f"No usable source was found ({'; '.join(tried)}). Reword the question, or add papers with"
        " --corpus. literature.md has the details."
    )
