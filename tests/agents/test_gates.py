"""The pure rules of the verifier, the reviewer, the analyst and the navigator."""

import pytest

from agents import reviewer
from agents.analyst import conclude
from agents.analyst.comparers import Comparison
from agents.navigator import navigate
from agents.reviewer.deadlines import contradictions
from agents.reviewer.dossier import Chapter, Line, Part
from agents.verifier.decision import WEIGHTS, decide, overall
from tools.records.analysis import Analysis, Coverage, Gap, Pattern
from tools.records.evidence import Fact, Ledger
from tools.records.plan import Plan, Question, Theme
from tools.records.verification import CheckedClaim, Quality
from tools.records.work import Source, Work
from tools.reports.parsing import parse_report

PLAN = Plan(
    question="q",
    title="t",
    language="en",
    themes=[Theme(id="T1", name="t")],
    questions=[Question(id="Q1", text="q", theme_id="T1")],
    concepts=(),
)


@pytest.mark.parametrize(
    ("score", "critical", "verdicts", "missing", "status"),
    [
        (85, 0, ["supported", "unchecked"], 0, "VALID"),
        (84.9, 0, [], 0, "NEEDS_REVISION"),
        (99, 0, ["unsupported"], 0, "NEEDS_REVISION"),
        (99, 0, [], 3, "NEEDS_REVISION"),
        (60, 2, ["contradicted"], 0, "NEEDS_REVISION"),
        (59.9, 0, [], 0, "INVALID"),
        (99, 3, [], 0, "INVALID"),
        (99, 2, ["contradicted"] * 2, 0, "INVALID"),
        (99, 0, [], 4, "INVALID"),
    ],
)
def test_the_verifiers_thresholds(score, critical, verdicts, missing, status):
    claims = [
        CheckedClaim(text="t", section="s", citations=["1"], verdict=each, reason="", quote="")
        for each in verdicts
    ]
    quality = Quality(
        score=0,
        structure=0,
        depth=0,
        tables=0,
        required=7,
        missing_sections=["x"] * missing,
        short_sections=(),
    )
    assert decide(score, critical, claims, quality)[0] == status


def test_the_verifiers_weights():
    assert overall(dict(zip(WEIGHTS, (100, 80, 60, 40, 20), strict=True))) == 15 + 8 + 21 + 10 + 3
    assert overall(dict(zip(WEIGHTS, (90, None, 90, 90, 90), strict=True))) == 90


def test_the_reviewers_arithmetic_and_verdicts():
    scores = dict(zip(reviewer.WEIGHTS, (0.80, 0.60, 0.75, 0.70, 0.65), strict=True))
    assert [reviewer.composite(scores, issues) for issues in (0, 2, 9)] == [0.7075, 0.6675, 0.6075]
    assert reviewer.composite(
        scores | {"narrative_coherence": None, "actionability": None}, 0
    ) == round(0.47 / 0.65, 4)
    cases = [(0.8, 0, 1), (0.799, 0, 1), (0.75, 0, 2), (0.749, 0, 2), (1, 1, 2)]
    assert [reviewer.verdict(*each) for each in cases] == [
        "accept",
        "revise",
        "accept",
        "revise",
        "revise",
    ]


@pytest.mark.parametrize(
    ("first", "second", "conflict"),
    [
        ("The EU AI Act applies from 2 August 2026.", "Das KI-Gesetz gilt ab August 2027.", True),
        (
            "The EU AI Act applies from 2 August 2026.",
            "Der EU AI Act gilt ab dem 2. August 2026.",
            False,
        ),
        (
            "AI Act rules for high-risk systems apply from August 2026.",
            "High-risk duties under the AI Act start in December 2027.",
            True,
        ),
        (
            "AI Act rules for high-risk systems apply from August 2026.",
            "The AI Act's bans apply from February 2025.",
            False,
        ),
        (
            "The AI Act entered into force in August 2024.",
            "The AI Act applies from August 2026.",
            False,
        ),
        (
            "The Data Act opens device data from September 2025.",
            "The Data Act ends cloud switching fees in January 2027.",
            False,
        ),
        ("NIS2 applies from October 2024.", "DORA applies from January 2025.", False),
        (
            "The AI Act applies from August 2026.",
            "The AI Act adds pressure, while demand triples by 2030.",
            False,
        ),
    ],
)
def test_two_dates_for_one_deadline_conflict_and_two_deadlines_do_not(first, second, conflict):
    themes = [Chapter([Part("t", 2, "w", lines=[Line(text, "w")])]) for text in (first, second)]
    assert bool(list(contradictions(themes))) is conflict


def test_a_review_and_the_study_that_it_reports_count_once():
    def source(key, **more):
        return Source(id=key, work=Work(key=key), text_sha256="", basis="abstract", **more)

    sources = [source("a"), source("b", is_review=True, cites=["a"]), source("c")]
    ledger = Ledger(sources=sources).with_facts(
        Fact(
            source_id=key,
            question_id="Q1",
            statement="s",
            quote="s",
            start=0,
            end=1,
            status="approved",
        )
        for key in "abc"
    )
    a, b, c = ledger.facts
    analysis = conclude(PLAN, ledger, Comparison([("echo", [a, b]), ("real", [a, c])]), 5)
    assert [(pattern.statement, pattern.confidence) for pattern in analysis.patterns] == [
        ("real", "medium")
    ]
    assert (analysis.completeness, analysis.gaps[0].kind) == ({"Q1": 40}, "thin")


@pytest.mark.parametrize(
    ("priority", "confidence", "depth", "earlier", "decision"),
    [
        ("high", "high", 2, [], "DEEPEN"),
        ("high", "high", 1, [], "PROCEED"),
        ("medium", "medium", 2, [], "PROCEED"),
        ("medium", "medium", 3, [], "DEEPEN"),
        ("high", "medium", 3, [20], "DEEPEN"),
        ("high", "medium", 3, [40], "PROCEED"),
        ("high", "medium", 3, [0, 20], "PROCEED"),
    ],
)
def test_the_navigators_matrix(priority, confidence, depth, earlier, decision):
    def analysis(completeness):
        return Analysis(
            coverage=[
                Coverage(
                    question_id="Q1",
                    completeness=completeness,
                    confidence="low",
                    findings={},
                    independent=0,
                )
            ],
            patterns=[
                Pattern(
                    id="p",
                    question_id="Q1",
                    statement="s",
                    fact_ids=(),
                    independent=2,
                    confidence=confidence,
                )
            ],
            gaps=[Gap(id="g", question_id="Q1", kind="thin", priority=priority, description="d")],
        )

    history = []
    for completeness in (*earlier, 40):
        history.append(navigate(PLAN, analysis(completeness), 0, history, depth, False))
    assert history[-1].decision == decision


@pytest.mark.parametrize(
    ("marker", "cited"),
    [
        ("[1][2]", "12"),
        ("[1, 3-5]", "1345"),
        ("[2, p. 7; 4]", "24"),
        ("(95% CI [1, 2])", ""),
        ("[0, 1]", ""),
    ],
)
def test_numbered_markers(marker, cited):
    references = "".join(f"[{n}] https://example.org/{n}\n" for n in range(1, 6))
    [sentence] = (
        parse_report(f"Trees cool streets {marker}.\n\n{references}")
        .headings[0]
        .passages[0]
        .sentences
    )
    assert "".join(sentence.citations) == cited
