"""The sections of a trend report, which the model writes and the digest fills with quotations."""

import re
from collections.abc import Iterator, Sequence
from datetime import date

from agents.drafter.material import Material, in_turn
from agents.drafter.standing import standing
from agents.drafter.writing import Assignment
from tools.claims.figures import figures
from tools.records.draft import Paragraph, Section, SectionRole, Table, method
from tools.records.evidence import Fact
from tools.records.outlook import DIMENSIONS, InvestmentTheme, Trend

MONTHS_TO_STEPS = {"act": (3, 6, 12), "plan": (6, 12, 24), "observe": (12, 24, 36)}
_LOSS = re.compile(
    r"\b(fines?|penalt\w+|los[set]\w*|damage\w*|outages?|downtime|forgo\w*|breach\w*|bußgeld\w*|"
    r"straf\w+|verlust\w*|schäden|schaden|ausfall\w*)\b",
    re.I,
)
_DEADLINE = re.compile(
    r"\b(deadline|must|requires?|mandat\w+|applies|force|expires?|from|by|frist|müssen|muss|"
    r"gilt|ab|bis)\b",
    re.I,
)
_CAPABILITY = re.compile(
    r"\b(pilot\w*|deploy\w*|install\w*|adopt\w*|cut|reduced|saved|improved|using|senkte\w*|"
    r"sparte\w*|einsatz)\b",
    re.I,
)


def element_of(fact: Fact, year: int) -> str:
    """The part of an investment theme that a fact's wording suits best."""
    found = figures(fact.quote)
    if any(figure.unit in ("EUR", "USD", "GBP") for figure in found):
        if _LOSS.search(fact.quote):
            return "waiting"
        if re.search(r"cost|invest|spen[dt]|budget|pay|kost", fact.quote, re.I):
            return "acting"
    if any(figure.date[:1] >= (year,) for figure in found) and _DEADLINE.search(fact.quote):
        return "now"
    return "you" if _CAPABILITY.search(fact.quote) else "change"


def trend_outline(material: Material) -> list[Assignment]:
    say, themes = material.say, material.outlook.themes
    state = standing(material, quotes_only=False)
    audience = ", ".join(filter(None, (material.request.industry, material.request.region)))
    opening = [method(say("For: {audience}.", audience=audience))] * bool(audience)
    summary = Assignment(
        Section(id="summary", title=say("Executive Summary"), role="summary"),
        "outlook",
        in_turn(material.ledger.findings),
        questions=[theme.name for theme in themes],
        before=[Paragraph(sentences=tuple(opening))] * bool(opening),
        studies=False,
    )
    return [
        summary,
        *(_dimension(material, key, name) for key, name in DIMENSIONS.items()),
        *(
            each
            for number, theme in enumerate(themes, 1)
            for each in _theme(material, number, theme)
        ),
        Assignment(state, "", (), after=state.blocks),
    ]


def _facts(material: Material, trends: Sequence[Trend]) -> list[Fact]:
    return in_turn(
        map(
            material.ledger.fact, dict.fromkeys(each for trend in trends for each in trend.fact_ids)
        )
    )


def _dimension(material: Material, key: str, name: str) -> Assignment:
    say = material.say
    section = Section(id=key, title=say(name), role="dimension")
    found = [
        (trend, theme)
        for theme in material.outlook.themes
        for trend in theme.trends
        if trend.dimension == key
    ]
    if not found:
        absent = say(
            "No trend in this dimension was found in the {read} sources read.",
            read=len(material.ledger.read),
        )
        return Assignment(section, "", (), after=[Paragraph(sentences=(method(absent),))])
    found.sort(key=lambda each: -each[0].score)
    rows = [
        (trend.name, trend.horizon.upper(), f"{trend.score:.2f}", theme.name)
        for trend, theme in found
    ]
    table = Table(
        heads=tuple(map(say, ("Trend", "Horizon", "Score", "Theme"))),
        rows=tuple(tuple((method(c),) for c in row) for row in rows),
    )
    names = list(dict.fromkeys(theme.name for _, theme in found))
    bridge = Paragraph(
        sentences=(method(say("These trends lead to: {themes}.", themes="; ".join(names))),)
    )
    return Assignment(
        section,
        "dimension",
        _facts(material, [trend for trend, _ in found]),
        names,
        after=[table, bridge],
        studies=False,
    )


def _theme(material: Material, number: int, theme: InvestmentTheme) -> Iterator[Assignment]:
    say, facts, today = material.say, _facts(material, theme.trends), material.today

    def section(name: str, title: str, level: int = 3, role: SectionRole = "element") -> Section:
        return Section(id=f"I{number}-{name}", title=title, role=role, level=level)

    def written(
        brief: str, title: str, level: int = 3, absent: str = "", labels: Sequence[str] = ()
    ) -> Assignment:
        suited = sorted(facts, key=lambda fact: element_of(fact, today.year) != brief)
        absent = absent or say("This theme's evidence has nothing on this.")
        return Assignment(
            section(brief, title, level),
            brief,
            suited,
            [theme.name],
            studies=False,
            if_empty=absent,
            labels=labels,
        )

    listed = method(
        say("Trends: {trends}.", trends="; ".join(trend.name for trend in theme.trends))
    )
    no_cost = say("This theme's evidence has no figure for this cost.")
    horizon = next(
        each for each in MONTHS_TO_STEPS if any(trend.horizon == each for trend in theme.trends)
    )
    yield Assignment(
        section("theme", f"{number}. {theme.name}", 2, "theme"),
        "",
        (),
        after=[Paragraph(sentences=(listed,))],
    )
    yield written("change", say("Why Change"))
    yield written("now", say("Why Now"))
    yield written("you", say("Why You"))
    yield Assignment(section("pay", say("Why Pay"), role="other"), "", ())
    yield written("acting", say("Cost of acting"), 4, no_cost)
    yield written("waiting", say("Cost of not acting"), 4, no_cost)
    yield written(
        "next",
        say("Next Steps"),
        labels=[say("By {quarter}:", quarter=_quarter(today, n)) for n in MONTHS_TO_STEPS[horizon]],
    )


def _quarter(today: date, months: int) -> str:
    year, month = divmod(today.year * 12 + today.month - 1 + months, 12)
    return f"Q{month // 3 + 1} {year}"
