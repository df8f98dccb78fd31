"""The navigator decides whether to go deeper. Its rules are pure."""

from collections.abc import Sequence

from tools.records.analysis import Analysis, Gap, Iteration, Pattern
from tools.records.plan import Plan

MOST_ITERATIONS = 3


def urgent_gaps(analysis: Analysis, plan: Plan) -> list[Gap]:
    """A disagreement is pursued once, and after that reported as disputed."""
    pursued = {question.based_on for question in plan.questions}
    return [
        gap
        for gap in analysis.gaps
        if gap.priority == "high" and not (gap.kind == "disagreement" and gap.id in pursued)
    ]


def incomplete_patterns(analysis: Analysis) -> list[Pattern]:
    return [pattern for pattern in analysis.patterns if pattern.confidence != "high"]


def navigate(
    plan: Plan,
    analysis: Analysis,
    findings: int,
    earlier: Sequence[Iteration],
    depth: int,
    short_of_budget: bool,
) -> Iteration:
    """Close the iteration that follows `earlier`, with its decision."""
    number, completeness = len(earlier) + 1, analysis.completeness
    gained = not earlier or any(
        now > earlier[-1].completeness.get(each, 0) for each, now in completeness.items()
    )
    matrix = (
        (number >= MOST_ITERATIONS, "PROCEED", "the limit of three iterations is reached"),
        (short_of_budget, "PROCEED", "the rest of the budget is kept for the report"),
        (not gained, "PROCEED", "the last iteration raised no question's completeness"),
        (
            depth >= 2 and bool(urgent_gaps(analysis, plan)),
            "DEEPEN",
            "gaps of high priority are open",
        ),
        (
            depth == 3 and bool(incomplete_patterns(analysis)),
            "DEEPEN",
            "patterns need more evidence",
        ),
        (True, "PROCEED", f"the evidence is enough for depth {depth}"),
    )
    decision, reason = next(row[1:] for row in matrix if row[0])
    open_gaps = tuple(gap.id for gap in analysis.gaps)
    return Iteration(
        number=number,
        questions=sum(question.depth == number for question in plan.questions),
        facts=findings - sum(each.facts for each in earlier),
        gaps_filled=len(set(earlier[-1].open_gaps) - set(open_gaps)) if earlier else 0,
        completeness=completeness,
        open_gaps=open_gaps,
        decision="DEEPEN" if decision == "DEEPEN" else "PROCEED",
        reason=reason,
        ends_loop=number >= MOST_ITERATIONS or short_of_budget or not gained,
    )
