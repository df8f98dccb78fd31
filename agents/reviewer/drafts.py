"""Our own draft as a dossier."""

import re
from collections.abc import Sequence

from agents.reviewer.dossier import Chapter, Citation, Dossier, Line, Part, chapters
from tools.net.publishers import kind_of_publisher, publisher_of
from tools.papers.figure_origin import has_figure
from tools.records.draft import Draft, Paragraph, Section
from tools.records.evidence import Ledger
from tools.records.outlook import Outlook
from tools.records.plan import Plan
from tools.records.request import Product


def dossier_of(
    draft: Draft, plan: Plan, ledger: Ledger, outlook: Outlook, products: Sequence[Product]
) -> Dossier:
    parts = [_part(section, ledger) for section in draft.sections]
    top = list(chapters(parts, 2))
    by_role = {chapter.parts[0].role: chapter for chapter in top if chapter.lines}
    themes = [
        chapter
        for chapter in top
        if chapter.parts[0].role == "theme" or chapter.parts[0].id in {t.id for t in plan.themes}
    ]
    for theme in themes if not plan.is_trend else ():
        own = [
            f
            for f in ledger.findings
            if plan.asked(f.question_id or "").theme_id == theme.parts[0].id
        ]
        theme.figures_available = any(has_figure(fact.statement) for fact in own)
    summary: Chapter | None = by_role.get("summary")
    return Dossier(
        is_trend=plan.is_trend,
        is_digest=draft.is_digest,
        language=draft.language,
        parts=parts,
        summary=summary if summary and (summary.citations or draft.is_digest) else None,
        themes=[theme for theme in themes if theme.lines],
        missing_themes=[(theme.name, theme.parts[0].id) for theme in themes if not theme.lines],
        dimensions={
            chapter.parts[0].id: chapter for chapter in top if chapter.parts[0].role == "dimension"
        },
        gaps=by_role.get("gaps"),
        trends=outlook.trends,
        products=[product.name for product in products],
    )


def _part(section: Section, ledger: Ledger) -> Part:
    where = f"“{section.title}”" + (
        f" of theme {section.id[1]}" if section.role == "element" else ""
    )
    part = Part(section.title, section.level, where, section.id, section.role)
    for block in section.blocks:
        label = block.label if isinstance(block, Paragraph) else ""
        for sentence in block.sentences:
            if sentence.verdict == "contradicted":  # It will not be published.
                continue
            sources = dict.fromkeys(ledger.fact(each).source_id for each in sentence.fact_ids)
            citations = tuple(_citation(each, ledger) for each in sources)
            # The counts in a sentence about the run are not evidence.
            text = (
                sentence.text
                if sentence.fact_ids or section.role == "dimension"
                else re.sub(r"\d+ ", "", sentence.text)
            )
            part.lines.append(
                Line(
                    f"{label} {text}".strip(),
                    where,
                    section.id,
                    citations,
                    sentence.fact_ids,
                    sentence.kind == "inference",
                )
            )
    return part


def _citation(source_id: str, ledger: Ledger) -> Citation:
    work = ledger.source(source_id).work
    namesakes = sum(each.work.label == work.label for each in ledger.sources)
    name = work.label if namesakes == 1 else f"{work.label}, “{work.title}”"
    if link := work.url or work.link:
        return Citation(name, publisher_of(link), kind_of_publisher(link))
    return Citation(name, work.venue or work.label, "other")
