"""Completeness, evidence, diversity and coherence. `docs/reviewer.md` publishes the formulas."""

import re
from collections import Counter

from agents.reviewer.dossier import ELEMENTS, Chapter, Dossier
from agents.reviewer.scoring import Scored, mean
from tools.records.outlook import DIMENSIONS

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
        0.5 * mean(min(len(theme.citations) / LEAST_CITATIONS, 1) for theme in themes)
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
        scored.score = 0.6 * mean(min(n / LEAST_CITATIONS, 1) for n in works) + 0.4 * balanced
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
        0.4 * mean(bool(t.citations) and t.name not in overcited for t in themes)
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
    shares = [mean(theme not in omitted for theme in themes)]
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
    scored.score = mean(shares)
    return scored
