"""The trigger evaluator decides whether rereading the sources pays. It is pure."""

from collections.abc import Sequence
from typing import Literal

from agents.trigger import metrics
from agents.trigger.decision import decide, for_corpus
from agents.trigger.inputs import Inputs
from tools.records.evidence import Ledger
from tools.records.request import DeepReview
from tools.records.trigger import Baseline, Direction, Evaluation, Metrics, Outcome, TriggerSettings

FILE = "deep_review_trigger_metrics.json"
Stage = Literal["bottlenecks", "ideal gaps", "exhaustive"]


def evaluate(
    inputs: Inputs,
    settings: TriggerSettings,
    timestamp: str,
    mode: DeepReview = "auto",
    veto: str = "",
) -> Evaluation:
    """`veto` is a reason, outside the metrics, for which no deep review may start."""
    limits = for_corpus(settings, len(inputs.papers))
    measured = metrics.measure(inputs, limits)
    estimated = inputs.dependants is None
    decision = decide(measured, limits, estimated)
    forced = mode in ("on", "exhaustive")
    stage = _stage(measured, limits, mode, estimated)
    directions = _directions(inputs, stage, forced) if decision.trigger or forced else []
    if mode == "off":
        veto = "Deep review is switched off"
    elif (decision.trigger or forced) and not directions:
        has_text = any(paper.has_unread_text for paper in inputs.papers.values())
        veto = "No gap has a paper to reread" if has_text else "No unread text is left"
    triggered = bool(directions) and not veto
    warnings = [
        *inputs.warnings,
        *["No dependencies are declared, so the bottlenecks are an estimate and cannot override."]
        * estimated,
    ]
    return Evaluation(
        timestamp=timestamp,
        decision="TRIGGER" if triggered else "SKIP",
        metrics=measured,
        trigger_reasons=(*decision.reasons_for, *["Asked for by the user"] * forced),
        skip_reasons=(*decision.reasons_against, *filter(None, [veto])),
        recommendation="" if triggered else _recommendation(inputs),
        stage=stage if triggered else None,
        directions=tuple(directions) if triggered else (),
        bottlenecks_estimated=estimated,
        warnings=tuple(warnings),
    )


def _stage(measured: Metrics, limits: TriggerSettings, mode: DeepReview, estimated: bool) -> Stage:
    if mode == "exhaustive":
        return "exhaustive"
    severe = measured.bottleneck_severity > limits.bottlenecks_exceptional and not estimated
    return (
        "bottlenecks"
        if severe and measured.gap_opportunity_score <= limits.opportunity
        else "ideal gaps"
    )


def _directions(inputs: Inputs, stage: Stage, forced: bool) -> list[Direction]:
    """Bottlenecks first, then the least complete."""
    unread = [name for name, paper in inputs.papers.items() if paper.has_unread_text]
    gaps = [(gap, metrics.is_bottleneck(gap, inputs.dependants)) for gap in inputs.requirements]
    chosen = [
        (gap, bottleneck)
        for gap, bottleneck in gaps
        if stage == "exhaustive"
        or (bottleneck and (gap.papers or inputs.dependants))
        or (stage == "ideal gaps" and metrics.is_ideal(gap))
    ] or (
        gaps
        if forced
        else [
            each for each in gaps if each[0].papers and each[0].completeness < metrics.UNDER_COVERED
        ]
    )
    chosen.sort(key=lambda each: (not each[1], each[0].completeness))
    readable = set(unread)
    return [
        Direction(
            gap=gap.id,
            papers=tuple(
                unread
                if stage == "exhaustive"
                else (n for n in dict.fromkeys(gap.papers) if n in readable)
            ),
            bottleneck=bottleneck,
        )
        for gap, bottleneck in chosen
        if unread
    ]


def _recommendation(inputs: Inputs) -> str:
    if bare := sum(not gap.papers for gap in inputs.requirements):
        return (
            f"Search for new literature first: {bare} of {len(inputs.requirements)} gaps have no"
            " contributing paper."
        )
    if remaining := sum(gap.completeness < 100 for gap in inputs.requirements):
        return (
            f"The {remaining} remaining gaps need new papers more than a closer reading. Search for"
            " those."
        )
    return "Every question is covered. Go on to the synthesis."


def with_outcome(
    evaluation: Evaluation, before: Baseline, now: Baseline, ledger: Ledger
) -> Evaluation:
    """What the deep review really gave, beside what was predicted."""
    new = [fact for fact in ledger.facts[before.facts :] if fact.question_id]
    cost = (
        None
        if now.cost_usd is None or before.cost_usd is None
        else round(now.cost_usd - before.cost_usd, 6)
    )
    outcome = Outcome(
        deep_review_ran=True,
        claims_found=len(new),
        claims_approved=sum(fact.status == "approved" for fact in new),
        coverage_improvement=round(now.completeness - before.completeness, 1),
        runtime_minutes=round((now.seconds - before.seconds) / 60, 3),
        api_cost_dollars=cost,
        claims_predicted=evaluation.metrics.expected_claim_yield,
    )
    return evaluation.but(outcome=outcome)


def metrics_file(evaluations: Sequence[Evaluation], inputs: Inputs) -> dict[str, object]:
    """The last deep review, or else the last SKIP, with every evaluation and the latest inputs."""
    shown = [each for each in evaluations if each.decision == "TRIGGER"] or evaluations
    return {
        **shown[-1].model_dump(mode="json"),
        "evaluations": [each.model_dump(mode="json") for each in evaluations],
        "inputs": inputs.model_dump(mode="json"),
    }
