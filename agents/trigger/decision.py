"""From the six metrics to TRIGGER or SKIP."""

from dataclasses import dataclass

from tools.records.trigger import Metrics, TriggerSettings

SMALL_CORPUS, LARGE_CORPUS = 10, 100
_SCALED = ("opportunity", "reuse", "bottlenecks", "claim_yield", "cost_benefit")


@dataclass(frozen=True)
class Decision:
    trigger: bool
    reasons_for: list[str]
    reasons_against: list[str]


def for_corpus(settings: TriggerSettings, papers: int) -> TriggerSettings:
    """As an option, a small corpus triggers a quarter sooner, and a large one a quarter later."""
    if not settings.scale_by_corpus_size or SMALL_CORPUS <= papers <= LARGE_CORPUS:
        return settings
    factor = 0.75 if papers < SMALL_CORPUS else 1.25
    return settings.but(**{name: round(getattr(settings, name) * factor, 6) for name in _SCALED})


def decide(
    metrics: Metrics, limits: TriggerSettings, bottlenecks_estimated: bool = False
) -> Decision:
    opportunity, reuse = metrics.gap_opportunity_score, metrics.paper_reuse_efficiency
    bottlenecks, saturation = metrics.bottleneck_severity, metrics.coverage_saturation
    claims, ratio = metrics.expected_claim_yield, metrics.cost_benefit_ratio
    positive = {
        f"High gap opportunity ({opportunity:.0f}/100)": opportunity >= limits.opportunity,
        f"High paper reuse potential ({reuse:.0%})": reuse >= limits.reuse,
        f"Critical bottlenecks ({bottlenecks} gaps{', estimated' * bottlenecks_estimated})": (
            bottlenecks >= limits.bottlenecks
        ),
        f"Low saturation ({saturation:.0%})": saturation < limits.saturation,
        f"High expected yield ({claims} claims)": claims >= limits.claim_yield,
        f"Excellent ROI ({ratio:.1f}x)": ratio >= limits.cost_benefit,
    }
    negative = {
        f"Low gap opportunity ({opportunity:.0f}/100)": opportunity < limits.opportunity_low,
        f"Low paper reuse ({reuse:.0%})": reuse < limits.reuse_low,
        f"High saturation ({saturation:.0%})": saturation >= limits.saturation_high,
        f"Low expected yield ({claims} claims)": claims < limits.claim_yield_low,
        f"Poor ROI ({ratio:.1f}x)": ratio < limits.cost_benefit_low,
    }
    reasons_for, against = (
        [text for text, holds in each.items() if holds] for each in (positive, negative)
    )
    blocked = reuse < limits.reuse_low or saturation >= limits.saturation_high
    exceptional = (
        opportunity >= limits.opportunity_exceptional
        or reuse >= limits.reuse_exceptional
        or (bottlenecks >= limits.bottlenecks_exceptional and not bottlenecks_estimated)
        or ratio >= limits.cost_benefit_exceptional
    )
    if exceptional and (limits.override_beats_blockers or not blocked):
        return Decision(True, [*reasons_for, "EXCEPTIONAL metric: override"], against)
    if not blocked and len(reasons_for) < limits.reasons_needed:
        against.append(
            f"Only {len(reasons_for)} of the {limits.reasons_needed} positive metrics needed"
        )
    return Decision(not blocked and len(reasons_for) >= limits.reasons_needed, reasons_for, against)
