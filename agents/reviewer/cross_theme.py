"""The five checks across themes. Each issue that they find costs 0.02."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, product

from rapidfuzz import fuzz

from agents.reviewer.deadlines import contradictions
from agents.reviewer.dossier import Chapter, Dossier, Line
from tools.claims.figures import Figure, figures
from tools.ranking.lexical import language_of, terms
from tools.records.outlook import Trend
from tools.records.review import ReviewIssue

HIGH_SCORE = 0.75
_ACKNOWLEDGED = re.compile(
    r"\b(as (noted|shown|discussed|mentioned)|see (theme|section|above)|theme \d|wie (bereits |"
    r"oben )?(erwähnt|gezeigt|beschrieben)|siehe|vgl|thema \d)",
    re.I,
)
_INACTION = re.compile(
    r"inaction|not act|doing nothing|do nothing|delay|waiting|status quo|fail\w* to|"
    r"without (?:this |the )?(?:act|invest)|fines?\b|penalt|nicht-?handeln|nicht (zu )?handel|"
    r"nichtstun|untätig|abwarten|verzöger|zögern|ohne (?:diese )?(?:invest|maßnahm)|bußgeld|"
    r"strafzahlung",
    re.I,
)
_ACTION = re.compile(
    r"invest|(?<!not )\bacting|cost of action|implement|capex|budget|rollout|programme?\b|"
    r"\bROI\b|payback|(?<!nicht )\bhandeln|umsetzung|einführung|amortis",
    re.I,
)


def issue(
    kind: str, subject: str, details: str, where: str, remedy: str, **more: object
) -> ReviewIssue:
    key = f"{kind}:{'-'.join(re.findall(r'[^ ,;]+', subject.lower()))}".rstrip(":")
    return ReviewIssue.model_validate(
        {"key": key, "type": kind, "details": details, "where": where, "remedy": remedy, **more}
    )


def cross_theme_issues(dossier: Dossier) -> Iterator[ReviewIssue]:
    yield from _statistics(dossier.themes)
    if dossier.is_trend:
        yield from _deadlines(dossier.themes)
        yield from _trend_coverage(dossier)
        yield from _portfolio(dossier)
        yield from _contrasts(dossier.themes)


def _statistics_in(line: Line) -> list[Figure]:
    """A range is one statistic. Confidence levels and p-values, which every study has, are none."""
    found: list[Figure] = []
    for figure in figures(line.text):
        if found and re.fullmatch(r" ?(?:[-–]|to|bis) ?", line.text[found[-1].end : figure.start]):
            first = found.pop()
            figure = replace(
                figure,
                start=first.start,
                text=line.text[first.start : figure.end],
                readings=first.readings[:1] + figure.readings[:1],
            )
        if figure.readings and not figure.date:
            found.append(figure)
    return [
        figure
        for figure in found
        if not figure.incidental
        and not re.search(r"\b(?:p\s?[<=>]|ISO)\s?$", line.text[: figure.start])
        and not re.match(r"\s?(?:CI|conf|°(?!C))", line.text[figure.end :])
    ]


def _values(figure: Figure) -> set[tuple[float, ...]]:
    values = tuple(value for value, _ in figure.readings)
    return (
        {values}
        if re.search(r"\d.*(?:[-–]|to|bis).*\d", figure.text)
        else {(value,) for value in values}
    )


def _statistics(themes: list[Chapter]) -> Iterator[ReviewIssue]:
    stated = [
        [(line, found, _words(line)) for line in theme.lines if (found := _statistics_in(line))]
        for theme in themes
    ]
    for (first, ours), (second, theirs) in combinations(zip(themes, stated, strict=True), 2):
        reported: set[object] = set()
        for (a, a_figures, a_words), (b, b_figures, b_words) in product(ours, theirs):
            shared = len(a_words & b_words)
            same_source = bool({c.source for c in a.citations} & {c.source for c in b.citations})
            same = [
                x
                for x in a_figures
                for y in b_figures
                if x.unit == y.unit and _values(x) & _values(y)
            ]
            where, pair = f"{a.where}; {b.where}", f"{first.name} {second.name}"
            sections = tuple(filter(None, [b.section_id]))
            if same and not (_ACKNOWLEDGED.search(a.text) or _ACKNOWLEDGED.search(b.text)):
                alike = shared >= max(2, 0.5 * min(len(a_words), len(b_words))) or (
                    same_source and shared >= 2
                )
                values = {figure.readings for figure in same}
                if alike and not values & reported:
                    reported |= values
                    details = (
                        f"“{same[-1].text}” is used in both “{first.name}” and “{second.name}”:"
                        f" “{b.text[:160]}”"
                    )
                    yield issue(
                        "duplicate_evidence",
                        f"{pair} {same[-1].text}",
                        details,
                        where,
                        f"Keep “{same[-1].text}” in one theme, or refer back to it.",
                        sections=sections,
                    )
            elif (
                not same
                and shared >= max(3, 0.7 * len(a_words | b_words))
                and _dates(a) == _dates(b)
            ):
                for x, y in product(a_figures[:1], b_figures[:1]):
                    if (
                        x.unit == y.unit
                        and not (x.agrees_with(y) or y.agrees_with(x))
                        and y.text not in reported
                    ):
                        reported.add(y.text)
                        details = (
                            f"“{first.name}” gives {x.text} and “{second.name}” gives {y.text} for"
                            f" the same thing: “{b.text[:160]}”"
                        )
                        yield issue(
                            "conflicting_numbers",
                            f"{pair} {min(a_words & b_words)}",
                            details,
                            where,
                            "Use one figure, or say why the two differ.",
                            sections=sections,
                        )


def _words(line: Line) -> set[str]:
    return {term for term in terms(line.text) if not term[0].isdigit()} - {
        "eur",
        "usd",
        "million",
        "billion",
        "mio",
        "mrd",
        "percent",
    }


def _dates(line: Line) -> set[tuple[int, ...]]:
    return {figure.date[:1] for figure in line.figures if figure.date}


def _deadlines(themes: list[Chapter]) -> Iterator[ReviewIssue]:
    for first, second in contradictions(themes):
        yield issue(
            "forcing_function_conflict",
            first.regulation,
            f"One deadline of {first.regulation} is given as both {first.date.text} and"
            f" {second.date.text}",
            f"{first.line.where}; {second.line.where}",
            f"Give the same date for that deadline of {first.regulation} in every theme.",
            critical=True,
            sections=tuple(filter(None, (first.line.section_id, second.line.section_id))),
        )


def _trend_coverage(dossier: Dossier) -> Iterator[ReviewIssue]:
    texts = [
        set(terms(text))
        for part in dossier.parts
        for text in (part.title, *(line.text for line in part.lines))
    ]

    def has(phrase: str, share: float) -> bool:
        wanted = set(terms(phrase))
        return any(len(wanted & text) >= share * len(wanted) for text in texts)

    def by_other_signs(trend: Trend) -> bool:
        keywords = [set(terms(keyword)) for keyword in trend.keywords]
        numbers = {term for term in terms(trend.name) if term[0].isdigit()}
        return (
            any(
                sum(keyword <= text for keyword in keywords) >= 2 or (numbers and numbers <= text)
                for text in texts
            )
            or any(len(keyword) > 1 and has(" ".join(keyword), 1) for keyword in keywords)
            or any(
                citation.source == trend.url
                for line in dossier.lines
                for citation in line.citations
            )
            or any(
                fuzz.partial_ratio(trend.name.lower(), line.text.lower()) >= 75
                for line in dossier.lines
                if len(line.text) >= len(trend.name)
            )
        )

    # A report in another language than the trends' names cannot be expected to have the names.
    translated = language_of(" ".join(line.text for line in dossier.lines[:40])) == "en" and (
        sum(bool(re.search(r"[äöüß]|ung\b|ungen\b|keit\b", trend.name)) for trend in dossier.trends)
        * 5
        > len(dossier.trends)
    )
    for trend in dossier.trends:
        if (
            trend.horizon == "act"
            and trend.score > HIGH_SCORE
            and not has(trend.name, 0.66)
            and not (translated and by_other_signs(trend))
        ):
            where = (
                dossier.dimensions[trend.dimension].where
                if trend.dimension in dossier.dimensions
                else "the whole report"
            )
            yield issue(
                "missing_trend",
                trend.name,
                f"The ACT trend “{trend.name}” (score {trend.score:g}) is not mentioned",
                where,
                f"Take up the trend “{trend.name}”.",
                sections=(trend.dimension,),
            )


def names_a_product(theme: Chapter, dossier: Dossier) -> bool:
    return any(
        re.search(rf"(?<!\w){re.escape(name)}(?!\w)", theme.text, re.I) for name in dossier.products
    )


def _portfolio(dossier: Dossier) -> Iterator[ReviewIssue]:
    without = [theme for theme in dossier.themes if not names_a_product(theme, dossier)]
    if dossier.products and without and not dossier.is_digest:
        yield issue(
            "missing_portfolio_reference",
            "",
            f"{len(without)} of {len(dossier.themes)} themes name no product or feature from the"
            " portfolio",
            "; ".join(theme.where for theme in without),
            "Name the portfolio's products that fit each theme.",
            sections=tuple(each for theme in without for each in theme.section("you")),
        )


def _contrasts(themes: list[Chapter]) -> Iterator[ReviewIssue]:
    for theme in themes:
        if pay := theme.elements.get("pay"):
            texts = [
                part.title
                for part in pay.parts[1:]
                if any(line.citations or line.figures for line in part.lines)
            ] + [line.text for line in pay.lines]
            clauses = [
                clause
                for text in texts
                for clause in re.split(
                    r"[;,] | (?:while|whereas|versus|vs\.?|against|gegenüber|während) ", text
                )
            ]
            inaction = any(map(_INACTION.search, clauses))
            action = any(_ACTION.search(_INACTION.sub("", clause)) for clause in clauses)
            if not (action and inaction):
                lacking = " or ".join(
                    side
                    for side, shown in (("acting", action), ("not acting", inaction))
                    if not shown
                )
                details = f"Why Pay in “{theme.name}” does not give the cost of {lacking}"
                yield issue(
                    "missing_contrast",
                    theme.name,
                    details,
                    pay.where,
                    "Set the cost of acting against the cost of not acting.",
                    sections=theme.section("pay"),
                )
