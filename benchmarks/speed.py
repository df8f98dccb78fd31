"""Time and memory with no model, and how they grow."""

import random
import statistics
import sys

from benchmarks.harness import (
    QUESTION,
    arguments,
    citebound,
    environment,
    on_the_papers,
    scratch_folder,
    screening_sets,
    table,
    timed,
)
from tools.papers.findings import quotable
from tools.reading.documents import read_document
from tools.render.ris import render_ris


def row(name, run, out=None):
    assert run.code in (0, 1), run.stderr
    checkpoints = (
        f"{(out / '.metadata/checkpoints.sqlite').stat().st_size / 1e6:.1f}" if out else ""
    )
    return [name, f"{run.seconds:.1f}", f"{run.megabytes:.0f}", checkpoints]


def variants_of(papers, folder, copies, length=1):
    """Each paper as Markdown, with its own title, DOI and figures in each copy."""
    folder.mkdir()
    for copy in range(copies):
        for number, paper in enumerate(papers):
            parts = {span.part: [] for span in paper.spans}
            for span in paper.spans:
                parts[span.part] += [
                    f"{paper.quote(span)[:-1]} in wave {copy + 100 * n}."
                    for n in range(1 if span.part == "abstract" else length)
                ]
            body = "".join(
                f"\n\n## {part}\n\n" + "\n\n".join(texts) for part, texts in parts.items()
            )
            (folder / f"{copy}-{number}.md").write_text(
                f"# {paper.work.title} {copy}\n\nDOI: 10.5555/{copy}.{number}{body}",
                encoding="utf-8",
            )
    return folder


def main(data, scratch):
    def run(name, corpus, question=QUESTION):
        command = [
            "run",
            question,
            "--corpus",
            corpus,
            "--corpus-only",
            "--since",
            1900,
            "--out",
            scratch / name,
        ]
        return row(
            name,
            citebound(
                command, environment(scratch / f"{name} caches", CITEBOUND_MAX_SOURCES="200")
            ),
            scratch / name,
        )

    variables = environment(scratch)
    rows = [
        row(
            f"18 PDFs, {name} caches",
            citebound(on_the_papers(data, scratch / name), variables),
            scratch / name,
        )
        for name in ("empty", "warm")
    ]
    papers = [
        read_document(path.read_bytes())
        for path in sorted((data / "papers/climate_anxiety/jats").iterdir())
    ]
    rows.append(run("18 papers as Markdown", variants_of(papers, scratch / "x1", 1)))
    rows.append(run("180 papers as Markdown, all read", variants_of(papers, scratch / "x10", 10)))
    rows.append(run("18 papers, five times as long", variants_of(papers, scratch / "long", 1, 5)))
    sets, dice = list(screening_sets(data)), random.Random(0)
    pool = [work for _, _, works, _ in sets for work in works if work.abstract]
    for size in (2_000, 20_000):
        works = {
            f"k{n}": w.but(title=f"{w.title} Cohort {n}", abstract=f"{w.abstract} Site {n}.")
            for n, w in enumerate(dice.choices(pool, k=size))
        }
        (scratch / "abstracts.ris").write_text(render_ris(works), encoding="utf-8")
        rows.append(run(f"{size} abstracts", scratch / "abstracts.ris", sets[1][0]))
    claims = [
        f"{paper.quote(span)} [{n}]"
        for n, paper in enumerate(papers, 1)
        for span, _ in quotable(paper).values()
    ]
    references = "".join(f"[{n}] doi:{paper.work.doi}\n" for n, paper in enumerate(papers, 1))
    (scratch / "draft.md").write_text(
        "\n\n".join(dice.sample(claims, 200)) + f"\n\n## References\n\n{references}",
        encoding="utf-8",
    )
    for name, caches in (("empty", environment(scratch / "fresh")), ("warm", variables)):
        command = [
            "verify",
            scratch / "draft.md",
            "--corpus",
            data / "papers/climate_anxiety/pdf",
            "--corpus-only",
            "--out",
            scratch / f"check {name}",
        ]
        rows.append(row(f"verify, 200 claims, {name} caches", citebound(command, caches)))
    table(["Job", "Seconds", "Peak MB", "Checkpoints, MB"], rows)
    helps = [
        timed([sys.executable, "-m", "graphs.research", "--help"], variables).seconds
        for _ in range(9)
    ]
    print(f"--help: {statistics.median(helps):.2f} s")


if __name__ == "__main__":
    with scratch_folder() as scratch:
        main(arguments(__doc__).data, scratch)
