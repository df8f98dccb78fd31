"""What an interactive run shows at a deepening decision, and the answers that it takes."""

import re
from collections.abc import Sequence

from agents.navigator import MOST_ITERATIONS, incomplete_patterns, urgent_gaps
from tools.errors import BadInput
from tools.records.analysis import Analysis, Iteration
from tools.records.plan import Plan, Question


def present(
    plan: Plan,
    analysis: Analysis,
    iteration: Iteration,
    depth: int,
    derived: Sequence[Question] = (),
) -> str:
    lines = [
        f"Iteration {iteration.number}/{MOST_ITERATIONS}, depth {depth}",
        (
            f"High-priority gaps: {len(urgent_gaps(analysis, plan))}. Incomplete patterns:"
            f" {len(incomplete_patterns(analysis))}. Unanswered questions:"
            f" {sum(gap.kind == 'unanswered' for gap in analysis.gaps)}."
        ),
        f"Decision: {iteration.decision}, because {iteration.reason}.",
    ]
    if derived:
        lines += [
            f"  {question.id}  {question.text}  (from {question.based_on})" for question in derived
        ]
        return "\n".join(
            [
                *lines,
                "Enter: pursue these.  *skip: write the report.  *select:IDS: pursue only those.",
            ]
        )
    lines += [f"  Still open: {gap.description}" for gap in analysis.gaps]
    return "\n".join(
        [
            *lines,
            "Enter: write the report."
            + "  *deep: one more iteration." * (iteration.number < MOST_ITERATIONS),
        ]
    )


def on_proceed(answer: str, iteration: Iteration) -> Iteration:
    if answer.lower() in ("", "*skip"):
        return iteration
    if answer.lower() != "*deep":
        raise BadInput(f"“{answer}” is not an answer here.")
    if iteration.number >= MOST_ITERATIONS:
        raise BadInput(f"There are {MOST_ITERATIONS} iterations at most.")
    return iteration.but(decision="DEEPEN", reason="you asked for it")


def on_deepen(answer: str, derived: Sequence[Question]) -> list[Question]:
    """The questions to pursue."""
    command, _, listed = answer.lower().partition(":")
    if command in ("", "*deep", "*skip") and not listed:
        return [] if command == "*skip" else list(derived)
    names = re.findall(r"[\w-]+", listed)
    if command.strip() != "*select" or not names:
        raise BadInput(f"“{answer}” is not an answer here.")
    ids = {f"derived-{int(name):03}" if name.isdecimal() else name for name in names}
    if unknown := ids - {question.id for question in derived}:
        raise BadInput(f"There is no question {', '.join(sorted(unknown))}.")
    return [question for question in derived if question.id in ids]
