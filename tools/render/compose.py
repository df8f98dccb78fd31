"""Lays a report out as a page: citations, marks, and the account of how it was made."""

from collections.abc import Mapping, Sequence
from functools import partial
from statistics import fmean

from tools.claims.figures import figures
from tools.papers.figure_origin import origin_of
from tools.phrases import say
from tools.records.draft import Paragraph, Section, Sentence, Table
from tools.records.evidence import Fact
from tools.records.report import Report
from tools.records.work import Source
from tools.render import pictures
from tools.render.citations import Citer, NumberedCiter
from tools.render.csl import CslCiter
from tools.render.page import Chapter, Entry, Evidence, Grid, Line, Page, Prose, plain

CONTEXT_CHARACTERS = 280


def cited_facts(report: Report) -> list[Fact]:
    """In the order of their first citation."""
    ids = (
        each for _, claim in report.draft.claims() for each in (*claim.fact_ids, *claim.disputed_by)
    )
    return [report.ledger.fact(each) for each in dict.fromkeys(ids)]


def cited_sources(report: Report) -> list[Source]:
    return [
        report.ledger.source(each)
        for each in dict.fromkeys(f.source_id for f in cited_facts(report))
    ]


def surroundings(text: str, start: int, end: int) -> tuple[str, str]:
    """The whole words on either side of a quote."""
    first, last = max(0, start - CONTEXT_CHARACTERS), end + CONTEXT_CHARACTERS
    before, after = text[first:start], text[end:last]
    return (
        "…" + before.split(" ", 1)[-1] if first else before,
        after.rsplit(" ", 1)[0] + "…" if last < len(text) else after,
    )


def _citer(report: Report) -> Citer:
    sources, language = cited_sources(report), report.draft.language
    if report.style == "numbered":
        return NumberedCiter(sources, say(language, "p."))
    return CslCiter(sources, report.style, language)


def compose(report: Report, texts: Mapping[str, str]) -> Page:
    """`texts` holds the text of each cited source, by its id."""
    draft = report.draft
    words = partial(say, draft.language)
    setter = _Setter(report, texts, _citer(report))
    chapters = [
        Chapter(s.title, s.level, tuple(map(setter.block, s.blocks)))
        for s in draft.sections
        if s.blocks or s.role == "other"
    ]
    warning = words(
        "This report did not pass verification. Check each marked sentence before you use it."
    )
    return Page(
        title=draft.title,
        language=draft.language,
        subtitle=(
            words("Quotations verified; no synthesis.")
            if draft.is_digest
            else words("Question: {question}", question=report.question)
        ),
        warning=warning if report.low_confidence else "",
        chapters=(*chapters, *_account(report)),
        references_title=words("References"),
        references=tuple(setter.citer.references()),
        pictures=_pictures(report),
    )


def compose_answer(
    report: Report, sentences: Sequence[Sentence], texts: Mapping[str, str]
) -> tuple[list[Prose], list[Entry]]:
    """Sentences that follow a report keep its citation numbers.

    Only their own references are given.
    """
    groups = [(each,) for each in sentences] if sentences[0].kind == "quote" else [tuple(sentences)]
    blocks = [
        Paragraph(type="item" if len(groups) > 1 else "paragraph", sentences=group)
        for group in groups
    ]
    added = Section(id="answer", title="", role="other", blocks=tuple(blocks))
    report = report.but(draft=report.draft.but(sections=(*report.draft.sections, added)))
    setter = _Setter(report, texts, _citer(report))
    cited = {
        report.ledger.fact(each).source_id for sentence in sentences for each in sentence.fact_ids
    }
    return [setter.prose(block) for block in blocks], [
        e for e in setter.citer.references() if e.source_id in cited
    ]


class _Setter:
    def __init__(self, report: Report, texts: Mapping[str, str], citer: Citer) -> None:
        self._ledger = report.ledger
        self._texts = texts
        self._say = partial(say, report.draft.language)
        self._is_trend = report.draft.kind.startswith("trend")
        self.citer = citer

    def prose(self, block: Paragraph) -> Prose:
        return Prose(tuple(map(self._line, block.sentences)), block.type == "item", block.label)

    def block(self, block: Paragraph | Table) -> Prose | Grid:
        if isinstance(block, Paragraph):
            return self.prose(block)
        return Grid(
            block.heads,
            tuple(tuple(tuple(map(self._line, cell)) for cell in row) for row in block.rows),
        )

    def _line(self, sentence: Sentence) -> Line:
        if sentence.kind == "method":
            return Line(sentence.text)
        facts = [self._ledger.fact(each) for each in sentence.fact_ids]
        against = [self._ledger.fact(each) for each in sentence.disputed_by]
        cited = tuple((fact.source_id, fact.page) for fact in facts)
        text, closing = sentence.text, ""
        if sentence.kind == "quote":
            text = f"“{'…' * text[:1].islower()}{text}”"
            if not self.citer.names_authors:
                text += f" — {self._ledger.source(facts[0].source_id).work.label}"
        elif self.citer.inside_sentence and text.endswith((".", "。")):
            text, closing = text[:-1], text[-1]
        verdict = sentence.verdict or "unchecked"
        notes = [self._origins(sentence, facts)] if self._is_trend else []
        notes += [
            f"{self._say('Disputed')}: “{f.quote}” {self.citer.cite([(f.source_id, f.page)])}"
            for f in against
        ]
        return Line(
            text,
            label=self._say("Inference") if sentence.kind == "inference" else "",
            citation=self.citer.cite(cited) if cited else "",
            closing=closing,
            mark="" if verdict == "supported" else self._say(verdict).upper(),
            note=" ".join(filter(None, notes)),
            verdict=verdict,
            reason=sentence.reason,
            evidence=tuple(dict.fromkeys(map(self._evidence, (*facts, *against)))),
            cited=cited,
        )

    def _origins(self, sentence: Sentence, facts: list[Fact]) -> str:
        """Whose each figure is, its date, and whether it is a forecast."""
        said = figures(sentence.text)
        giving = [
            f
            for f in facts
            if any(a.agrees_with(b) for a in said for b in figures(f.quote) if not b.incidental)
        ]
        origins = (
            origin_of(fact.quote, self._ledger.source(fact.source_id).work) for fact in giving
        )
        parts = (
            (
                o.originator,
                o.date or self._say("undated"),
                self._say("forecast" if o.forecast else "reported"),
            )
            for o in origins
        )
        return "; ".join(dict.fromkeys(map(", ".join, parts)))

    def _evidence(self, fact: Fact) -> Evidence:
        work = self._ledger.source(fact.source_id).work
        before, after = surroundings(self._texts[fact.source_id], fact.start, fact.end)
        return Evidence(work.label, work.title, work.link, fact.page, before, fact.quote, after)


def _account(report: Report) -> list[Chapter]:
    words = partial(say, report.draft.language)
    verdicts = [claim.verdict for _, claim in report.draft.claims()]
    abstracts = sum(
        source.basis == "abstract"
        for source in report.ledger.sources
        if source.id in report.ledger.read
    )
    method = [
        words(
            "{supported} of {total} claims are supported by the passage that they cite.",
            supported=verdicts.count("supported"),
            total=len(verdicts),
        ),
        words("“Supported” means that the source says so, not that it is true."),
        words(
            "Verification: {status}, {score:.0f} of 100, after {revisions} revisions.",
            status=report.status,
            score=report.score,
            revisions=report.revisions,
        ),
        words(
            "{share:.0%} of the available text was read, chosen by relevance.",
            share=report.ledger.share_read,
        ),
        (
            words("{count} sources could be read only as abstracts.", count=abstracts)
            if abstracts
            else ""
        ),
        words("Written with {model}.", model=report.model) if report.model != "none" else "",
    ]
    chapters = [Chapter(words("About this report"), 2, (plain(" ".join(filter(None, method))),))]
    if len(report.iterations) > 1:
        chapters.append(_deepening(report))
    if report.removed:
        why = plain(words("Their sources contradict these sentences, so they were taken out."))
        removed = [
            Prose((Line(s.text, mark=words("contradicted").upper(), note=s.reason),), True)
            for s in report.removed
        ]
        chapters.append(Chapter(words("Removed sentences"), 3, (why, *removed)))
    for title, items in (
        (words("Open issues"), report.open_issues),
        (words("Limits of this run"), report.notices),
    ):
        if items:
            chapters.append(Chapter(title, 3, tuple(plain(item, item=True) for item in items)))
    return chapters


def _deepening(report: Report) -> Chapter:
    words, steps = partial(say, report.draft.language), report.iterations
    rows: list[tuple[object, ...]] = [
        (i.number, i.questions, i.facts, i.gaps_filled, f"{i.decision}: {i.reason}") for i in steps
    ]
    totals = (
        sum(getattr(each, name) for each in steps) for name in ("questions", "facts", "gaps_filled")
    )
    rows.append(
        (words("Total"), *totals, words("Open gaps: {count}", count=len(steps[-1].open_gaps)))
    )
    heads = tuple(map(words, ("Iteration", "Questions", "Findings", "Gaps filled", "Decision")))
    grid = Grid(heads, tuple(tuple((Line(str(cell)),) for cell in row) for row in rows))
    asked = (
        plain(f"{each.id} ({each.based_on}): {each.text}", item=True) for each in report.derived
    )
    return Chapter(words("Deepening"), 3, (grid, *asked))


def _pictures(report: Report) -> dict[str, str]:
    words, ledger = partial(say, report.draft.language), report.ledger
    themes: list[tuple[str, set[str]]] = []
    for section in report.draft.sections:
        if section.role == "theme":
            themes.append((section.title, set()))
        if section.role in ("theme", "element") and themes:
            themes[-1][1].update(each for claim in section.claims for each in claim.fact_ids)
    rows = [
        (
            source.work.label,
            [
                sum(ledger.fact(each).source_id == source.id for each in cited)
                for _, cited in themes
            ],
        )
        for source in cited_sources(report)
    ]
    matrix, coverage, scores = map(
        words,
        ("Findings by source and theme", "Coverage by iteration", "Verification score by revision"),
    )
    return {
        words("PRISMA 2020 flow"): pictures.prisma(report.flow, report.draft.language),
        matrix: pictures.matrix(rows, [title for title, _ in themes], matrix),
        coverage: pictures.bars(
            {
                f"{words('Iteration')} {i.number}": fmean(i.completeness.values())
                for i in report.iterations
            },
            coverage,
            "%",
        ),
        scores: pictures.bars(
            {f"{words('Draft')} {n}": score for n, score in enumerate(report.scores, 1)}, scores
        ),
    }
