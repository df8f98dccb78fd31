"""With no model, the draft is an evidence digest: quotations, grouped into themes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from agents.drafter import counted
from agents.drafter.material import Material, in_turn
from agents.drafter.standing import standing
from tools.papers.questions import subject_terms
from tools.ranking.lexical import Scores, overlap
from tools.ranking.relevance import Ranker
from tools.ranking.themes import find_themes, word_vectors
from tools.records.draft import Draft, Feedback, Paragraph, Section, Sentence, method
from tools.records.evidence import Fact

QUOTES_PER_THEME = 6
MOST_THEMES_PER_QUESTION = 6
LEAD_QUOTES = 3
MOST_QUOTES_PER_QUESTION = 42
_SAME_WORDS = 0.5
_SAME_MEANING = 0.88


@dataclass
class DigestDrafter:
    ranker: Ranker

    async def draft(self, material: Material) -> Draft:
        return await self._compose(material, set())

    async def revise(
        self, material: Material, draft: Draft, feedback: Sequence[Feedback], revision: int
    ) -> Draft:
        """All that a digest can do is choose other quotations."""
        return await self._compose(material, draft.failed_facts())

    async def _compose(self, material: Material, failed: set[str]) -> Draft:
        disputed = {
            side[0] for gap in material.analysis.gaps for side in gap.sides
        }  # Quoted under Coverage.
        findings = in_turn(
            fact for fact in material.ledger.findings if fact.id not in failed | disputed
        )
        texts = [fact.quote for fact in findings]
        embedded = await self.ranker.vectors(texts)
        vectors = word_vectors(texts) if embedded is None else embedded
        distinct = _without_repeats(findings, vectors)
        subject = subject_terms(material.plan.question)
        leads: list[Paragraph] = []
        themes: list[Section] = []
        for planned in material.plan.themes:
            own = {fact.id for fact in material.findings_on(planned.id)}
            rows = [n for n in distinct if findings[n].id in own]
            rows = rows[: max(MOST_QUOTES_PER_QUESTION, len(material.sources) + LEAD_QUOTES)]
            lead = _leads(rows, findings, vectors)
            if lead and len(material.plan.themes) > 1:
                leads.append(Paragraph(label=planned.name, sentences=()))
            leads += [_quote(material, findings[n]) for n in lead]
            if not (rest := [n for n in rows if n not in lead]):
                continue
            clusters = find_themes(
                [texts[n] for n in rest],
                vectors[rest],
                subject,
                QUOTES_PER_THEME,
                MOST_THEMES_PER_QUESTION,
                [findings[n].source_id for n in rest],
            )
            themes.append(Section(id=planned.id, title=planned.name, role="other"))
            for number, cluster in enumerate(clusters, 1):
                quotes = sorted(
                    (findings[rest[n]] for n in cluster.members), key=lambda fact: -fact.weight
                )
                themes.append(
                    Section(
                        id=f"{planned.id}-{number}",
                        title=cluster.name or material.say("Other findings"),
                        role="theme",
                        level=3,
                        blocks=tuple(_quote(material, fact) for fact in quotes),
                    )
                )
        return Draft(
            title=f"{material.say('Evidence digest')}: {material.plan.title}",
            kind="digest",
            facts_known=len(material.ledger.facts),
            language=material.plan.language,
            sections=(
                _overview(material, leads),
                *themes,
                _studies(material),
                standing(material, quotes_only=True),
            ),
        )


def _without_repeats(findings: Sequence[Fact], vectors: Scores) -> list[int]:
    kept: list[int] = []
    for row, fact in enumerate(findings):
        alike = vectors[kept] @ vectors[row]
        near = [(findings[kept[n]], alike[n]) for n in np.flatnonzero(alike > 0.4)]
        # A paper restates its result in the abstract, the results and the conclusion.
        if not any(
            overlap(fact.quote, other.quote) >= _SAME_WORDS
            or likeness >= _SAME_MEANING - 0.08 * (other.source_id == fact.source_id)
            for other, likeness in near
        ):
            kept.append(row)
    return kept


def _leads(rows: list[int], findings: Sequence[Fact], vectors: Scores) -> list[int]:
    """The strongest findings that differ from each other. Most are left for the themes."""
    chosen: list[int] = []
    for _ in range(min(LEAD_QUOTES, len(rows) // 2)):
        taken = {findings[n].source_id for n in chosen}
        others = [n for n in rows if findings[n].source_id not in taken]
        if others:
            chosen.append(
                max(
                    others,
                    key=lambda n: (
                        findings[n].weight - 4 * (vectors[chosen] @ vectors[n]).max(initial=0)
                    ),
                )
            )
    return chosen


def _quote(material: Material, fact: Fact) -> Paragraph:
    sentences = [Sentence(text=fact.statement, kind="quote", fact_ids=(fact.id,))]
    for pattern in material.analysis.patterns:
        if fact.id == pattern.fact_ids[0]:
            others = (
                material.ledger.source(material.ledger.fact(each).source_id)
                for each in pattern.fact_ids[1:]
            )
            labels = "; ".join(dict.fromkeys(source.work.label for source in others))
            sentences.append(
                method(material.say("(Similar wording in {sources}.)", sources=labels))
            )
    return Paragraph(type="item", sentences=tuple(sentences))


def _overview(material: Material, leads: list[Paragraph]) -> Section:
    how = material.say(
        "Each quotation is a source's own sentence, chosen by ranking and grouped by wording."
    )
    opening = Paragraph(sentences=(counted.scope(material), method(how)))
    return Section(
        id="overview", title=material.say("Overview"), role="summary", blocks=(opening, *leads)
    )


def _studies(material: Material) -> Section:
    table = counted.study_table(
        material,
        {"Design": "design", "Sample": "sample", "Measure": "measure"},
        {"Text": lambda source: material.say(source.basis)},
    )
    return Section(id="studies", title=material.say("Studies"), role="comparison", blocks=(table,))
