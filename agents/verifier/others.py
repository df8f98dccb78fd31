"""Another tool's report as a manuscript, and as a page annotated claim by claim."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from statistics import fmean

from agents.verifier.manuscript import Chapter, Manuscript, Statement, count_words
from agents.verifier.sources import Had
from tools.claims.retrieval import Retriever
from tools.papers.figure_origin import has_figure
from tools.papers.findings import finding_score
from tools.records.claim import Claim, Passage
from tools.records.document import Span
from tools.records.draft import DraftKind, SectionRole
from tools.records.verification import CheckedClaim, Verification
from tools.render import page as pages
from tools.render.compose import surroundings
from tools.reports.parsing import Heading, ParsedReport, Written

_MOST_PASSAGES = 8
_ROLES: tuple[tuple[SectionRole, str], ...] = (
    ("summary", r"summary|abstract|overview|zusammenfassung|摘要"),
    ("introduction", r"introduction|background|einleitung|前言|引言"),
    ("comparison", r"compar|vergleich|比较|对比"),
    ("gaps", r"\bgaps?\b|future|lücken|ausblick|未来|展望"),
    ("conclusion", r"conclusion|fazit|schluss|结论|总结"),
    (
        "dimension",
        r"externe effekte|external effects|wertetreiber|value drivers|horizon|digital\w* f[ou]+nda",
    ),
)
_ABOUT_ITSELF = re.compile(
    r"(?i)(this|the following) (report|review|section|document|table)|let me|let's|(now )?i('ll|"
    r" will| need)|dieser bericht|让我|本文|本报告"
)


@dataclass
class Outside:
    report: ParsedReport
    had: Sequence[Had]
    _claims: list[Written] = field(default_factory=list, init=False)
    _spans: dict[tuple[str, str], Span] = field(default_factory=dict, init=False)

    def manuscript(self, question: str | None, kind: DraftKind | None) -> Manuscript:
        """Blocking."""
        self._by_id = {each.reference.id: each for each in self.had}
        self._retrievers = {
            name: Retriever(each.document) for name, each in self._by_id.items() if each.document
        }
        sentences = [
            s
            for heading in self.report.headings
            for passage in heading.passages
            for s in passage.sentences
        ]
        cited = {each for sentence in sentences for each in sentence.citations}
        statements, chapters = (
            [],
            [Chapter("references", "References", "references", 0, 0, 0)] * self.report.has_list,
        )
        for heading in self.report.headings:
            role: SectionRole = next(
                (role for role, pattern in _ROLES if re.search(pattern, heading.title, re.I)),
                "theme",
            )
            own = list(self._statements(heading, role, list_alone=not cited))
            statements += own
            cells = [bool(cell) for passage in heading.passages for cell in passage.cells]
            length = sum(
                count_words(s.text) for passage in heading.passages for s in passage.sentences
            )
            with_citation = sum(bool(each.citations) for each in own)
            chapters.append(
                Chapter(
                    heading.title,
                    heading.title or "The opening",
                    role,
                    length,
                    len(own),
                    with_citation,
                    (fmean(cells),) if cells else (),
                )
            )
        return Manuscript(
            question=question,
            kind=kind,
            text="\n".join(
                [
                    *(heading.title for heading in self.report.headings),
                    *(each.text for each in sentences),
                ]
            ),
            chapters=tuple(chapters),
            statements=tuple(statements),
            references=tuple(
                each.reference.but(cited=each.reference.id in cited or not cited)
                for each in self.had
            ),
            unresolved=self.report.unresolved,
        )

    def _statements(
        self, heading: Heading, role: SectionRole, list_alone: bool
    ) -> Iterator[Statement]:
        for passage in heading.passages:
            for number, sentence in enumerate(passage.sentences):
                # A citation at the end of a run of sentences covers the run.
                citations = next(
                    (each.citations for each in passage.sentences[number:] if each.citations), ()
                )
                if sentence.text and (
                    sentence.citations or _is_factual(sentence.text, bool(citations) or list_alone)
                ):
                    self._claims.append(sentence)
                    sources = tuple(self._by_id) if list_alone else citations
                    claim = Claim(
                        text=sentence.text, passages=self._passages(sentence.text, sources)
                    )
                    yield Statement(
                        claim,
                        heading.title,
                        citations,
                        role in ("summary", "conclusion"),
                        self._limit(sources),
                    )

    def _passages(self, claim: str, sources: Sequence[str]) -> tuple[Passage, ...]:
        found = [
            (score, name, span)
            for name in sources
            if name in self._retrievers
            for score, span in self._retrievers[name].nearest(claim)
        ]
        passages = []
        for _, name, span in sorted(found, key=lambda each: -each[0])[:_MOST_PASSAGES]:
            document = self._retrievers[name].document
            self._spans[name, document.quote(span)] = span
            passages.append(
                Passage(
                    text=document.quote(span),
                    source_id=name,
                    context=f"{document.work.label} {span.context}".strip(),
                )
            )
        return tuple(passages)

    def _limit(self, sources: Sequence[str]) -> str:
        limits = [
            (
                f"source {name}: {self._by_id[name].limit}"
                if name in self._by_id
                else f"{name} has no reference"
            )
            for name in sources
            if name not in self._by_id or self._by_id[name].limit
        ]
        return (
            "; ".join(limits[:2]) + f"; and {len(limits) - 2} more" * (len(limits) > 2)
            if sources
            else "it cites no source"
        )

    def page(self, verification: Verification, name: str, headline: str) -> pages.Page:
        rulings = dict(zip(self._claims, verification.claims, strict=True))

        def line(sentence: Written) -> pages.Line:
            return (
                self._line(sentence, rulings[sentence])
                if sentence in rulings
                else pages.Line(sentence.text)
            )

        chapters = []
        for heading in self.report.headings:
            blocks: list[pages.Prose | pages.Grid] = []
            for heads, group in groupby(heading.passages, lambda passage: passage.heads):
                if heads:  # A row is one claim, which its last cell carries.
                    rows = [
                        (
                            *((pages.Line(cell),) for cell in row.cells[:-1]),
                            (replace(line(row.sentences[0]), text=row.cells[-1]),),
                        )
                        for row in group
                    ]
                    blocks.append(pages.Grid(heads, tuple(rows)))
                else:
                    blocks += [
                        pages.Prose(tuple(map(line, passage.sentences)), passage.item)
                        for passage in group
                    ]
            chapters.append(pages.Chapter(heading.title, max(2, heading.level), tuple(blocks)))
        entries = [
            pages.Entry(
                r.id,
                f"[{r.id}] {r.title}"
                + f" ({r.status.upper()})" * (r.status != "ok")
                + " (never cited)" * (not r.cited),
                r.url or (r.doi and f"https://doi.org/{r.doi}"),
            )
            for r in verification.references
        ]
        warning = f"{verification.status}. {verification.reasoning}" * (
            verification.status != "VALID"
        )
        return pages.Page(
            f"Check of {name}",
            "en",
            headline,
            warning,
            tuple(chapters),
            "References",
            tuple(entries),
        )

    def _line(self, sentence: Written, claim: CheckedClaim) -> pages.Line:
        evidence = []
        if span := self._spans.get((claim.source_id, claim.quote)):
            document, reference = (
                self._retrievers[claim.source_id].document,
                self._by_id[claim.source_id].reference,
            )
            before, after = surroundings(document.text, span.start, span.end)
            link = reference.url or document.work.link
            evidence.append(
                pages.Evidence(
                    f"[{reference.id}]",
                    reference.title or document.work.title,
                    link,
                    span.page,
                    before,
                    claim.quote,
                    after,
                )
            )
        failed = claim.verdict in ("unsupported", "contradicted")
        return pages.Line(
            sentence.text,
            citation=f"[{', '.join(each.strip('[]') for each in sentence.citations)}]"
            * bool(sentence.citations),
            mark=claim.verdict.upper(),
            note=f"{claim.reason}. The source: “{claim.quote}”" * failed,
            verdict=claim.verdict,
            reason=claim.reason,
            evidence=tuple(evidence),
        )


def _is_factual(text: str, has_source: bool) -> bool:
    """With no source near it, a sentence counts only if it gives a figure or a result."""
    if has_figure(text) and count_words(text) > 2 and not text.endswith(("?", "？")):
        return True
    if count_words(text) < 5 or text.endswith(("?", "？", ":", "：")) or _ABOUT_ITSELF.match(text):
        return False
    return has_source or finding_score(text, "body") >= 2


def advice(verification: Verification, had: Sequence[Had]) -> str:
    """What would help, when most claims could not be checked."""
    unchecked = [claim for claim in verification.claims if claim.verdict == "unchecked"]
    if len(unchecked) * 2 <= len(verification.claims):
        return ""
    text = (
        f"Most claims could not be checked ({len(unchecked)} of {len(verification.claims)}). That"
        " does not make them wrong."
    )
    if lacking := [each.reference.id for each in had if each.limit]:
        more = f" and {len(lacking) - 10} more" * (len(lacking) > 10)
        text += (
            f" Sources {', '.join(lacking[:10])}{more} could not be read in full: supply them with"
            " --corpus."
        )
    if not verification.judge:
        text += (
            " With no judge, only quotations can be confirmed: set GOOGLE_API_KEY, or pip install"
            ' ".[nli]".'
        )
    return text
