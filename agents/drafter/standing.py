"""The section that says what is well supported, what is disputed and what is unknown."""

from collections.abc import Iterable, Sequence

from agents.drafter.material import Material
from tools.records.draft import Paragraph, Section, Sentence, Table, method

MOST_PATTERNS = 6


def standing(material: Material, quotes_only: bool) -> Section:
    """A digest has no sentence of its own for a pattern, and shows patterns beside its
    quotations.
    """
    analysis, say = material.analysis, material.say
    disputes = [_dispute(material, gap.sides, quotes_only) for gap in analysis.gaps if gap.sides]
    unassessed = _note(say("Whether the sources disagree was not assessed."))
    blocks = [
        _coverage(material),
        *_group(say("Well supported"), [] if quotes_only else _patterns(material)),
        *_group(
            say("Disputed"),
            disputes
            or [
                _note(say("No disagreement between sources was found."))
                if analysis.compared
                else unassessed
            ],
        ),
        *_group(say("Unknown"), list(_unknown(material))),
    ]
    return Section(
        id="coverage",
        title=say("Coverage" if quotes_only else "State of the Evidence"),
        role="coverage",
        blocks=tuple(blocks),
    )


def _group(label: str, items: Sequence[Paragraph]) -> list[Paragraph]:
    return [Paragraph(label=label, sentences=()), *items] if items else []


def _note(text: str) -> Paragraph:
    return Paragraph(type="item", sentences=(method(text),))


def _coverage(material: Material) -> Table:
    rows = [
        (
            material.plan.asked(each.question_id).text,
            sum(each.findings.values()),
            each.independent,
            f"{each.completeness:.0f}%",
            material.say(each.confidence),
        )
        for each in material.analysis.coverage
    ]
    heads = map(
        material.say, ("Question", "Findings", "Independent sources", "Completeness", "Confidence")
    )
    return Table(
        heads=tuple(heads), rows=tuple(tuple((method(str(cell)),) for cell in row) for row in rows)
    )


def _patterns(material: Material) -> list[Paragraph]:
    items = []
    for pattern in [each for each in material.analysis.patterns if each.confidence == "high"][
        :MOST_PATTERNS
    ]:
        count = material.say(
            "Reported by {count} independent sources, of the {total} that gave evidence.",
            count=pattern.independent,
            total=len(material.sources),
        )
        items.append(
            Paragraph(
                type="item",
                sentences=(
                    Sentence(text=pattern.statement, fact_ids=pattern.fact_ids),
                    method(count),
                ),
            )
        )
    return items


def _dispute(material: Material, sides: Sequence[Sequence[str]], quotes_only: bool) -> Paragraph:
    first, second = (
        Sentence(
            text=material.ledger.fact(side[0]).statement,
            kind="quote" if quotes_only else "claim",
            fact_ids=(side[0],),
        )
        for side in sides
    )
    return Paragraph(type="item", sentences=(first, method(material.say("Against this:")), second))


def _unknown(material: Material) -> Iterable[Paragraph]:
    for each in material.analysis.coverage:
        question, read = material.plan.asked(each.question_id).text, len(material.ledger.read)
        if not each.independent:
            yield _note(
                material.say(
                    "Evidence on “{question}” was not found in the {read} sources read.",
                    question=question,
                    read=read,
                )
            )
        elif each.independent == 1:
            yield _note(material.say("“{question}” rests on a single source.", question=question))
