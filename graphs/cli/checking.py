"""The commands that check or inspect something, and run no graph."""

from pathlib import Path
from typing import Annotated

import typer

from graphs.cli import options as o
from graphs.cli.output import finish, reporting_errors


def audit(
    folder: Annotated[Path, typer.Argument(help="The run's folder.")], as_json: o.Json = False
) -> None:
    """Recheck a finished run against its evidence, offline.

    \b
    citebound audit runs/green-roofs
    """
    with reporting_errors(as_json):
        from tools.runs.audit import audit as recheck

        problems = recheck(folder)
        text = "\n".join(["The audit failed:", *(f"- {each}" for each in problems)])
        finish(
            as_json,
            {"ok": not problems, "problems": problems},
            text if problems else "The report matches its evidence.",
            not problems,
        )


def verify(
    draft: Annotated[Path, typer.Argument(help="The report, as Markdown or DOCX.")],
    question: Annotated[
        str | None, o.flag("--question", "The question that it should answer.")
    ] = None,
    corpus: o.Corpus = None,
    corpus_only: o.CorpusOnly = False,
    model: o.Model = None,
    kind: Annotated[
        str | None, o.flag("--kind", "review or trend, to require that kind's sections.")
    ] = None,
    out: o.Out = None,
    max_cost: o.MaxCost = None,
    free_tier: o.FreeTier = False,
    allow_private_addresses: o.AllowPrivate = False,
    as_json: o.Json = False,
) -> None:
    """Check which sentences of any report its cited sources support.

    \b
    citebound verify answer.md
    citebound verify thesis.docx --corpus papers --corpus-only
    """
    with reporting_errors(as_json):
        import asyncio

        from graphs.research.host import Host
        from graphs.verifying import verify_file
        from tools.settings import load_settings

        host = Host(
            load_settings(
                max_cost=max_cost,
                free_tier=free_tier or None,
                allow_private_addresses=allow_private_addresses or None,
            )
        )
        options = {"corpus": corpus or [], "corpus_only": corpus_only, "model": model}
        check = asyncio.run(verify_file(host, draft, question, kind, options))
        folder = check.write(out)
        text = "\n".join(
            [
                *check.headlines(),
                f"Page:    {folder / 'report.html'}",
                f"Report:  {folder / 'verification.md'}",
            ]
        )
        finish(
            as_json,
            {**check.as_dict(), "folder": str(folder)},
            text,
            check.verification.status == "VALID",
        )


def review(
    project: Annotated[Path, typer.Argument(help="A trend project's folder.")],
    report: Annotated[
        Path | None, o.flag("--report", "The report. By default tips-trend-report.md.", "FILE")
    ] = None,
    iteration: Annotated[int, o.flag("--iteration", "1 (the default) or 2.", "N")] = 1,
    language: o.Language = None,
    model: o.Model = None,
    as_json: o.Json = False,
) -> None:
    """Review a trend report as a whole, and write the verdict into its project.

    \b
    citebound review projects/utilities
    citebound review projects/utilities --iteration 2 --language en
    """
    with reporting_errors(as_json):
        import asyncio

        from agents.reviewer.verdicts import compact_reply, file_name
        from graphs.research.host import Host
        from graphs.reviewing import review_project
        from tools.settings import load_settings

        found = asyncio.run(
            review_project(Host(load_settings()), project, report, iteration, language, model)
        )
        lines = [
            (
                f"{found.verdict.upper()}, with a score of {found.score:.2f}. {len(found.themes)}"
                " themes were found."
            ),
            *(f"- {'CRITICAL: ' * issue.critical}{issue}" for issue in found.issues),
            *found.notes,
            f"Verdict: {project / file_name(iteration)}",
        ]
        finish(as_json, compact_reply(found), "\n".join(lines), found.verdict == "accept")


def trigger(
    gap_report: Annotated[Path, typer.Argument(help="A gap report, or a run's folder.")],
    history: Annotated[
        Path | None, o.flag("--history", "The version history, as JSON.", "FILE")
    ] = None,
    papers: Annotated[Path | None, o.flag("--papers", "The paper list, as CSV.", "FILE")] = None,
    pillars: Annotated[
        Path | None, o.flag("--pillars", "The pillar definitions, as JSON.", "FILE")
    ] = None,
    exhaustive: Annotated[
        bool, o.flag("--exhaustive", "Direct a review of every gap, whatever the metrics.")
    ] = False,
    as_json: o.Json = False,
) -> None:
    """Say whether rereading the papers would pay.

    \b
    citebound trigger gaps.json --history versions.json --papers papers.csv
    citebound trigger runs/green-roofs
    """
    with reporting_errors(as_json):
        from datetime import datetime

        from agents.trigger import evaluate
        from agents.trigger.files import from_files, from_folder
        from tools.settings import load_settings

        inputs = (
            from_folder(gap_report)
            if gap_report.is_dir()
            else from_files(gap_report, history, papers, pillars)
        )
        now = datetime.now().astimezone().isoformat(timespec="seconds")
        result = evaluate(
            inputs, load_settings().trigger, now, "exhaustive" if exhaustive else "auto"
        )
        lines = [
            f"Decision: {result.decision}"
            + f" ({result.stage}: {len(result.directions)} gaps)" * bool(result.stage),
            *(f"  {name.replace('_', ' '):<24}{value:.3g}" for name, value in result.metrics),
            *(f"For:     {reason}" for reason in result.trigger_reasons),
            *(f"Against: {reason}" for reason in result.skip_reasons),
            *(f"Warning: {warning}" for warning in result.warnings),
            result.recommendation,
        ]
        finish(as_json, result.model_dump(mode="json"), "\n".join(lines).strip())


def corpus(
    paths: Annotated[list[str], typer.Argument(help="Files or folders of papers and exports.")],
    export: Annotated[
        Path | None,
        o.flag("--export", "Write the distinct works to a .bib, .ris or .json file.", "FILE"),
    ] = None,
    as_json: o.Json = False,
) -> None:
    """Show what is read from a library, its duplicates, and what is skipped.

    \b
    citebound corpus papers zotero.ris
    citebound corpus scopus.csv pubmed.nbib --export merged.ris
    """
    with reporting_errors(as_json) as known:
        from tools.cache import DiskCache
        from tools.errors import BadInput
        from tools.library.corpus import CorpusReader
        from tools.render.bibliography import write_bibliography
        from tools.settings import load_settings

        read = CorpusReader(DiskCache(load_settings().cache_dir, "documents")).read(paths)
        records = [
            {
                **work.model_dump(
                    include={"key", "title", "year", "doi", "venue", "kind", "origin"}
                ),
                "authors": list(map(str, work.authors)),
                "full_text": work.key in read.documents,
            }
            for work in read.records
        ]
        known.update(
            records=records,
            duplicates=read.duplicates,
            skipped=[each.model_dump() for each in read.skipped],
        )
        skipped = [f"Skipped {each.where}: {each.reason}" for each in read.skipped]
        if not records:
            raise BadInput(
                f"No record could be read. {'; '.join(skipped[:5]) or 'There are no files there'}."
            )
        if export:
            write_bibliography(export, {work.key: work for work, _ in read.distinct()})
        repeats = sum(len(group) - 1 for group in read.duplicates)
        lines = [
            *(f"{work.key}: {work.label}. {work.title}" for work in read.records),
            *(f"One work: {', '.join(group)}" for group in read.duplicates),
            *skipped,
            (
                f"{len(records)} records, {len(records) - repeats} distinct works,"
                f" {len(read.documents)} full texts, {len(skipped)} skipped."
            ),
        ]
        finish(as_json, known, "\n".join(lines))
