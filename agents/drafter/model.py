"""The model's draft: all sections at once, then the executive summary from what they say."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from agents.drafter.material import Material
from agents.drafter.writing import Assignment, Entry, Writer
from tools.concurrency import at_once
from tools.models.gateway import Gateway
from tools.records.draft import Draft, Feedback, Section


@dataclass
class ModelDrafter:
    gateway: Gateway
    outline: Callable[[Material], list[Assignment]]

    async def draft(self, material: Material) -> Draft:
        writer = Writer(self.gateway, material)
        summary, *others = self.outline(material)
        body = await at_once(map(writer.write, others))
        self.gateway.require(
            [c for s in body for c in s.claims if c.kind != "cell"], "drafter", "drafting"
        )
        return Draft(
            title=material.plan.title,
            kind=material.request.kind,
            language=material.plan.language,
            sections=(await writer.write(summary, _digest_of(body)), *body),
            facts_known=len(material.ledger.facts),
        )

    async def revise(
        self, material: Material, draft: Draft, feedback: Sequence[Feedback], revision: int
    ) -> Draft:
        writer = Writer(self.gateway, material)
        failed = list(
            dict.fromkeys(claim for _, claim in draft.claims() if claim.verdict != "supported")
        )
        # A pattern's count of sources belongs to its wording, so one that fails is dropped.
        counted = {claim for section, claim in draft.claims() if section.role == "coverage"}
        mended = await writer.mend(
            [claim for claim in failed if claim.kind != "cell" and claim not in counted], revision
        )
        mended |= dict.fromkeys(counted.intersection(failed))
        earlier = {
            section.id: section for section in draft.edited(lambda c: mended.get(c, c)).sections
        }

        texts = (
            *draft.failed_claims,
            *(claim.text for claim in failed if claim.kind != "inference"),
        )
        known = {fact.id for fact in material.ledger.facts[: draft.facts_known]}
        fresh = {fact.id for fact in material.ledger.findings} - known

        async def revised(assignment: Assignment) -> Section:
            section = assignment.section
            # New evidence regroups a trend report's themes, so its old sections no longer apply.
            old = None if fresh and material.plan.is_trend else earlier.get(section.id)
            asked = [
                each for each in feedback if each.section_id == section.id and assignment.brief
            ]
            if section.role in ("theme", "summary", "element") and (
                new := [f.id for f in assignment.facts if f.id in fresh]
            ):
                asked.append(
                    Feedback(
                        section_id=section.id, request="Work in the new facts.", fact_ids=tuple(new)
                    )
                )
            if old and not asked:
                return _with_counts_of(assignment, old) if fresh else old
            kept = [
                each
                for claim in (old.claims if old else ())
                if claim.kind != "cell"
                for each in claim.fact_ids
            ]
            wanted = map(
                material.ledger.fact, [*kept, *(each for one in asked for each in one.fact_ids)]
            )
            facts = list({fact.id: fact for fact in (*wanted, *assignment.facts)}.values())
            return await writer.write(
                replace(assignment, facts=facts),
                (),
                old,
                [each.request for each in asked],
                texts,
                revision,
            )

        sections = await at_once(map(revised, self.outline(material)))
        return draft.but(
            sections=tuple(sections), failed_claims=texts, facts_known=len(material.ledger.facts)
        )


def _with_counts_of(assignment: Assignment, section: Section) -> Section:
    """Keep the model's prose, and renew what code wrote, since the evidence may have grown."""
    prose = [block for block in section.blocks if block.type == "paragraph" and block.by_model]
    return section.but(blocks=(*assignment.before, *prose, *assignment.after))


def _digest_of(sections: Sequence[Section]) -> list[Entry]:
    """The body's findings, with every section's opening first, in case not all of them fit."""
    ranked = [
        (place, Entry(section.title, tuple(int(each[1:]) for each in claim.fact_ids), claim.text))
        for section in sections
        if section.role not in ("introduction", "comparison", "coverage")
        for place, claim in enumerate(section.claims)
        if claim.kind != "cell"
    ]
    return [entry for _, entry in sorted(ranked, key=lambda each: each[0])]
