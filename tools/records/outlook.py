"""The trends found in the evidence, and the investment themes that group them."""

from typing import Literal

from tools.records.base import Record

Horizon = Literal["act", "plan", "observe"]
DIMENSIONS = {
    "externe-effekte": "External Effects",
    "digitale-wertetreiber": "Digital Value Drivers",
    "neue-horizonte": "New Horizons",
    "digitales-fundament": "Digital Foundation",
}


class Trend(Record):
    name: str
    dimension: str = ""
    horizon: str = ""
    score: float = 0
    fact_ids: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()
    url: str = ""


class InvestmentTheme(Record):
    name: str
    trends: tuple[Trend, ...]


class Outlook(Record):
    themes: tuple[InvestmentTheme, ...] = ()

    @property
    def trends(self) -> list[Trend]:
        return [trend for theme in self.themes for trend in theme.trends]
