import json
from pathlib import Path

import pytest

from agents.trigger import evaluate, metrics
from agents.trigger.decision import decide, for_corpus
from agents.trigger.inputs import Inputs, Paper, Requirement
from tools.records.trigger import Metrics, TriggerSettings

DEFAULTS = TriggerSettings()
NEUTRAL = (45, 0.3, 0, 0.7, 10, 2)


def vector(*values):
    return Metrics(**dict(zip(Metrics.model_fields, values, strict=True)))


def neutral_but(place, value):
    return vector(*NEUTRAL[:place], value, *NEUTRAL[place + 1 :])


def gap(
    name="g", completeness=20, papers=("p",), confidence="high", foundational=False, claims=None
):
    claims = len(papers) if claims is None else claims
    return Requirement(
        id=name,
        node=name,
        foundational=foundational,
        completeness=completeness,
        confidence=confidence,
        papers=papers,
        claims=claims,
    )


@pytest.mark.parametrize(
    ("values", "trigger"),
    [
        ((65, 0.6, 7, 0.117, 28, 3.5), True),
        ((28, 0.15, 12, 0.05, 4, 0.8), False),
        ((45, 0.35, 15, 0.25, 12, 2.1), True),
        ((35, 0.2, 2, 0.87, 6, 1.2), False),
        ((60, 0.4, 5, 0.7, 10, 2), True),
        ((60, 0.4, 4, 0.7, 10, 2), False),
        ((60, 0.19, 5, 0.5, 15, 2), False),
    ],
)
def test_the_scenarios(values, trigger):
    assert decide(vector(*values), DEFAULTS).trigger is trigger


@pytest.mark.parametrize(
    ("place", "inside", "outside"),
    [(0, 60, 59.9), (1, 0.4, 0.399), (2, 5, 4), (3, 0.599, 0.6), (4, 15, 14), (5, 3, 2.99)],
)
def test_both_sides_of_each_reason_for(place, inside, outside):
    assert [
        len(decide(neutral_but(place, each), DEFAULTS).reasons_for) for each in (inside, outside)
    ] == [1, 0]


@pytest.mark.parametrize(
    ("place", "inside", "outside"),
    [(0, 29.9, 30), (1, 0.199, 0.2), (3, 0.85, 0.849), (4, 4, 5), (5, 1.49, 1.5)],
)
def test_both_sides_of_each_reason_against(place, inside, outside):
    against = (
        decide(neutral_but(place, each), DEFAULTS).reasons_against for each in (inside, outside)
    )
    assert [sum(not reason.startswith("Only") for reason in reasons) for reasons in against] == [
        1,
        0,
    ]


@pytest.mark.parametrize(
    ("place", "inside", "outside"), [(0, 85, 84.9), (1, 0.7, 0.699), (2, 10, 9), (5, 5, 4.99)]
)
def test_both_sides_of_each_override(place, inside, outside):
    assert [decide(neutral_but(place, each), DEFAULTS).trigger for each in (inside, outside)] == [
        True,
        False,
    ]


def test_a_blocker_beats_the_override_unless_set_otherwise_and_an_estimate_never_overrides():
    assert decide(
        vector(28, 0.15, 12, 0.05, 4, 0.8), DEFAULTS.but(override_beats_blockers=True)
    ).trigger
    assert not decide(neutral_but(2, 130), DEFAULTS, bottlenecks_estimated=True).trigger


def test_thresholds_can_follow_the_size_of_the_corpus():
    scaled = DEFAULTS.but(scale_by_corpus_size=True)
    assert [for_corpus(scaled, size).opportunity for size in (9, 10, 100, 101)] == [45, 60, 60, 75]
    assert for_corpus(DEFAULTS, 3) == DEFAULTS


def test_opportunity_counts_the_ideal_gaps():
    others = [gap(completeness=50.1), gap(papers=()), gap(confidence="low")] * 24 + [
        gap(completeness=100)
    ]
    assert metrics.gap_opportunity(
        Inputs(requirements=[gap(completeness=50)] * 35 + others, papers={})
    ) == pytest.approx(32.4, abs=0.01)


def test_reuse_needs_an_approved_claim_an_open_gap_and_room():
    papers = {
        name: Paper(approved=count) for name, count in zip("abcde", (1, 9, 2, 3, 0), strict=True)
    }
    gaps = [gap(completeness=79, papers=tuple("abce")), gap(completeness=80, papers=("d",))]
    assert metrics.paper_reuse(Inputs(requirements=gaps, papers=papers)) == 0.6
    assert metrics.paper_reuse(Inputs(requirements=gaps, papers={"a": Paper(approved=10)})) == 0


def test_bottlenecks_count_transitive_dependants_and_survive_cycles():
    dependants = {name: ["x"] for name in "abcdf"} | {
        "x": ["y"],
        "y": ["z", "x"],
        "e": ["e", "loop"],
        "loop": ["e", "z"],
    }
    gaps = [gap(name, 39, foundational=name in "abc") for name in "abcde"] + [gap("f", 40)]
    assert (
        metrics.bottleneck_severity(Inputs(requirements=gaps, papers={}, dependants=dependants))
        == 7
    )
    assert metrics.bottleneck_severity(Inputs(requirements=gaps, papers={})) == 8


def test_saturation_yield_and_cost_benefit_follow_the_worked_examples():
    mixed = [gap(completeness=10.5, claims=1 + n % 2) for n in range(6)] + [
        gap(completeness=10.5, papers=())
    ] * 14
    assert metrics.coverage_saturation(Inputs(requirements=mixed, papers={})) == pytest.approx(
        0.117
    )
    papers = {
        "a": Paper(pages=20, claims=2),
        "b": Paper(pages=30, claims=1),
        "c": Paper(pages=30, claims=1),
    }
    gaps = [gap(papers=("a",)), gap(papers=("b", "c", "unlisted"))]
    assert (
        metrics.expected_yield(Inputs(requirements=gaps * 20, papers=papers)) == 105
    )  # 20 × (1.2 + 2 × 2.025)
    assert metrics.cost_benefit(28, 35, DEFAULTS) == pytest.approx(1.21, abs=0.005)
    assert metrics.cost_benefit(3, 1, DEFAULTS) == pytest.approx(4.55, abs=0.005)


def test_the_stages():
    chain = {str(n): ["x", "y", "z"] for n in range(6)}
    gaps = [
        gap("ideal", 45),
        *(gap(str(n), foundational=True) for n in range(6)),
        *[gap("full", 90)] * 6,
    ]
    inputs = Inputs(requirements=gaps, papers={"p": Paper(approved=1)}, dependants=chain)
    stages = [
        evaluate(each, DEFAULTS, "", mode)
        for each, mode in (
            (inputs, "auto"),
            (inputs.but(requirements=gaps[:7]), "auto"),
            (inputs, "exhaustive"),
        )
    ]
    assert [(each.stage, len(each.directions)) for each in stages] == [
        ("bottlenecks", 6),
        ("ideal gaps", 7),
        ("exhaustive", 13),
    ]
    assert stages[1].directions[-1].gap == "ideal"
    assert evaluate(
        Inputs(requirements=[gap(papers=())] * 20, papers={}), DEFAULTS, ""
    ).recommendation.startswith("Search for new")


def write(name, content):
    Path(name).write_text(content if isinstance(content, str) else json.dumps(content))
    return name


def report(**entry):
    return {
        "Pillar 1: Title": {"analysis": {"REQ-1: R": {"Sub-1.1: S": entry}}},
        "Framework_Overview": "text",
    }


def test_the_files_are_read_with_the_last_version_only(cli):
    claim = {"sub_requirement": "Sub-1.1: S", "status": "approved"}
    history = {"a.pdf": [{"review": {"Requirement(s)": [claim] * n}} for n in (9, 2)]}
    pillars = [
        {
            "name": "Pillar 1",
            "requirements": [
                {"id": "REQ-1"},
                *({"id": f"R{n}", "depends_on": ["REQ-1"]} for n in range(3)),
            ],
        }
    ]
    gaps = write(
        "g.json",
        report(
            completeness_percent=30,
            confidence_level="high",
            contributing_papers=[{"filename": "a.pdf"}],
        ),
    )
    run = cli(
        "trigger",
        gaps,
        "--history",
        write("h.json", history),
        "--papers",
        write("p.csv", "FILENAME;PAGE_COUNT\na.pdf;40\n"),
        "--pillars",
        write("d.json", pillars),
    )
    assert (run.code, run.data["decision"], run.data["warnings"]) == (0, "TRIGGER", [])
    assert list(run.data["metrics"].values())[:5] == [100, 1, 2, 0.42, 2]
    assert "derived from the gap report" in cli("trigger", gaps).data["warnings"][0]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (report(), "Sub-1.1: S > completeness_percent"),
        (report(completeness_percent=140), "completeness_percent"),
        ("{", "not valid JSON"),
        ([], "dictionary"),
    ],
)
def test_a_malformed_file_names_the_key_at_fault(cli, content, message):
    run = cli("trigger", write("g.json", content))
    assert run.code == 2 and message in run.data["error"]


def test_a_paper_list_from_a_spreadsheet_reads_like_a_clean_one(cli, tmp_path):
    entry = {"completeness_percent": 10, "contributing_papers": [{"filename": "a.pdf"}]}
    gaps = write("g.json", {"Pillar 1": {"analysis": {"REQ-1": {"Sub-1": entry}}}})

    def metrics(rows):
        (tmp_path / "p.csv").write_text(f"FILENAME,PAGE_COUNT\n{rows}")
        return cli("trigger", gaps, "--papers", "p.csv").data["metrics"]

    assert metrics("a.pdf,3.0E+01\nTotal,30\n") == metrics("a.pdf,30\n") != metrics("a.pdf,3\n")
