"""Where the graph goes next. Each route is a pure function of the state."""

from typing import Literal

from agents.reviewer import MOST_REVIEWS
from graphs.research.state import State

MOST_REVISIONS = 3


def after_trigger(state: State) -> Literal["TRIGGER", "SKIP"]:
    return "TRIGGER" if state.baseline else "SKIP"


def after_navigator(state: State) -> Literal["DEEPEN", "PROCEED"]:
    return state.iterations[-1].decision


def after_questioner(state: State) -> Literal["new questions", "none left"]:
    return "new questions" if state.iteration > len(state.iterations) else "none left"


def after_verifier(
    state: State,
) -> Literal["VALID, or revisions spent", "NEEDS_REVISION", "INVALID"]:
    latest = state.latest
    assert latest
    if latest.status == "VALID" or not _can_revise(state):
        return "VALID, or revisions spent"
    evidence_is_missing = any(gap.kind == "unanswered" for gap in state.analysis.gaps)
    if latest.status == "INVALID" and evidence_is_missing and not state.iterations[-1].ends_loop:
        return "INVALID"
    return "NEEDS_REVISION" if latest.failed or state.feedback else "VALID, or revisions spent"


def after_reviewer(state: State) -> Literal["REVISE", "ACCEPT, or spent"]:
    revise = state.reviews[-1].verdict == "revise" and len(state.reviews) < MOST_REVIEWS
    return "REVISE" if revise and state.feedback and _can_revise(state) else "ACCEPT, or spent"


def _can_revise(state: State) -> bool:
    return state.revisions < MOST_REVISIONS and not state.stalled
