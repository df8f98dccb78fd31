"""What the included sources cover, where they cluster, and what they leave out. Pure."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from agents.strategist.brief import Brief
from tools.papers.places import AGE_GROUPS, REGIONS, age_groups_in, regions_in
from tools.records.literature import Literature, Screened
from tools.records.plan import Plan

SKEW_SHARE = 0.70
LEAST_KNOWN = 5
MOST_GAPS = 5
_METHODS = ("quantitative", "qualitative", "mixed methods", "review")


@dataclass(frozen=True)
class Skew:
    dimension: str
    value: str
    count: int
    known: int
    response: str


def sources_on(included: Sequence[Screened], theme_id: str) -> list[Screened]:
    return [each for each in included if each.assessment and theme_id in each.assessment.themes]


def method_of(record: Screened) -> str:
    return record.assessment.method if record.assessment else ""


def skews(included: Sequence[Screened], brief: Brief) -> Iterator[Skew]:
    """Only what a record states is counted."""
    works = [each.work for each in included]
    dated = brief.request.since or brief.request.until
    dimensions = {
        "time distribution": (
            [f"{w.year // 10 * 10}s" for w in works if w.year],
            (
                "no expansion; user requested this scope"
                if dated
                else "search the other decades with --since and --until"
            ),
        ),
        "geographic distribution": (
            [
                found[0] if len(found) == 1 else "several regions"
                for w in works
                if (found := regions_in(w.summary))
            ],
            "add other regions' names to the search string",
        ),
        "methodological distribution": (
            list(filter(None, map(method_of, included))),
            "add terms for the other methods to the search string",
        ),
        "venue tier distribution": (
            [
                {"preprint": "preprints", "report": "grey literature"}.get(w.kind, w.venue)
                for w in works
                if w.venue or w.kind in ("preprint", "report")
            ],
            "search the subscription databases named above",
        ),
    }
    for dimension, (values, response) in dimensions.items():
        if len(values) >= LEAST_KNOWN:
            value, count = Counter(values).most_common(1)[0]
            if count >= SKEW_SHARE * len(values) - 1e-9 and value != "several regions":
                yield Skew(dimension, value, count, len(values), response)


def research_gaps(literature: Literature, plan: Plan, brief: Brief) -> list[str]:
    """Each is a statement about these sources, and not about all that has been published."""
    included = literature.included
    among = f"the {len(included)} included sources"
    topics = []
    for theme in plan.themes:
        count = len(sources_on(included, theme.id))
        if count < 3 or theme.id in literature.uncovered:
            yours = " Your own library has nothing on it." * (theme.id in literature.uncovered)
            topics.append(
                f"Under-researched: “{theme.name}” is addressed by {count} of {among}.{yours}"
            )
    others = []
    summaries = [each.work.summary for each in included]
    for label, stated, possible, what in (
        ("Methodological", [[m] for m in map(method_of, included) if m], _METHODS, "a method"),
        (
            "Population",
            list(filter(None, map(age_groups_in, summaries))),
            AGE_GROUPS,
            "an age group",
        ),
        ("Geographical", list(filter(None, map(regions_in, summaries))), REGIONS, "a place"),
    ):
        absent = [each for each in possible if not any(each in values for values in stated)]
        if len(stated) >= 3 and absent:
            others.append(
                f"{label}: of the {len(stated)} sources that name {what}, none names"
                f" {' or '.join(absent)}."
            )
    years = [each.work.year for each in included if each.work.year]
    if years and max(years) <= brief.year - 3:
        others.append(f"Temporal: the newest of {among} is from {max(years)}.")
    if len(summaries) >= LEAST_KNOWN and not any(
        word in text.lower()
        for text in summaries
        for word in ("longitudinal study", "cohort", "follow-up")
    ):
        others.append(
            f"Temporal: no abstract among {among} describes following its subjects over time."
        )
    return [*topics, *others[: max(2, MOST_GAPS - len(topics))]]
