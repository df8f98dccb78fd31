"""Keyless screening of four systematic reviews' candidates, and a whole run on loopback indexes."""

import numpy as np

from benchmarks.harness import (
    arguments,
    citebound,
    environment,
    scratch_folder,
    screening_sets,
    share,
    table,
)
from tests.doubles.environment import pointing_at
from tests.doubles.server import Response
from tests.doubles.services import Paper, Services


def auc(scores, labels):
    scores, labels = np.array(scores), np.array(labels)
    difference = scores[labels][:, None] - scores[~labels]
    return (difference > 0).mean() + (difference == 0).mean() / 2


def ranking(data, scratch):
    rows = []
    for question, path, works, labels in screening_sets(data):
        flags = ["--corpus", path, "--corpus-only", "--since", 1900, "--out", scratch / path.stem]
        run = citebound(["literature", question, *flags], environment(scratch))
        truth = {
            work.key or f"{path.stem}:{n}": label
            for n, (work, label) in enumerate(zip(works, labels, strict=True), 1)
        }
        screened = run.data["screened"]
        included = [truth[each["key"]] for each in screened]
        chosen = [truth[each["key"]] for each in screened if each["decision"] == "include"]
        area = auc([each["relevance"] for each in screened], included)
        rows.append(
            [
                path.stem,
                len(screened),
                round(area, 3),
                share(sum(chosen), sum(included)),
                share(sum(chosen), len(chosen)),
                f"{run.seconds:.0f}",
            ]
        )
    table(["Review", "Records", "ROC AUC", "Recall", "Precision", "Seconds"], rows)
    print(f"Mean ROC AUC: {np.mean([row[2] for row in rows]):.3f}\n")


def whole_runs(data, scratch):
    sets = list(screening_sets(data))
    works = [work for _, _, works, _ in sets for work in works if work.abstract]
    faults = {"/crossref": Response("", 503), "/semanticscholar": Response("", 429)}
    rows = []
    with Services() as services:
        services.papers = [
            Paper(n, w.title, w.abstract, 2024, tuple(f"{a.given} {a.family}" for a in w.authors))
            for n, w in enumerate(works, 1)
        ]
        for name, failing in (("all up", {}), ("one down, one at 429", faults)):
            services.fault = lambda call, failing=failing: failing.get(
                "/" + call.path.split("/")[1]
            )
            variables, out = environment(scratch, **pointing_at(services.urls)), scratch / name
            run = citebound(["run", sets[1][0], "--out", out], variables)
            rows.append(
                [
                    name,
                    run.data["status"],
                    run.data["usage"]["searches"],
                    run.data["sources_cited"],
                    citebound(["audit", out], variables).data["ok"],
                ]
            )
    table(["Indexes", "Status", "Searches", "Sources cited", "Audit"], rows)


if __name__ == "__main__":
    data = arguments(__doc__).data
    with scratch_folder() as scratch:
        ranking(data, scratch)
        whole_runs(data, scratch)
