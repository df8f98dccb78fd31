"""The five scored dimensions. `docs/reviewer.md` publishes the formulas."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from statistics import fmean

from agents.reviewer.cross_theme import issue, names_a_product
from agents.reviewer.dossier import ELEMENTS, Chapter, Dossier, Line
from tools.papers.profile import family_of
from tools.ranking.lexical import terms
from tools.records.outlook import DIMENSIONS
from tools.records.review import ReviewIssue

LEAST_CITATIONS = 3
MOST_FROM_ONE_SOURCE = 2
MOST_FROM_ONE_PUBLISHER = 0.30
_SOURCE_KINDS = ("institutional", "consulting", "academic", "media")
_CONNECTS = re.compile(
    r"\b(together|converg\w+|across|because|therefore|while|whereas|combined|common|reinforc\w+|"
    r"but|although|gleichzeitig|zusammen|konverg\w+|weil|daher|deshalb|während|zugleich|"
    r"gemeinsam)\b",
    re.I,
)
_VAGUE = re.compile(
    r"digital\w* (transformation|solutions?|lösungen)|digitali[sz]\w+|innovat\w+|modern\w+|"
    r"holistic|ganzheitlich\w*",
    re.I,
)
_NEXT_STUDY = re.compile(
    r"trial|longitudinal|cohort|experiment|survey|interview|stud(y|ies)|studie|längsschnitt|研究",
    re.I,
)


@dataclass
class Scored:
    name: str
    score: float = 0
    issues: list[ReviewIssue] = field(default_factory=list)

    def fault(
        self,
        kind: str,
        subject: str,
        details: str,
        where: str,
        remedy: str,
        sections: Sequence[str] = (),
        critical: bool = False,
    ) -> None:
        self.issues.append(
            issue(
                kind,
                subject,
                details,
                where,
                remedy,
                dimension=self.name,
                sections=tuple(sections),
                critical=critical,
            )
        )

    def share(
        self,
        themes: Sequence[Chapter],
        failing: Sequence[Chapter],
        kind: str,
        details: str,
        remedy: str,
        *elements: str,
    ) -> float:
        """One issue for all the themes that fail a test, and the share that pass it."""
        if failing:
            names = ", ".join(f"“{theme.name}”" for theme in failing)
            self.fault(
                kind,
                failing[0].name,
                f"{details}: {names}",
                "; ".join(t.where for t in failing),
                remedy,
                [s for t in failing for s in t.section(*elements)],
            )
        return 1 - len(failing) / len(themes) if themes else 0


def _mean(values: Iterable[float]) -> float:
    return fmean(list(values) or [0])


def summary_synthesises(dossier: Dossier) -> bool:
    """The proxy with no model: the summary has words that relate one thing to another."""
    return bool(dossier.summary and _CONNECTS.search(dossier.summary.text))


def completeness(dossier: Dossier, synthesises: bool) -> Scored:
    scored, summary = Scored("completeness"), dossier.summary
    for name, section in dossier.missing_themes:
        scored.fault(
            "missing_theme",
            name,
            f"The theme “{name}” is missing",
            "the whole report",
            f"Write the theme “{name}”.",
            [section],
            critical=True,
        )
    if not summary:
        scored.fault(
            "missing_summary",
            "",
            "There is no executive summary",
            "the opening",
            "Write the executive summary.",
            ["summary"],
            critical=True,
        )
    elif not synthesises:
        scored.fault(
            "summary_only_lists",
            "",
            "The executive summary lists, and does not synthesise",
            summary.where,
            "Say what connects the themes.",
            summary.section(),
        )
    summary_score = bool(summary) * (0.5 + 0.5 * synthesises)
    total = max(len(dossier.themes) + len(dossier.missing_themes), 1)
    if not dossier.is_trend:
        scored.score = 2 / 3 * len(dossier.themes) / total + 1 / 3 * summary_score
        return scored
    lacking: dict[str, list[Chapter]] = {}
    for theme in dossier.themes:
        lacking.setdefault(
            ", ".join(label for key, label in ELEMENTS.items() if key not in theme.elements), []
        ).append(theme)
    for labels, themes in lacking.items():
        if labels:
            scored.fault(
                "missing_elements",
                labels,
                f"No {labels} in " + ", ".join(f"“{t.name}”" for t in themes),
                "; ".join(t.where for t in themes),
                f"Add {labels} to those themes.",
            )
    if absent := [name for key, name in DIMENSIONS.items() if key not in dossier.dimensions]:
        scored.fault(
            "missing_dimensions",
            "",
            f"No section on {', '.join(absent)}",
            "the whole report",
            "Add a section for each of the four dimensions.",
        )
    themes_score = (
        sum(0.5 + 0.125 * len(ELEMENTS.keys() & theme.elements.keys()) for theme in dossier.themes)
        / total
    )
    scored.score = (
        0.5 * themes_score + 0.25 * len(dossier.dimensions) / len(DIMENSIONS) + 0.25 * summary_score
    )
    return scored


def evidence_density(dossier: Dossier) -> Scored:
    scored, themes = Scored("evidence_density"), dossier.themes
    bare = [
        t for t in themes if t.figures_available and not any(line.figures for line in t.evidence)
    ]
    if dossier.is_trend and len(bare) * 2 > len(themes):
        details = f"{len(bare)} of {len(themes)} themes have no quantitative evidence"
        scored.fault(
            "mostly_unquantified",
            "",
            details,
            "; ".join(t.where for t in bare),
            "Add cited figures to those themes.",
            critical=True,
        )
    quantified = scored.share(
        themes,
        bare,
        "no_quantitative_evidence",
        "No figure or date",
        "Give the figures that the evidence has.",
        "change",
    )
    thin = [theme for theme in themes if len(theme.citations) < LEAST_CITATIONS]
    scored.share(
        themes,
        thin,
        "few_citations",
        f"Fewer than {LEAST_CITATIONS} citations",
        "Cite more of the evidence.",
        "change",
    )
    scored.score = (
        0.5 * _mean(min(len(theme.citations) / LEAST_CITATIONS, 1) for theme in themes)
        + 0.5 * quantified
    )
    return scored


def source_diversity(dossier: Dossier) -> Scored:
    scored, themes = Scored("source_diversity"), dossier.themes
    citations = [citation for line in dossier.lines for citation in line.citations]
    counts = Counter(each.publisher if dossier.is_trend else each.source for each in citations)
    top, count = counts.most_common(1)[0] if counts else ("", 0)
    dominant = count > MOST_FROM_ONE_PUBLISHER * len(citations) + 1e-9
    if dominant:
        where = next(
            line.where for line in dossier.lines if any(top in each for each in line.citations)
        )
        scored.fault(
            "dominant_publisher" if dossier.is_trend else "dominant_work",
            "",
            f"{top} has {count} of {len(citations)} citations ({count / len(citations):.0%})",
            f"from {where} on",
            "Draw on other sources.",
            [
                s
                for t in themes
                if any(top in each for each in t.citations)
                for s in t.section("change")
            ],
        )
    balanced = bool(citations) and not dominant
    if not dossier.is_trend:
        works = [len({each.source for each in theme.citations}) for theme in themes]
        scored.share(
            themes,
            [t for t, n in zip(themes, works, strict=True) if n < LEAST_CITATIONS],
            "few_works",
            f"Fewer than {LEAST_CITATIONS} distinct works",
            "Bring in other sources, if the facts have any.",
        )
        scored.score = 0.6 * _mean(min(n / LEAST_CITATIONS, 1) for n in works) + 0.4 * balanced
        return scored
    overcited = {
        theme.name: most[0]
        for theme in themes
        if (most := Counter(c.source for c in theme.citations).most_common(1))
        and most[0][1] > MOST_FROM_ONE_SOURCE
    }
    kinds = {each.kind for each in citations}.intersection(_SOURCE_KINDS)
    if len(kinds) < 3:
        scored.fault(
            "few_source_types",
            "",
            f"No source is recognised as {' or '.join(k for k in _SOURCE_KINDS if k not in kinds)}",
            "the whole report",
            "Add sources of the missing types.",
        )
    for theme in themes:
        if theme.name in overcited:
            source, times = overcited[theme.name]
            scored.fault(
                "overcited_source",
                theme.name,
                f"“{theme.name}” cites {source} {times} times",
                theme.where,
                "Cite one source twice at most in a theme.",
                theme.section("change"),
            )
    scored.score = (
        0.4 * _mean(bool(t.citations) and t.name not in overcited for t in themes)
        + 0.3 * min(len(kinds) / 3, 1)
        + 0.3 * balanced
    )
    return scored


def narrative_coherence(dossier: Dossier, dates_agree: bool) -> Scored:
    """What can be counted of coherence. A model's rating, if there is one, can lower it."""
    scored, themes, summary = Scored("narrative_coherence"), dossier.themes, dossier.summary
    omitted = [theme for theme in themes if not (summary and summary.mentions(theme))]
    if summary and omitted:
        names = ", ".join(f"“{theme.name}”" for theme in omitted)
        scored.fault(
            "summary_omits_theme",
            "",
            f"The executive summary does not refer to {names}",
            summary.where,
            f"Take up {names} in the summary.",
            summary.section(),
        )
    shares = [_mean(theme not in omitted for theme in themes)]
    if dossier.is_trend:
        # A dimension in which nothing was found has nothing to lead on from.
        filled = [
            each for each in dossier.dimensions.values() if len(each.lines) > 1 or each.citations
        ]
        unbridged = [each for each in filled if not any(map(each.mentions, themes))]
        shares += [
            scored.share(
                filled,
                unbridged,
                "missing_bridge",
                "No bridge to an investment theme",
                "End each dimension with the themes that it leads to.",
            ),
            dates_agree,
        ]
    scored.score = _mean(shares)
    return scored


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
        scored.score = _mean([gaps, studies])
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
        if _mean(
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
    scored.score = _mean(
        shares
        + [_mean(names_a_product(theme, dossier) for theme in themes)] * bool(dossier.products)
    )
    return scored
