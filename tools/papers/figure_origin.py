"""Says of a quoted figure whose it is, when it holds, and whether it is a forecast."""

import re
from typing import NamedTuple

from tools.claims.figures import figures
from tools.net.publishers import publisher_of
from tools.records.work import Work

_NAME = r"((?:[A-ZÄÖÜ][\w&.-]*\w)(?: (?:of |for |für )?[A-ZÄÖÜ][\w&-]+){0,4})"
_ATTRIBUTIONS = (
    re.compile(
        rf"\b(?:[Aa]ccording to|[Ll]aut|[Nn]ach Angaben) (?:the |der |des |dem |von )?{_NAME}"
    ),
    re.compile(
        rf"^(?:The |Der |Die |Das )?{_NAME} (?:estimates|expects|forecasts|projects|predicts|"
        r"reports|schätzt|erwartet|prognostiziert)\b"
    ),
)
_FORECAST = re.compile(
    r"\b(?:will|forecasts?|projected|projects that|expect(?:s|ed)|predicts|could|soll(?:en)?|"
    r"prognos\w+|erwartet|voraussichtlich|dürften?)\b",
    re.I,
)


class Origin(NamedTuple):
    originator: str
    date: str
    """Empty if neither the sentence nor its source has one."""
    forecast: bool


def has_figure(text: str) -> bool:
    return any(not (figure.incidental or figure.date) for figure in figures(text))


def origin_of(quote: str, work: Work) -> Origin:
    named = next((found[1] for pattern in _ATTRIBUTIONS if (found := pattern.search(quote))), "")
    own = (
        work.authors[0].family
        if work.authors
        else work.venue or (publisher_of(work.url) if work.url else work.title)
    )
    dates = [figure for figure in figures(quote) if figure.date]
    latest = max(dates, key=lambda figure: figure.date, default=None)
    ahead = bool(latest and work.year and latest.date[0] > work.year)
    return Origin(
        named or own,
        latest.text if latest else str(work.year or ""),
        ahead or bool(_FORECAST.search(quote)),
    )
