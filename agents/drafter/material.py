"""What the drafter writes from."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from itertools import zip_longest

from tools.phrases import say
from tools.records.analysis import Analysis
from tools.records.evidence import Aspect, Fact, Ledger
from tools.records.outlook import Outlook
from tools.records.plan import Plan
from tools.records.request import Request
from tools.records.work import Source


@dataclass(frozen=True)
class Material:
    request: Request
    plan: Plan
    ledger: Ledger
    analysis: Analysis
    outlook: Outlook
    today: date

    def say(self, english: str, **values: object) -> str:
        return say(self.plan.language, english, **values)

    @property
    def sources(self) -> list[Source]:
        """The sources that gave a finding."""
        used = {fact.source_id for fact in self.ledger.findings}
        return [source for source in self.ledger.sources if source.id in used]

    def findings_on(self, theme_id: str) -> list[Fact]:
        asked = {question.id for question in self.plan.questions if question.theme_id == theme_id}
        return in_turn(fact for fact in self.ledger.findings if fact.question_id in asked)

    def detail(self, source_id: str, aspect: Aspect) -> Fact | None:
        own = (f for f in self.ledger.approved if f.source_id == source_id and f.aspect == aspect)
        return max(own, key=lambda fact: (not fact.secondhand, fact.weight), default=None)


def in_turn(facts: Iterable[Fact]) -> list[Fact]:
    """Each source's best fact, then each one's second best: any cut keeps the most sources."""
    by_source: dict[str, list[Fact]] = {}
    for fact in sorted(facts, key=lambda fact: -fact.weight):
        by_source.setdefault(fact.source_id, []).append(fact)
    return [fact for turn in zip_longest(*by_source.values()) for fact in turn if fact]
