"""Looks for the most critical claims outside the sources that they cite."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from agents.verifier.manuscript import Statement
from tools.budget import OverBudget
from tools.claims.checker import ClaimChecker
from tools.claims.figures import figures
from tools.claims.wording import STRONG_CAUSE
from tools.concurrency import at_once
from tools.errors import BadInput
from tools.net.failure import ServiceFailure
from tools.net.web import Web
from tools.papers.findings import finding_score
from tools.ranking.lexical import Bm25, overlap, terms
from tools.reading.markdown import read_markdown
from tools.records.claim import Claim, Passage
from tools.records.document import Document, Span
from tools.records.verification import IndependentCheck
from tools.records.work import Work

MOST_CLAIMS = 5
"""Each takes one search at most."""
_PAGES_PER_CLAIM = 2
_PASSAGES_PER_CLAIM = 2
_LEAST_SHARED = 0.4


@dataclass(frozen=True)
class Finding:
    statement: Statement
    check: IndependentCheck
    document: Document | None = None
    span: Span | None = None


def most_critical(statements: Sequence[Statement]) -> list[Statement]:
    """Those that a reader will repeat: prominent, with figures, causal, and on a single source."""

    def weight(each: Statement) -> float:
        measured = any(not figure.incidental for figure in figures(each.claim.text))
        causal = bool(STRONG_CAUSE.search(each.claim.text))
        return 2 * each.prominent + 1.5 * measured + causal + 0.5 * (len(each.citations) == 1)

    chosen: list[Statement] = []
    for each in sorted(
        (s for s in statements if s.claim.kind == "statement"), key=weight, reverse=True
    ):
        if len(chosen) < MOST_CLAIMS and all(
            overlap(each.claim.text, c.claim.text) < 0.6 for c in chosen
        ):
            chosen.append(each)
    return chosen


async def internet_search(web: Web, claim: str) -> list[Work]:
    return await web.search(claim, "verifier", most=5)


async def extract_webpage(web: Web, hits: Sequence[Work]) -> list[Document]:
    """The pages behind search hits.

    Where a page cannot be had, the search's own extract stands in.
    """
    pages = await web.extract([hit.key for hit in hits], "verifier")
    texts = [(hit, pages.get(hit.key) or hit.abstract) for hit in hits]
    return await asyncio.to_thread(
        lambda: [read_markdown(text, hit) for hit, text in texts if terms(text)]
    )


@dataclass
class Investigator:
    checker: ClaimChecker
    web: Web | None

    async def investigate(
        self, statements: Sequence[Statement], library: Mapping[str, Document]
    ) -> list[Finding]:
        """`library` holds the sources at hand, by reference id.

        It serves when there is no search.
        """
        critical = most_critical(statements)
        at_hand = None if self.web else await asyncio.to_thread(_Sentences, list(library.values()))

        async def look(statement: Statement) -> list[tuple[Document, Span]] | str:
            cited = [library[each] for each in statement.citations if each in library]
            try:
                sentences = at_hand or _Sentences(await self._pages(statement.claim.text, cited))
            except (ServiceFailure, OverBudget, BadInput) as error:
                return str(error)
            return sentences.nearest(statement.claim.text, cited)

        found = await at_once(map(look, critical))
        claims = {
            n: Claim(
                text=critical[n].claim.text,
                passages=tuple(Passage(text=d.quote(s), context=d.work.label) for d, s in near),
            )
            for n, near in enumerate(found)
            if near and not isinstance(near, str)
        }
        # Another study's figures differ as a rule, so the rules do not apply here: only a judge.
        rulings = await self.checker.judged(list(claims.values()))
        where = "web search" if self.web else "the other sources"
        findings = []
        for number, (statement, near) in enumerate(zip(critical, found, strict=True)):
            check = IndependentCheck(
                claim=statement.claim.text, where=where, outcome="nothing found"
            )
            if isinstance(near, str):
                findings.append(Finding(statement, check.but(outcome="search failed", source=near)))
                continue
            ruling = rulings.get(claims[number]) if near else None
            if not near or (ruling and ruling.verdict == "unsupported"):
                findings.append(Finding(statement, check))
                continue
            document, span = near[ruling.passage or 0 if ruling else 0]
            outcome = {"supported": "corroborated", "contradicted": "disputed"}.get(
                ruling.verdict if ruling else "", "not assessed"
            )
            check = check.but(
                outcome=outcome,
                source=document.work.link or document.work.label,
                quote=document.quote(span),
            )
            findings.append(Finding(statement, check, document, span))
        return findings

    async def _pages(self, claim: str, cited: Sequence[Document]) -> list[Document]:
        assert self.web
        hits = await internet_search(self.web, claim)
        others = [hit for hit in hits if not any(_same_work(hit, each.work) for each in cited)]
        return await extract_webpage(self.web, others[:_PAGES_PER_CLAIM])


def _same_work(hit: Work, cited: Work) -> bool:
    same_doi = cited.doi and cited.doi in (hit.url or "").lower()
    return bool(same_doi) or hit.url == cited.url or overlap(hit.title, cited.title) > 0.7


class _Sentences:
    def __init__(self, documents: Sequence[Document]) -> None:
        self._spans = [
            (document, span)
            for document in documents
            for span in document.spans
            if span.kind == "prose" and span.part in ("abstract", "results", "conclusion", "body")
        ]
        self._index = Bm25([document.quote(span) for document, span in self._spans])

    def nearest(self, claim: str, cited: Sequence[Document]) -> list[tuple[Document, Span]]:
        wanted = {term for term in terms(claim) if not term.isdigit()}
        near = []
        for number in (-self._index.scores(sorted(wanted))).argsort(kind="stable")[:40]:
            document, span = self._spans[number]
            shared = len(wanted.intersection(self._index.terms[number])) >= _LEAST_SHARED * len(
                wanted
            )
            if (
                shared
                and all(document is not each for each in cited)
                and finding_score(document.quote(span), span.part) > 0
            ):
                near.append((document, span))
        return near[:_PASSAGES_PER_CLAIM]
