"""Verifies our own drafts, marks their sentences, and tells the drafter what to mend."""

from collections.abc import Iterator
from dataclasses import dataclass
from statistics import fmean

from agents.verifier import Verifier
from agents.verifier.checks import FULL_SECTION_WORDS
from agents.verifier.decision import VALID_SCORE
from agents.verifier.independent import Finding
from agents.verifier.manuscript import Chapter, Manuscript, Statement, count_words
from tools.concurrency import at_once
from tools.phrases import say
from tools.records.claim import Claim
from tools.records.draft import Draft, Feedback, Section, Sentence, Table
from tools.records.evidence import Fact, Ledger
from tools.records.outlook import DIMENSIONS
from tools.records.plan import Plan
from tools.records.verification import Reference, Verification
from tools.records.work import Source
from tools.shelf import Shelf


@dataclass
class DraftVerifier:
    verifier: Verifier
    shelf: Shelf

    async def verify(
        self, plan: Plan, ledger: Ledger, draft: Draft
    ) -> tuple[Verification, Draft, Ledger]:
        """The draft comes back with its verdicts, and the ledger with any facts that dispute it."""
        documents = await at_once(map(self.shelf.get, ledger.sources))
        library = {
            source.id: document for source, document in zip(ledger.sources, documents, strict=True)
        }
        manuscript = as_manuscript(plan, ledger, draft)
        verification, findings = await self.verifier.verify(manuscript, library)
        disputes: dict[str, tuple[str, ...]] = {}
        for finding in findings:
            if finding.check.outcome == "disputed":
                ledger, fact = await self._record(ledger, finding)
                disputes[finding.check.claim] = (fact.id,)
        rulings = iter(verification.claims)

        def marked(sentence: Sentence) -> Sentence:
            ruling = next(rulings)
            return sentence.but(
                verdict=ruling.verdict,
                reason=ruling.reason,
                disputed_by=disputes.get(sentence.text, sentence.disputed_by),
            )

        return verification, draft.edited(marked), ledger

    async def _record(self, ledger: Ledger, finding: Finding) -> tuple[Ledger, Fact]:
        document, span = finding.document, finding.span
        assert document and span
        source = next(
            (each for each in ledger.sources if each.text_sha256 == document.sha256), None
        )
        if not source:
            key = await self.shelf.put(document)
            source = Source(
                id=f"S{len(ledger.sources) + 1}",
                work=document.work.but(abstract=""),
                text_sha256=key,
                basis="web page",
            )
            ledger = ledger.but(sources=(*ledger.sources, source))
        quote = document.quote(span)
        fact = Fact(
            source_id=source.id,
            statement=quote,
            quote=quote,
            start=span.start,
            end=span.end,
            page=span.page,
            stance="opposes",
            status="approved",
        )
        ledger = ledger.with_facts([fact])
        return ledger, next(
            f for f in ledger.facts if (f.source_id, f.statement) == (source.id, quote)
        )


def as_manuscript(plan: Plan, ledger: Ledger, draft: Draft) -> Manuscript:
    known = {fact.id: fact for fact in ledger.approved}
    statements = []
    for section, sentence in draft.claims():
        facts = [known[each] for each in sentence.fact_ids if each in known]
        passages = tuple(dict.fromkeys(map(ledger.passage, facts)))
        claim = Claim(
            text=sentence.text,
            passages=passages,
            kind="inference" if sentence.kind == "inference" else "statement",
        )
        if sentence.kind == "cell" and facts:
            claim = claim.but(kind=ledger.claim(facts[0]).kind)
        citations = tuple(dict.fromkeys(fact.source_id for fact in facts))
        statements.append(
            Statement(claim, section.title, citations, section.role in ("summary", "conclusion"))
        )
    cited_facts = {each for _, sentence in draft.claims() for each in sentence.fact_ids}
    cited = {each for statement in statements for each in statement.citations}
    gathered = cited | {fact.source_id for fact in ledger.findings}
    answered = {known[each].question_id for each in cited_facts if each in known}
    bibliography = [Chapter("references", "References", "references", 0, 0, 0)] if cited else []
    return Manuscript(
        question=plan.question,
        kind=draft.kind,
        text="\n".join(statement.claim.text for statement in statements),
        chapters=(*(_chapter(section, draft) for section in draft.sections), *bibliography),
        statements=tuple(statements),
        references=tuple(
            Reference(
                id=s.id,
                title=s.work.title,
                url=s.work.url,
                doi=s.work.doi,
                cited=s.id in cited,
                # The text was read, but its link may never have been requested.
                status="retracted" if s.work.retracted else "unchecked" if s.work.link else "ok",
            )
            for s in ledger.sources
            if s.id in gathered
        ),
        unresolved=tuple(sorted(cited_facts - set(known))),
        planned=tuple(
            (question.text, question.id in answered) for question in plan.original_questions
        ),
    )


def _chapter(section: Section, draft: Draft) -> Chapter:
    """An investment theme's length is that of all its elements."""
    prefix = section.id.removesuffix("theme")
    parts = (
        [each for each in draft.sections if each.id.startswith(prefix)]
        if prefix != section.id
        else [section]
    )
    claims = [claim for part in parts for claim in part.claims]
    tables = [
        b for b in section.blocks if isinstance(b, Table) and b.rows and section.role != "coverage"
    ]
    empty = say(draft.language, "not found")
    return Chapter(
        section.id,
        section.title,
        section.role,
        words=sum(
            count_words(s.text) for part in parts for block in part.blocks for s in block.sentences
        ),
        claims=len(claims),
        cited_claims=sum(bool(claim.fact_ids) for claim in claims),
        tables=tuple(
            fmean(bool(cell) and cell[0].text != empty for row in t.rows for cell in row[1:])
            for t in tables
        ),
    )


def feedback_on(
    verification: Verification, plan: Plan, ledger: Ledger, draft: Draft
) -> Iterator[Feedback]:
    """What the sections lack. The failed sentences carry their own reasons."""
    if verification.status == "VALID" or draft.is_digest:
        return
    cited = {each for _, claim in draft.claims() for each in claim.fact_ids}
    answered = {ledger.fact(each).question_id for each in cited}
    themes = {question.id: question.theme_id for question in plan.questions}
    neglected = [
        f
        for f in ledger.findings
        if f.source_id in verification.utilisation.unused or f.question_id not in answered
    ]
    homes = dict(zip(DIMENSIONS, (theme.id for theme in plan.themes), strict=False))
    for section in draft.sections:
        prose = [claim for claim in section.claims if claim.kind != "cell"]
        if facts := [
            f.id
            for f in neglected
            if themes[f.question_id or ""] == homes.get(section.id, section.id)
        ]:
            request = (
                "Work in the evidence that is not yet used: facts"
                f" {', '.join(each[1:] for each in facts)}."
            )
            yield Feedback(section_id=section.id, request=request, fact_ids=tuple(facts))
        elif (
            not prose
            and section.role != "coverage"
            and (not plan.is_trend or section.role == "summary")
        ):
            yield Feedback(section_id=section.id, request="The section is empty. Write it.")
        elif (
            section.title in verification.quality.short_sections
            and verification.score < VALID_SCORE
        ):
            yield Feedback(
                section_id=section.id,
                request=f"Extend it to {FULL_SECTION_WORDS} words or more, if the facts allow.",
            )
