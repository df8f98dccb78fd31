"""Finds regulatory deadlines, and the themes that give two dates for one of them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise

from agents.reviewer.dossier import Chapter, Line
from tools.claims.figures import Figure, figures
from tools.ranking.lexical import terms

_ALIASES = {
    "AI Act": r"(?:EU[ -])?(?:AI[ -]Act|KI-(?:Gesetz\w*|Verordnung))",
    "GDPR": r"GDPR|DSGVO",
    "NIS2": r"NIS[ -]?2(?:[ -](?:Directive|Richtlinie))?",
    "Cyber Resilience Act": r"Cyber Resilience Act|\bCRA\b",
}
_REGULATION = re.compile(
    "|".join(f"(?:{pattern})" for pattern in _ALIASES.values())
    + r"|\b(?:CSRD|CSDDD|CBAM|DORA|EnWG|GEG|EEG|LkSG|MiCA|eIDAS)\b"
    r"|(?:(?!The |Der |Die |Das |Under |From |By )[A-Z][\w-]+ ){1,4}(?:Act|Directive|Regulation|"
    r"Ordinance)\b|\b[A-ZÄÖÜ][\w-]{2,}(?:[gG]esetz|[vV]erordnung|[rR]ichtlinie)"
)
_BEFORE_A_DEADLINE = re.compile(
    r"\b(?:from|by|on|in|until|before|since|starting|effective|deadline(?: is| of)?|is|ab|bis|"
    r"am|im|zum|seit|frist|der|dem|end of|ende|Q\d):?\s+$",
    re.I,
)
_CLAUSE = re.compile(r";|, (?:while|whereas|während|wobei)\b")
# One regulation has many deadlines. These words tell the common ones apart.
_MILESTONES = {
    "adoption": (
        r"entered into force|came into force|adopted|proposed|passed|\btrat\b|getreten|"
        r"verabschiedet|vorgeschlagen"
    ),
    "high risk": r"high.risk|hochrisiko",
    "bans": r"prohibit|\bbans?\b|banned|verbot",
    "general purpose": r"general.purpose|GPAI|allzweck|allgemeinem verwendungszweck",
    "embedded": r"embedded|regulated products|eingebettet|annex I\b|anhang I\b",
    "transparency": r"transparen",
    "registration": r"regist",
    "reporting": r"reporting|meldepflicht|berichtspflicht",
    "transposition": r"transpos|national law|nationales recht",
    "audits": r"audit|certif|zertifi",
}
_GENERAL = frozenset(
    terms(
        """apply applies applicable take takes effect enters force enforcement full fully
        deadline comply compliance obligations requirements rules duties binding becomes
        mandatory EU starting companies operators utilities most gilt gelten tritt kraft ab am
        zum frist pflichten anforderungen vollständig greift greifen meisten verbindlich
        unternehmen betreiber versorger müssen muss erfüllen"""
    )
)


@dataclass(frozen=True)
class Deadline:
    regulation: str
    date: Figure
    milestones: frozenset[str]
    subject: frozenset[str]
    line: Line

    def is_for_the_same_thing(self, other: "Deadline") -> bool:
        if self.regulation.lower() != other.regulation.lower():
            return False
        if ("adoption" in self.milestones) != ("adoption" in other.milestones):
            return False
        if self.milestones and other.milestones:
            return bool(self.milestones & other.milestones) and ("embedded" in self.milestones) == (
                "embedded" in other.milestones
            )
        fewest = min(len(self.subject), len(other.subject))
        return not fewest or len(self.subject & other.subject) >= fewest / 2


def deadlines(line: Line) -> Iterator[Deadline]:
    for clause in _CLAUSE.split(line.text):
        named = list(_REGULATION.finditer(clause))
        dates = [
            f
            for f in figures(clause)
            if f.date and (not f.is_bare_year or _BEFORE_A_DEADLINE.search(clause[: f.start]))
        ]
        # Each date owns the words up to the comma or "and" that parts it from the next.
        cuts = [0]
        for first, second in pairwise(dates):
            gap = re.compile(r",| and | und ").search(clause, first.end, second.start)
            cuts.append(gap.start() if gap else first.end)
        for date, start, end in zip(
            dates if named else (), cuts, [*cuts[1:], len(clause)], strict=False
        ):
            inside = [found for found in named if start <= found.start() < end]
            regulation = min(inside or named, key=lambda found: abs(found.start() - date.start))[0]
            words = _REGULATION.sub(" ", clause[start : date.start] + clause[date.end : end])
            yield Deadline(
                next(
                    (
                        name
                        for name, pattern in _ALIASES.items()
                        if re.fullmatch(pattern, regulation)
                    ),
                    re.sub(r"^EU[ -]", "", regulation),
                ),
                date,
                frozenset(
                    name for name, pattern in _MILESTONES.items() if re.search(pattern, words, re.I)
                ),
                frozenset(terms(words)) - _GENERAL,
                line,
            )


def contradictions(themes: Sequence[Chapter]) -> Iterator[tuple[Deadline, Deadline]]:
    """One pair for each regulation and pair of themes."""
    found = [[each for line in theme.evidence for each in deadlines(line)] for theme in themes]
    for ours, theirs in combinations(found, 2):
        seen = set()
        for first in ours:
            rivals = [each for each in theirs if first.is_for_the_same_thing(each)]
            # A theme that lists several deadlines agrees as long as one of them is the other's.
            for second in (
                rivals if not any(first.date.agrees_with(each.date) for each in rivals) else ()
            ):
                echoed = any(
                    second.is_for_the_same_thing(each) and second.date.agrees_with(each.date)
                    for each in ours
                )
                if not echoed and first.regulation not in seen:
                    seen.add(first.regulation)
                    yield first, second
