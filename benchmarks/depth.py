"""What deepening and deep review add, with no model, and how the trigger evaluator scales."""

import json
import random
import shutil
import time
from itertools import product
from statistics import fmean

from agents.trigger import FILE, evaluate
from agents.trigger.inputs import Inputs, Paper, Requirement
from benchmarks.harness import (
    PDFS,
    QUESTION,
    arguments,
    citebound,
    environment,
    on_the_papers,
    scratch_folder,
    table,
)
from tools.records.trigger import TriggerSettings

NARROW = "Does physical activity buffer climate change worry, and what is the role of neuroticism?"
THIN_LIBRARY = 4


def runs(data, scratch):
    few = scratch / "few"
    (few / PDFS).mkdir(parents=True)
    for path in sorted((data / PDFS).glob("*.pdf"))[:THIN_LIBRARY]:
        shutil.copy(path, few / PDFS)
    cases = {"rich": (data, QUESTION), "thin": (few, QUESTION), "narrow": (data, NARROW)}
    rows = []
    for (name, (folder, question)), depth, review in product(
        cases.items(), (1, 2, 3), ("off", "auto", "on")
    ):
        out = scratch / f"{name}-{depth}-{review}"
        run = citebound(
            on_the_papers(
                folder, out, "--depth", depth, "--deep-review", review, question=question
            ),
            environment(scratch),
        )
        metrics, report = (
            json.loads((out / each).read_text(encoding="utf-8"))
            for each in (FILE, ".metadata/report.json")
        )
        findings = sum(each["facts"] for each in report["iterations"])
        coverage = fmean(report["iterations"][-1]["completeness"].values())
        outcome = metrics["outcome"]
        gave = (
            f"{outcome['claims_approved']} ({outcome['claims_predicted']})"
            * outcome["deep_review_ran"]
        )
        rows.append(
            [
                name,
                depth,
                review,
                metrics["decision"],
                gave,
                run.data["iterations"],
                findings,
                f"{coverage:.0f}%",
                f"{run.data['share_read']:.0%}",
                f"{run.seconds:.1f}",
            ]
        )
    table(
        [
            "Case",
            "Depth",
            "Deep review",
            "Trigger",
            "Gave (predicted)",
            "Iterations",
            "Findings",
            "Coverage",
            "Read",
            "Seconds",
        ],
        rows,
    )


def scaling():
    """Every requirement depends on the one before, and the first on the last."""
    dice, rows = random.Random(0), []
    for size in (1_000, 10_000):
        requirements = [
            Requirement(
                id=str(n),
                node=str(n),
                foundational=False,
                completeness=dice.randrange(60),
                confidence="high",
                papers=[str(dice.randrange(size)) for _ in range(3)],
                claims=3,
            )
            for n in range(size)
        ]
        papers = {str(n): Paper(claims=2, approved=2) for n in range(size)}
        inputs = Inputs(
            requirements=requirements,
            papers=papers,
            dependants={str(n): [str((n + 1) % size)] for n in range(size)},
        )
        started = time.perf_counter()
        decision = evaluate(inputs, TriggerSettings(), "").decision
        rows.append([size, decision, f"{time.perf_counter() - started:.3f}"])
    table(["Sub-requirements and papers", "Decision", "Seconds"], rows)


if __name__ == "__main__":
    with scratch_folder() as scratch:
        runs(arguments(__doc__).data, scratch)
    scaling()
