"""Trend runs, and `review` on a project."""

import json
import re
from pathlib import Path

import pytest

from tests.samples import ROOT, TREND_QUESTION, TRENDS
from tests.trend_project import FAULTS, planted, sound_report, write_project

CRITICAL = ("missing_theme", "missing_summary", "forcing_function_conflict", "mostly_unquantified")


@pytest.fixture
def review(cli, out):
    def invoke(language, report, iteration=1):
        write_project(Path("out"), language, report)
        run = cli("review", "out", "--iteration", iteration)
        return run, out(f".metadata/review-verdicts/v{iteration}.json")

    return invoke


@pytest.mark.parametrize("language", ["en", "de"])
def test_a_sound_report_raises_nothing(review, language):
    run, verdict = review(language, sound_report(language))
    assert (verdict["issue_keys"], verdict["language"]) == ([], language)
    assert (run.code, run.data) == (
        0,
        {
            "ok": True,
            "verdict": "accept",
            "score": 1,
            "issues": 0,
            "critical": 0,
            "revision_priorities": 0,
        },
    )


@pytest.mark.parametrize("language", ["en", "de"])
@pytest.mark.parametrize("fault", FAULTS)
def test_each_planted_fault_is_found(review, language, fault):
    run, verdict = review(language, planted(fault, language))
    assert fault in {key.partition(":")[0] for key in verdict["issue_keys"]}
    assert [issue["type"] for issue in verdict["critical_issues"]] == [fault] * (fault in CRITICAL)
    assert run.code == (fault in CRITICAL)
    assert all("line" in issue["where"] for issue in verdict["cross_theme_issues"])


def test_four_headlines_before_the_next_steps_are_the_four_elements(review):
    report = re.sub(r"### Why \w+", "### A headline", sound_report("en"))
    assert review("en", report)[1]["issue_keys"] == []


def test_an_issue_that_returns_is_oscillating_and_the_second_verdict_is_final(review):
    review("en", planted("missing_summary", "en"))
    _, second = review("en", planted("missing_summary", "en"), 2)
    assert (
        second["verdict"],
        second["final"],
        [each["type"] for each in second["oscillating"]],
    ) == ("revise", True, ["missing_summary"])


def test_a_malformed_project_names_the_key(cli):
    write_project(Path("out"), "en", sound_report("en"))
    Path("out/tips-value-model.json").write_text(json.dumps({"themes": [{"title": "x"}]}))
    run = cli("review", "out")
    assert run.code == 2 and "themes > 0 > name" in run.data["error"]


@pytest.mark.parametrize("model", ["none", "gemini:gemini-3.8-flash"])
def test_a_trend_run_is_a_project_that_review_reads(models, research, cli, out, model):
    flags = (
        "--kind",
        "trend",
        "--industry",
        "water utilities",
        "--region",
        "Exampleland",
        "--portfolio",
        ROOT / "examples/portfolio.txt",
    )
    run = research(*flags, "--model", model, question=TREND_QUESTION, corpus=TRENDS)
    assert run.data["status"] == "VALID"
    report = out("report.md")
    for heading in (
        "Executive Summary",
        "External Effects",
        "Digital Foundation",
        "Why Change",
        "Why Now",
        "Why You",
        "Why Pay",
        "Cost of not acting",
        "Next Steps",
    ):
        assert re.search(rf"^#+ {heading}$", report, re.M)
    assert "For: water utilities, Exampleland." in report
    assert re.search(r"€4\.2 billion by 2031.*Fictional Advisory Partners, 2031, forecast", report)
    assert cli("audit", "out").code == 0
    assert cli("review", "out", "--model", "none").data["critical"] == 0
    assert (
        len(out(".metadata/review-verdicts/v1.json")["themes"])
        == len(out("tips-value-model.json")["investment_themes"])
        >= 2
    )
    if model == "none":
        assert "A digest gives no advice." in report
        assert re.search(r"#### Cost of acting\n\n- “[^”]*€", report)
    else:
        assert re.search(r"\*\*By Q\d 20\d\d:\*\*", report)
        assert any("LeakLens" in prompt for prompt in models.prompts("SectionText"))


def test_a_german_trend_report_has_german_headings(research, out):
    research("--kind", "trend", "--language", "de", question=TREND_QUESTION, corpus=TRENDS)
    assert all(
        f"# {each}\n" in out("report.md")
        for each in (
            "Zusammenfassung",
            "Externe Effekte",
            "Warum jetzt",
            "Kosten des Nichthandelns",
        )
    )
