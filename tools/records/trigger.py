"""The trigger evaluator's settings, and its decision."""

from typing import Literal

from pydantic import ConfigDict, Field

from tools.records.base import Record


class TriggerSettings(Record):
    """`docs/trigger.md` describes each one."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    opportunity: float = 60
    opportunity_low: float = 30
    opportunity_exceptional: float = 85
    reuse: float = 0.4
    reuse_low: float = 0.2
    reuse_exceptional: float = 0.7
    bottlenecks: float = 5
    bottlenecks_exceptional: float = 10
    saturation: float = 0.6
    saturation_high: float = 0.85
    claim_yield: float = 15
    claim_yield_low: float = 5
    cost_benefit: float = 3.0
    cost_benefit_low: float = 1.5
    cost_benefit_exceptional: float = 5.0
    reasons_needed: int = Field(3, ge=1, le=6)
    override_beats_blockers: bool = False
    scale_by_corpus_size: bool = False
    minutes_per_pair: float = Field(8, ge=0)
    dollars_per_pair: float = Field(0.15, ge=0)
    points_per_hour: float = Field(100, ge=0)
    points_per_dollar: float = Field(10, ge=0)
    gain_per_claim: float = Field(15, ge=0)


class Metrics(Record):
    gap_opportunity_score: float
    paper_reuse_efficiency: float
    bottleneck_severity: int
    coverage_saturation: float
    expected_claim_yield: int
    cost_benefit_ratio: float


class Outcome(Record):
    deep_review_ran: bool = False
    claims_found: int = 0
    claims_approved: int = 0
    coverage_improvement: float = 0
    runtime_minutes: float = 0
    api_cost_dollars: float | None = 0
    claims_predicted: int | None = None


class Direction(Record):
    """One gap, and the papers to reread for it."""

    gap: str
    papers: tuple[str, ...]
    bottleneck: bool = False


class Evaluation(Record):
    format: Literal[1] = 1
    timestamp: str
    decision: Literal["TRIGGER", "SKIP"]
    metrics: Metrics
    trigger_reasons: tuple[str, ...]
    skip_reasons: tuple[str, ...]
    outcome: Outcome = Outcome()
    recommendation: str = ""
    stage: Literal["bottlenecks", "ideal gaps", "exhaustive"] | None = None
    directions: tuple[Direction, ...] = ()
    bottlenecks_estimated: bool = False
    warnings: tuple[str, ...] = ()
    iteration: int = 1


class Baseline(Record):
    """Where a run stood when a deep review began, to measure it against."""

    facts: int
    completeness: float
    seconds: float
    cost_usd: float | None
