"""Reference exports, and de-duplication beside bib-dedupe.

--bib-dedupe is the Python of an environment in which that package is installed.
"""

import csv
import os
import random
import time

from benchmarks.harness import arguments, share, table, timed
from tools.library.duplicates import find_duplicates
from tools.library.exports import read_export
from tools.render.bibliography import WRITERS

KEPT = (
    "title",
    "authors",
    "year",
    "doi",
    "url",
    "venue",
    "volume",
    "issue",
    "pages",
    "kind",
    "abstract",
    "language",
)
THEIRS = """
import json, sys, time, contextlib, pandas
from bib_dedupe.bib_dedupe import block, cluster, match, prep
records = pandas.read_csv(sys.argv[1])
started = time.perf_counter()
with contextlib.redirect_stdout(sys.stderr):
    groups = cluster(match(block(prep(records))))
print(json.dumps({"seconds": time.perf_counter() - started, "groups": [list(g) for g in groups]}))
"""


def exports(data):
    rows = []
    with (data / "sources.tsv").open(encoding="utf-8") as file:
        listed = [
            row
            for row in csv.DictReader(file, delimiter="\t")
            if row["file"].startswith("exports/")
        ]
    for row in listed:
        works = read_export((data / row["file"]).read_bytes(), row["file"]).works
        changed = set()
        for suffix, write in WRITERS.items():
            again = read_export(
                write({f"k{n}": work for n, work in enumerate(works)}).encode(), f"x{suffix}"
            ).works
            changed |= {
                f"{suffix} {name}"
                for a, b in zip(works, again, strict=True)
                for name in KEPT
                if getattr(a, name) != getattr(b, name)
            }
        present = [
            sum(bool(getattr(work, name)) for work in works)
            for name in ("title", "authors", "year")
        ]
        rows.append(
            [
                row["file"],
                row["records"],
                len(works),
                *present,
                ", ".join(sorted(changed)) or "nothing",
            ]
        )
    table(
        ["File", "Records", "Read", "Titles", "Authors", "Years", "Changed by export and import"],
        rows,
    )


def duplicates(data, their_python):
    rows, pool = [], []
    for name in ("stroke", "haematology"):
        path = data / f"screening/dedupe/{name}/records.csv"
        groups = [
            line.strip('"').split(";")
            for line in path.with_name("duplicate_groups.csv").read_text().split()[1:]
        ]
        truth = {key: group[0] for group in groups for key in group}
        started = time.perf_counter()
        works = read_export(path.read_bytes(), path.name).works
        ours = [[works[n].key for n in group] for group in find_duplicates(works)]
        results = {"Citebound": {"groups": ours, "seconds": time.perf_counter() - started}}
        if their_python:
            results["bib-dedupe"] = timed([their_python, "-c", THEIRS, path], dict(os.environ)).data
        for tool, result in results.items():
            works_in = [len({truth.get(key, key) for key in group}) for group in result["groups"]]
            found = sum(map(len, result["groups"])) - sum(works_in)
            rows.append(
                [
                    name,
                    tool,
                    share(found, len(truth) - len(groups)),
                    sum(works_in) - len(works_in),
                    f"{result['seconds']:.2f}",
                ]
            )
        pool += works
    table(["Set", "Tool", "Duplicates found", "Works lost", "Seconds"], rows)
    growth(pool)


def growth(pool):
    """Real records with their titles and authors shuffled, a tenth of them given twice."""
    dice, rows = random.Random(0), []
    authors = [author for work in pool for author in work.authors]
    for size in (5_000, 50_000):
        works = [
            work.but(
                title=" ".join(dice.sample(words := work.title.split(), len(words))),
                pages=str(dice.randrange(3000)),
                authors=dice.sample(authors, 3),
            )
            for work in dice.choices(pool, k=size * 9 // 10)
        ]
        started = time.perf_counter()
        find_duplicates(works + works[: size // 10])
        rows.append([size, f"{time.perf_counter() - started:.1f}"])
    table(["Records", "Seconds"], rows)


if __name__ == "__main__":
    options = arguments(__doc__, bib_dedupe="")
    exports(options.data)
    duplicates(options.data, options.bib_dedupe)
