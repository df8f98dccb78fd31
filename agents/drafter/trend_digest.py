"""A trend report with no model: the same sections, filled with quotations and no advice."""

from collections.abc import Sequence

from agents.drafter import counted
from agents.drafter.material import Material
from agents.drafter.standing import standing
from agents.drafter.trend_outline import element_of, trend_outline
from tools.records.draft import Draft, Feedback, Paragraph, Sentence, method
from tools.records.evidence import Fact


class TrendDigestDrafter:
    async def draft(self, material: Material) -> Draft:
        return _compose(material, set())

    async def revise(
        self, material: Material, draft: Draft, feedback: Sequence[Feedback], revision: int
    ) -> Draft:
        return _compose(material, draft.failed_facts())


def _quote(fact: Fact, label: str = "") -> Paragraph:
    return Paragraph(
        type="item",
        label=label,
        sentences=(Sentence(text=fact.statement, kind="quote", fact_ids=(fact.id,)),),
    )


def _compose(material: Material, failed: set[str]) -> Draft:
    year, outline = material.today.year, trend_outline(material)
    leads: dict[str, Fact] = {}
    for each in outline:
        # The summary takes a quotation only from a theme that has one to spare.
        spare = [
            fact
            for fact in each.facts
            if element_of(fact, year) == "change" and fact.id not in failed
        ]
        if each.brief == "change" and len(spare) > 1:
            leads[each.questions[0]] = max(spare, key=lambda fact: fact.weight)
    sections = []
    for each in outline[:-1]:
        blocks: list[Paragraph] = []
        if each.brief == "outlook":
            named = method(
                material.say("The themes are: {themes}.", themes="; ".join(each.questions))
            )
            blocks = [
                Paragraph(sentences=(counted.scope(material), named)),
                *(_quote(f, f"{name}:") for name, f in leads.items()),
            ]
        elif each.brief == "next":
            blocks = [
                Paragraph(
                    sentences=(
                        method(
                            material.say(
                                "A digest gives no advice. Why Now has any dates in the evidence."
                            )
                        ),
                    )
                )
            ]
        elif each.if_empty:
            blocks = [
                _quote(f)
                for f in each.facts
                if element_of(f, year) == each.brief
                and f.id not in failed
                and f not in leads.values()
            ]
            blocks = blocks or [Paragraph(sentences=(method(each.if_empty),))]
        sections.append(each.section.but(blocks=(*each.before, *blocks, *each.after)))
    return Draft(
        title=f"{material.say('Evidence digest')}: {material.plan.question}",
        kind="trend digest",
        facts_known=len(material.ledger.facts),
        language=material.plan.language,
        sections=(*sections, standing(material, quotes_only=True)),
    )
