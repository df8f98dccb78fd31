"""Seeded runs in which a fifth of all model calls fail, and half of the runs are killed."""

import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from benchmarks.harness import citebound, environment, scratch_folder, table, with_gemini
from tests.doubles.faults import random_faults
from tests.doubles.models import Models
from tests.samples import LIBRARY, QUESTION
from tools.runs.folder import ORDER_FILE

RUNS = 100


def one(seed):
    dice, counts = random.Random(seed), Counter()
    with scratch_folder() as scratch, Models() as models:
        models.fault, out = random_faults(dice), scratch / "out"
        variables = environment(
            scratch, **with_gemini(models), CITEBOUND_TIMEOUT="1", CITEBOUND_EMBEDDING_MODEL="none"
        )
        start = ["run", QUESTION, "--corpus", LIBRARY, "--corpus-only", "--out", out]
        run = citebound(start, variables, dice.uniform(0.3, 6) if seed % 2 else None)
        for _ in range(10):
            counts["tracebacks"] += "Traceback" in run.stderr
            if run.code not in (4, -9):
                break
            counts["kills" if run.code == -9 else "exits 4"] += 1
            # Killed before it had written anything, a run has only to be started again.
            run = citebound(["resume", out] if (out / ORDER_FILE).exists() else start, variables)
        counts["reports that pass audit"] = (
            run.code == 0 and citebound(["audit", out], variables).code == 0
        )
        counts["calls"], counts["calls that failed"] = (
            len(models.calls),
            len(models.calls) - len(models.answered),
        )
        if not counts["reports that pass audit"]:
            print(f"Seed {seed} ended with {run.code}: {run.stderr[-400:]}")
    return counts


if __name__ == "__main__":
    with ThreadPoolExecutor(3) as pool:
        totals = Counter(tracebacks=0)
        for counts in pool.map(one, range(RUNS)):
            totals.update(counts)
    table(["Runs", *totals], [[RUNS, *totals.values()]])
