"""The sections of a review, each with the facts that it may draw on."""

from agents.drafter import counted
from agents.drafter.material import Material, in_turn
from agents.drafter.standing import standing
from agents.drafter.writing import Assignment
from tools.records.draft import Paragraph, Section, SectionRole
from tools.records.evidence import PROFILE


def review_outline(material: Material) -> list[Assignment]:
    def section(role: SectionRole, title: str) -> Section:
        return Section(id=role, title=material.say(title), role=role)

    findings = in_turn(material.ledger.findings)
    used = {source.id for source in material.sources}
    details = [fact for fact in material.ledger.approved if fact.source_id in used]
    limitations = [fact for fact in details if fact.aspect == "limitation"]
    leading = findings[: max(12, len(used))]
    table = counted.study_table(
        material,
        {
            "Design": "design",
            "Sample": "sample",
            "Population": "population",
            "Measure": "measure",
            "Effect": "finding",
        },
        {},
    )
    state = standing(material, quotes_only=False)
    themes = [
        Assignment(
            Section(id=theme.id, title=theme.name, role="theme"),
            "theme",
            facts,
            questions=[q.text for q in material.plan.original_questions if q.theme_id == theme.id],
        )
        for theme in material.plan.themes
        if (facts := material.findings_on(theme.id))
    ]
    return [
        Assignment(section("summary", "Executive Summary"), "summary", findings),
        Assignment(
            section("introduction", "Introduction"),
            "introduction",
            in_turn(fact for fact in details if fact.aspect in PROFILE) or leading,
            before=[Paragraph(sentences=(counted.scope(material),))],
        ),
        *themes,
        Assignment(
            section("comparison", "Comparative Analysis"), "comparison", leading, after=[table]
        ),
        Assignment(state, "", (), after=state.blocks),
        Assignment(
            section("gaps", "Gaps and Future Directions"), "gaps", [*limitations, *leading[:6]]
        ),
        Assignment(
            section("conclusion", "Conclusion"),
            "conclusion",
            findings[: max(20, len(used))],
            studies=False,
        ),
    ]
