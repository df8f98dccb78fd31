"""Deep review, deepening, the reviewer's loop, and the interactive pauses."""

import random
import shutil
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.doubles import script
from tests.samples import LIBRARY, TREND_QUESTION, TRENDS

METRICS = "deep_review_trigger_metrics.json"


def with_unanswerable_questions(count):
    def plan(prompt):
        reply = script.plan(prompt)
        extra = [
            {"name": f"Moons {n}", "questions": [{"text": f"What about moon {n}?"}]}
            for n in range(count)
        ]
        return reply | {"themes": reply["themes"][:1] + extra}

    return plan


def answering_only_the_first(prompt):
    reply = script.extract(prompt)
    return reply | {
        "findings": [
            each | {"question": 1}
            for each in reply["findings"]
            if "moon" not in script.tagged(prompt, "questions")[0][:30]
        ]
    }


def test_thin_coverage_triggers_a_deep_review_that_reads_only_new_text(
    models, research, cli, out, monkeypatch, tmp_path
):
    monkeypatch.setenv("CITEBOUND_READING_TOKENS", "300")
    text = (LIBRARY / "canopy.md").read_text(encoding="utf-8")
    more = " ".join(
        f"Street trees on avenue {n} reduced summer heat by {n}%." for n in range(11, 40)
    )
    (tmp_path / "long.md").write_text(
        text.replace("## Results\n", f"## Results\n\n{more}\n"), encoding="utf-8"
    )
    run = research("--depth", "1", corpus="long.md")
    assert run.data["path"][5:11] == [
        "trigger",
        "deep_review",
        "judge",
        "analyse",
        "trigger",
        "navigator",
    ]
    first, second = (
        {text for _, text in script.numbered(prompt)} for prompt in models.prompts("Extraction")
    )
    assert second and not first & second
    metrics = out(METRICS)
    assert metrics["decision"] == "TRIGGER"
    outcome = metrics["outcome"]
    assert (outcome["deep_review_ran"], outcome["claims_found"], outcome["claims_approved"]) == (
        True,
        8,
        8,
    )
    assert outcome["claims_predicted"] == metrics["metrics"]["expected_claim_yield"]
    assert outcome["api_cost_dollars"] > 0
    assert cli("trigger", "out").data["metrics"]["gap_opportunity_score"] == 100


def test_with_no_text_left_even_a_forced_review_is_skipped(research, out):
    assert "deep_review" not in research("--deep-review", "on").data["path"]
    assert "No unread text is left" in out(METRICS)["skip_reasons"]


def test_an_unanswered_question_is_pursued_until_an_iteration_gains_nothing(models, research, out):
    models.script |= {
        "ResearchPlan": with_unanswerable_questions(1),
        "Extraction": answering_only_the_first,
    }
    run = research()
    assert run.data["path"][6:9] == ["navigator", "questioner", "strategist"]
    assert run.data["iterations"] == 2
    report = out("report.md")
    assert "derived-001 (gap-Q2)" in report and "raised no question's completeness" in report
    assert "Evidence on “What about moon 0?” was not found in the 6 sources read." in report


def test_depth_one_does_not_deepen(models, research):
    models.script |= {
        "ResearchPlan": with_unanswerable_questions(1),
        "Extraction": answering_only_the_first,
    }
    assert "questioner" not in research("--depth", "1").data["path"]


def test_a_repeated_question_is_dropped_and_the_run_goes_on(models, research):
    repeat = {"questions": [{"lead": 1, "question": "What about moon 0?"}]}
    models.script |= {
        "ResearchPlan": with_unanswerable_questions(1),
        "Extraction": answering_only_the_first,
        "FollowUps": lambda _: repeat,
    }
    run = research()
    assert (run.data["path"][6:9], run.data["iterations"]) == (
        ["navigator", "questioner", "drafter"],
        1,
    )


def test_a_disagreement_is_pursued_once_and_then_reported_as_disputed(models, research, out):
    def disputing(prompt):
        facts = script.numbered(prompt)
        side = [
            next(n for n, text in facts if words in text) for words in ("1.9 °C", "did not reduce")
        ]
        return {"disagreements": [{"one_side": side[0], "other_side": side[1]}]}

    models.script["CrossReading"] = disputing
    assert research().data["path"].count("questioner") == 1
    disputed = out("report.md").split("**Disputed**")[1].split("##")[0]
    assert "1.9 °C" in disputed and "Against this:" in disputed and "did not reduce" in disputed


def test_invalid_with_missing_evidence_goes_back_through_the_questioner(models, research):
    def inventing(prompt):
        return {
            "sentences": [
                each | {"text": f"Moons are {n}7.3% cheese."}
                for n, each in enumerate(script.section(prompt)["sentences"], 1)
            ]
        }

    models.script |= {
        "ResearchPlan": with_unanswerable_questions(4),
        "Extraction": lambda prompt: answering_only_the_first(prompt) | {"study": []},
        "SectionText": inventing,
    }
    path = research("--depth", "1").data["path"]
    first = path.index("verifier")
    assert path[first : first + 3] == ["verifier", "questioner", "strategist"]


def test_review_revision_verifier_second_review(models, research, out):
    def blaming(prompt):
        return {
            "summary_synthesises": False,
            "coherence": 1,
            "remarks": [{"section": 1, "problem": "It only lists", "remedy": "Connect them."}],
        }

    def rewriting(prompt):
        reply = script.section(prompt)
        return {"sentences": reply["sentences"][::-1]} if "This is revision" in prompt else reply

    models.script |= {"ReadersReport": blaming, "SectionText": rewriting}
    run = research("--kind", "trend", "--depth", "1", question=TREND_QUESTION, corpus=TRENDS)
    assert run.data["path"][-6:] == [
        "verifier",
        "reviewer",
        "drafter",
        "verifier",
        "reviewer",
        "publish",
    ]
    assert run.data["revisions"] == 1
    assert any("Connect them." in prompt for prompt in models.prompts("SectionText"))
    second = out(".metadata/review-verdicts/v2.json")
    assert (second["verdict"], second["final"]) == ("revise", True)
    assert "incoherent:executive-summary" in [issue["key"] for issue in second["oscillating"]]
    assert "third formulation" in str(second["revision_priorities"])
    assert "It only lists" in out("report.md")


@settings(max_examples=12)
@given(seed=st.integers(0, 10**6))
def test_whatever_the_agents_answer_the_run_ends_within_its_bounds(models, research, cli, seed):
    def erratic(honest):
        def answer(prompt):
            dice = random.Random(f"{seed}{prompt}")

            def spoil(value):
                if isinstance(value, dict):
                    return {key: spoil(each) for key, each in value.items()}
                if isinstance(value, list):
                    return [spoil(each) for each in value if len(value) == 1 or dice.random() > 0.3]
                if dice.random() > 0.25:
                    return value
                if value == "supported":
                    return dice.choice(["unsupported", "contradicted"])
                if isinstance(value, bool):
                    return not value
                return (
                    dice.randint(1, 5)
                    if isinstance(value, int)
                    else f"{value} {dice.randint(11, 99)}%"
                    if " " in value
                    else value
                )

            return spoil(honest(prompt))

        return answer

    shutil.rmtree("out", ignore_errors=True)
    models.script = {
        task: erratic(honest)
        for task, honest in (
            script.SCRIPT | {"ResearchPlan": with_unanswerable_questions(3)}
        ).items()
    }
    run = research("--depth", "3")
    steps = Counter(run.data["path"])
    assert run.code in (0, 3)
    assert steps["strategist"] <= 3 and steps["deep_review"] <= steps["strategist"]
    assert steps["verifier"] <= 4 and steps["reviewer"] <= 2 and run.data["revisions"] <= 3
    assert run.code == 3 or cli("audit", "out").code == 0


def test_the_plan_can_be_edited_and_a_wrong_answer_is_asked_again(research, out):
    run = research(
        "--interactive",
        typed=(
            "nonsense\n*drop:Q9\n*add:What is the effect on electricity"
            " use?\n*drop:Q2\n\n*skip\n*skip\n"
        ),
    )
    assert run.code == 0
    assert (
        "“nonsense” is not an answer here." in run.stderr
        and "There is no question Q9." in run.stderr
    )
    assert "| What is the effect on electricity use? |" in out("report.md")
    assert "| What helps them" not in out("report.md")


def test_quitting_and_resuming_returns_to_the_same_question(research, cli):
    stopped = research("--interactive", typed="\n")
    assert (stopped.code, stopped.data["state"]) == (4, "waiting")
    assert "Decision: PROCEED" in stopped.data["message"]
    resumed = cli("resume", "out", typed="\n")
    assert stopped.data["message"] in resumed.stderr and "Plan:" not in resumed.stderr
    assert resumed.data["status"] == "VALID"


def test_deep_forces_iterations_but_never_a_fourth(models, research):
    run = research("--interactive", typed="\n*deep\n\n*deep\n\n*deep\n\n")
    assert run.data["iterations"] == 3
    assert "3 iterations at most" in run.stderr


@pytest.mark.parametrize(
    ("answer", "pursued"),
    [
        ("*skip", []),
        ("*select:derived-002", ["002"]),
        ("*select:7\n*select:1", ["001"]),
        ("", ["001", "002"]),
    ],
)
def test_derived_questions_can_be_selected(models, research, out, answer, pursued):
    models.script |= {
        "ResearchPlan": with_unanswerable_questions(2),
        "Extraction": answering_only_the_first,
    }
    assert research("--interactive", typed=f"\n{answer}\n\n").code == 0
    assert [each["id"][-3:] for each in out(".metadata/report.json")["derived"]] == pursued
