"""Faults, budgets and resuming."""

import json
import random
import signal
import sqlite3
import subprocess
import sys
import threading
from collections import Counter
from pathlib import Path

import pytest

from tests.doubles import script
from tests.doubles.faults import random_faults
from tests.doubles.models import asked, daily_quota, gemini, google_error, rate_limited
from tests.doubles.server import Response
from tests.samples import GEMINI_KEY, LIBRARY, QUESTION
from tools.models.pricing import estimate_tokens
from tools.runs.folder import locked


def on(task, reply, times=10**6):
    """A fault that meets the first `times` calls for one task."""
    left = iter(range(times))
    return lambda call: reply if asked(call).task == task and next(left, None) is not None else None


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (
            google_error(
                400,
                "INVALID_ARGUMENT",
                f"Invalid API key: {GEMINI_KEY}",
                [{"reason": "API_KEY_INVALID"}],
            ),
            "Check GOOGLE_API_KEY",
        ),
        (google_error(404, "NOT_FOUND", "No such model."), "does not know the model"),
        (
            google_error(400, "INVALID_ARGUMENT", f"Odd request with {GEMINI_KEY}"),
            "Odd request with [key]",
        ),
    ],
)
def test_a_wrong_key_or_model_is_said_at_once(models, research, reply, message):
    models.fault = lambda call: reply
    run = research()
    assert (run.code, len(models.calls)) == (2, 1)
    assert message in run.data["error"] and GEMINI_KEY not in run.stderr


def test_a_daily_quota_at_the_last_step_stops_and_resume_repeats_nothing(models, research, cli):
    models.fault = on("ReadersReport", daily_quota())
    stopped = research()
    assert (stopped.code, len(models.prompts("ReadersReport"))) == (4, 1)
    assert stopped.data["usage"]["model_calls"] == len(models.answered)
    models.fault = lambda call: None
    resumed = cli("resume", "out")
    assert resumed.data["status"] == "VALID"
    assert resumed.data["usage"]["model_calls"] == len(models.answered) == len(set(models.answered))
    assert all(
        GEMINI_KEY.encode() not in path.read_bytes()
        for path in Path("out").rglob("*")
        if path.is_file()
    )
    assert cli("resume", "out").data == resumed.data


def test_a_rate_limit_waits_as_long_as_it_was_asked(models, research):
    models.fault = on("ResearchPlan", rate_limited(1), times=1)
    assert research().code == 0
    first, second = (call.at for call in models.calls if asked(call).task == "ResearchPlan")
    assert second - first >= 1


@pytest.mark.parametrize(
    "reply",
    [
        gemini('{"findings": [{"sentences": [1], "question": 1, "statement": "HALF', "MAX_TOKENS"),
        gemini("", "MAX_TOKENS"),
        gemini("", "RECITATION"),
        gemini("", "SAFETY"),
        Response({"promptFeedback": {"blockReason": "SAFETY"}}),
        Response({"candidates": []}),
        gemini('{"findings": [{"statement": "a "stray" quote"}]}'),
        google_error(503, "UNAVAILABLE"),
        Response("<html>Bad gateway"),
        Response("", delay=30),
    ],
)
def test_a_bad_reply_is_split_or_asked_again_and_never_half_accepted(
    models, research, out, monkeypatch, reply
):
    monkeypatch.setenv("CITEBOUND_TIMEOUT", "2" if reply.delay else "60")
    models.fault = on("Extraction", reply, times=1)
    run = research()
    assert (run.data["status"], run.data["sources_cited"], run.data["share_read"]) == (
        "VALID",
        6,
        1,
    )
    assert "HALF" not in str(out("evidence.json"))


def test_prose_and_a_fence_around_the_json_are_read_through(models, research):
    def chatty(call):
        answer = json.dumps(script.SCRIPT[asked(call).task](asked(call).prompt))
        return gemini(f"Sure {{friend}}!\n```json\n{answer}\n```")

    models.fault = chatty
    assert research().data["status"] == "VALID"
    assert len(models.prompts("ResearchPlan")) == 1


def test_a_source_that_is_always_blocked_is_listed(models, research):
    models.fault = lambda call: (
        gemini("", "SAFETY")
        if asked(call).task == "Extraction" and "dry city" in asked(call).prompt
        else None
    )
    run = research("--depth", "1")
    assert run.data["sources_cited"] == 5
    assert any("Pretendt" in notice and "blocked" in notice for notice in run.data["notices"])


@pytest.mark.parametrize(
    "task", ["ResearchPlan", "Screening", "Extraction", "ClaimRulings", "SectionText"]
)
def test_a_model_that_never_answers_usably_is_an_error_and_no_switch_of_engine(
    models, research, cli, task
):
    models.fault = on(task, gemini("None of the criteria are met."))
    run = research()
    assert run.code == 4 and "no usable reply" in run.data["error"]
    models.fault = lambda call: None
    assert cli("resume", "out").data["status"] == "VALID"


def test_batches_fit_a_small_window_and_nothing_is_cut_silently(models, research, monkeypatch):
    monkeypatch.setenv("CITEBOUND_CONTEXT_TOKENS", "2048")
    monkeypatch.setenv("CITEBOUND_STRUCTURED_OUTPUT", "json_schema")
    run = research("--model", "openai:local")
    assert run.data["share_read"] == 1 and run.data["usage"]["cost_usd"] is None
    assert max(estimate_tokens(each.system + each.prompt) for each in models.answered) <= 1536
    assert all("response_format" in call.body for call in models.calls)
    assert any("items fitted" in notice for notice in run.data["notices"])


def test_a_budget_is_never_passed_and_resume_can_raise_it(models, research, cli):
    models.count_tokens = len
    stopped = research("--max-tokens", "60000")
    assert stopped.code == 4 and "--max-tokens" in stopped.data["error"]
    usage = stopped.data["usage"]
    assert usage["input_tokens"] + usage["output_tokens"] == sum(
        a["input_tokens"] + a["output_tokens"] for a in usage["by_agent"].values()
    )
    assert cli("resume", "out").code == 4
    assert cli("resume", "out", "--max-tokens", "900000").data["status"] == "VALID"


@pytest.mark.parametrize("dollars", [0, 0.05, 0.1])
def test_the_cost_stays_within_max_cost(models, research, dollars):
    run = research("--max-cost", dollars)
    assert run.code in (0, 4)
    assert run.data["usage"]["cost_usd"] <= dollars
    assert bool(models.calls) == bool(dollars)


def test_near_the_limit_the_run_stops_deepening_and_still_reports(
    models, research, out, monkeypatch
):
    monkeypatch.setenv("CITEBOUND_CONTEXT_TOKENS", "8192")
    monkeypatch.setenv("CITEBOUND_COMPLETE_AT", "50")
    models.script["SectionText"] = lambda prompt: {
        "sentences": script.section(prompt)["sentences"][:2]
    }
    run = research("--max-tokens", "36000")
    assert run.code == 0 and "questioner" not in run.data["path"]
    assert "budget" in out(".metadata/report.json")["iterations"][0]["reason"]


def test_an_unpriced_model_is_not_taken_as_free(models, research):
    run = research("--model", "openai:local", "--max-cost", "1")
    assert (run.code, models.calls) == (2, [])
    assert "price of openai:local is not known" in run.data["error"]


def test_two_processes_cannot_work_in_one_folder(research, cli):
    research()
    with locked(Path("out")):
        assert "Another process" in cli("resume", "out").data["error"]


def test_a_folder_from_a_later_release_is_refused(research, cli, out):
    research()
    Path("out/evidence.json").write_text(json.dumps(out("evidence.json") | {"format": 2}))
    assert "Upgrade Citebound" in cli("audit", "out").data["error"]


def test_checkpoints_hold_no_full_text(research):
    research()
    with sqlite3.connect("out/.metadata/checkpoints.sqlite") as db:
        checkpoints = b"".join(row[0] for row in db.execute("SELECT checkpoint FROM checkpoints"))
    assert b"11.4" in checkpoints and b"Little is known about single streets" not in checkpoints


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize(
    ("signal_name", "task"),
    [("SIGKILL", "ClaimRulings"), ("SIGKILL", "ReadersReport"), ("SIGINT", "CrossReading")],
)
def test_a_killed_run_resumes_and_pays_for_no_finished_call_again(models, cli, signal_name, task):
    reached = threading.Event()
    models.fault = lambda call: (
        (reached.set() or Response("", delay=60)) if asked(call).task == task else None
    )
    command = [
        sys.executable,
        "-m",
        "graphs.research",
        "run",
        QUESTION,
        "--corpus",
        LIBRARY,
        "--corpus-only",
        "--out",
        "out",
    ]
    with subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as process:
        assert reached.wait(120)
        process.send_signal(getattr(signal, signal_name))
        said = process.stderr.read()
    assert "Traceback" not in said and ("citebound resume" in said) == (signal_name == "SIGINT")
    models.fault = lambda call: None
    assert cli("resume", "out").data["status"] == "VALID"
    assert max(Counter(models.answered).values()) == 1
    assert cli("audit", "out").code == 0


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_with_a_fifth_of_all_calls_failing_a_run_still_gets_there(
    models, research, cli, monkeypatch, seed
):
    monkeypatch.setenv("CITEBOUND_TIMEOUT", "1")
    models.fault = random_faults(random.Random(seed))
    run = research()
    for _ in range(5):
        run = cli("resume", "out") if run.code == 4 else run
    assert (run.code, cli("audit", "out").code) == (0, 0)
    assert len(models.calls) > len(models.answered)
