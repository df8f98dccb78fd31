"""The six metrics. Each takes time linear in its input."""

from collections.abc import Mapping, Sequence

from agents.trigger.inputs import DEFAULT_PAGES, Inputs, Requirement
from tools.records.trigger import Metrics, TriggerSettings

ROOM_TO_IMPROVE = 50
UNDER_COVERED = 80
BOTTLENECK_BELOW = 40
BOTTLENECK_DEPENDANTS = 3
EXHAUSTED_CLAIMS = 10
FULL_EVIDENCE = 3
CLAIMS_PER_PAIR = 1.5
# 30% of claims go to critical gaps, worth double, and 40% to foundational ones, worth half more.
VALUE_PER_GAIN = 1 + 0.3 * 1.0 + 0.4 * 0.5


def is_target(gap: Requirement) -> bool:
    return gap.completeness <= ROOM_TO_IMPROVE and bool(gap.papers)


def is_ideal(gap: Requirement) -> bool:
    return is_target(gap) and gap.confidence in ("medium", "high")


def is_bottleneck(gap: Requirement, dependants: Mapping[str, Sequence[str]] | None) -> bool:
    """With no declared dependencies, every low gap is estimated to be one."""
    if gap.completeness >= BOTTLENECK_BELOW or dependants is None:
        return gap.completeness < BOTTLENECK_BELOW
    seen, frontier = {gap.node}, [gap.node]
    while frontier:
        for node in dependants.get(frontier.pop(), ()):
            if node not in seen:
                seen.add(node)
                frontier.append(node)
            if len(seen) > BOTTLENECK_DEPENDANTS:  # Stopping here is what keeps it linear.
                return True
    return False


def gap_opportunity(inputs: Inputs) -> float:
    return 100 * sum(map(is_ideal, inputs.requirements)) / max(len(inputs.requirements), 1)


def paper_reuse(inputs: Inputs) -> float:
    wanted = {
        name
        for gap in inputs.requirements
        if gap.completeness < UNDER_COVERED
        for name in gap.papers
    }
    reusable = sum(
        name in wanted and 0 < paper.approved < EXHAUSTED_CLAIMS
        for name, paper in inputs.papers.items()
    )
    return reusable / max(len(inputs.papers), 1)


def bottleneck_severity(inputs: Inputs) -> int:
    return sum(
        1 + gap.foundational for gap in inputs.requirements if is_bottleneck(gap, inputs.dependants)
    )


def coverage_saturation(inputs: Inputs) -> float:
    scores = [
        0.4 * gap.completeness / 100
        + 0.3 * min(gap.claims / FULL_EVIDENCE, 1)
        + 0.3 * min(len(gap.papers) / FULL_EVIDENCE, 1)
        for gap in inputs.requirements
    ]
    return sum(scores) / max(len(scores), 1)


def expected_yield(inputs: Inputs) -> int:
    papers = (
        inputs.papers.get(name)
        for gap in inputs.requirements
        if is_target(gap)
        for name in gap.papers
    )
    total = sum(
        CLAIMS_PER_PAIR
        * min(paper.pages / DEFAULT_PAGES, 2)
        * max(0.2, 1 - paper.claims / EXHAUSTED_CLAIMS)
        for paper in papers
        if paper
    )
    return int(round(total, 6))


def cost_benefit(claims: int, pairs: int, settings: TriggerSettings) -> float:
    per_pair = (
        settings.minutes_per_pair / 60 * settings.points_per_hour
        + settings.dollars_per_pair * settings.points_per_dollar
    )
    return (
        claims * settings.gain_per_claim * VALUE_PER_GAIN / (pairs * per_pair)
        if pairs * per_pair
        else 0
    )


def measure(inputs: Inputs, settings: TriggerSettings) -> Metrics:
    """Rounded only enough that a value on a threshold is not pushed off it by binary fractions."""
    claims = expected_yield(inputs)
    pairs = sum(len(gap.papers) for gap in inputs.requirements if is_target(gap))
    return Metrics(
        gap_opportunity_score=round(gap_opportunity(inputs), 6),
        paper_reuse_efficiency=round(paper_reuse(inputs), 6),
        bottleneck_severity=bottleneck_severity(inputs),
        coverage_saturation=round(coverage_saturation(inputs), 6),
        expected_claim_yield=claims,
        cost_benefit_ratio=round(cost_benefit(claims, pairs, settings), 6),
    )
