"""Whether a reader could act on the report. `docs/reviewer.md` publishes the formula."""

import re

from agents.reviewer.cross_theme import names_a_product
from agents.reviewer.dossier import Chapter, Dossier, Line
from agents.reviewer.scoring import Scored, mean
from tools.papers.profile import family_of
from tools.ranking.lexical import terms

_VAGUE = re.compile(
    r"digital\w* (transformation|solutions?|lösungen)|digitali[sz]\w+|innovat\w+|modern\w+|"
    r"holistic|ganzheitlich\w*",
    re.I,
)
_NEXT_STUDY = re.compile(
    r"trial|longitudinal|cohort|experiment|survey|interview|stud(y|ies)|studie|längsschnitt|研究",
    re.I,
)


def actionability(dossier: Dossier) -> Scored:
    scored, themes = Scored("actionability"), dossier.themes
    if not dossier.is_trend:
        lines, where = (
            (dossier.gaps.lines, dossier.gaps.where) if dossier.gaps else ([], "the whole report")
        )
        gaps = any(line.citations and not line.advice for line in lines)
        studies = any(
            line.advice and (family_of(line.text) or _NEXT_STUDY.search(line.text))
            for line in lines
        )
        if not gaps:
            scored.fault(
                "no_specific_gap",
                "",
                "No specific gap is named",
                where,
                "Name the limits that the studies state.",
                ["gaps"],
            )
        if not studies:
            scored.fault(
                "no_next_study",
                "",
                "No next study is proposed",
                where,
                "Propose next studies, each with its design and population.",
                ["gaps"],
            )
        scored.score = mean([gaps, studies])
        return scored

    def within(theme: Chapter, *elements: str) -> list[Line]:
        return [
            line
            for each in elements
            if each in theme.elements
            for line in theme.elements[each].lines
        ]

    unpriced = [
        t
        for t in themes
        if not any(
            f.unit in ("EUR", "USD", "GBP") or re.search("ROI|payback|amortis", line.text, re.I)
            for line in within(t, "pay")
            for f in line.figures
        )
    ]
    undated = [
        t
        for t in themes
        if mean(
            any(f.date for f in line.figures) for line in within(t, "next") if len(line.text) > 25
        )
        < 0.5
    ]
    vague = [
        t
        for t in themes
        if not any(
            len(terms(line.text)) >= 4 and not _VAGUE.search(line.text)
            for line in within(t, "you", "solutions")
        )
    ]
    shares = [
        scored.share(
            themes,
            unpriced,
            "no_cost_estimate",
            "No Why Pay with a cost or a return",
            "Give the costs that the evidence has.",
            "pay",
        ),
        scored.share(
            themes,
            undated,
            "undated_steps",
            "Most next steps have no calendar date",
            "Date the next steps.",
            "next",
        ),
        scored.share(
            themes,
            vague,
            "vague_solutions",
            "No named capability",
            "Name specific capabilities.",
            "you",
        ),
    ]
    scored.score = mean(
        shares
        + [mean(names_a_product(theme, dossier) for theme in themes)] * bool(dossier.products)
    )
    return scored
