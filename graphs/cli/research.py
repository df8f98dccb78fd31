"""The commands that run the graph."""

from pathlib import Path
from typing import Annotated

import typer

from graphs.cli import options as o
from graphs.cli.output import reporting_errors

Question = Annotated[
    str | None, typer.Argument(help="The research question, in quotes.", show_default=False)
]


def run(
    question: Question = None,
    corpus: o.Corpus = None,
    corpus_only: o.CorpusOnly = False,
    model: o.Model = None,
    out: o.Out = None,
    kind: Annotated[str | None, o.flag("--kind", "review (the default) or trend.")] = None,
    depth: Annotated[
        int | None, o.flag("--depth", "1: one pass. 2 (the default): pursue gaps. 3: and patterns.")
    ] = None,
    deep_review: Annotated[
        str | None, o.flag("--deep-review", "auto (the default), on, off or exhaustive.")
    ] = None,
    interactive: Annotated[
        bool, o.flag("--interactive", "Approve the plan and each deepening decision.")
    ] = False,
    earlier: Annotated[
        Path | None, o.flag("--from", "Start from this run's search, with your edits to it.", "DIR")
    ] = None,
    language: o.Language = None,
    style: o.Style = None,
    since: o.Since = None,
    until: o.Until = None,
    brief: o.Brief = None,
    discipline: o.Discipline = None,
    paper_type: o.PaperType = None,
    source_languages: o.SourceLanguages = None,
    criteria: o.Criterion = None,
    exclude_terms: o.ExcludeTerm = None,
    profile: o.Profile = None,
    industry: Annotated[
        str | None, o.flag("--industry", "The industry that a trend report is for.")
    ] = None,
    region: Annotated[
        str | None, o.flag("--region", "The region that a trend report is for.")
    ] = None,
    portfolio: Annotated[
        Path | None, o.flag("--portfolio", "Your products, as JSON or one to a line.", "FILE")
    ] = None,
    max_cost: o.MaxCost = None,
    max_tokens: o.MaxTokens = None,
    max_searches: o.MaxSearches = None,
    free_tier: o.FreeTier = False,
    allow_private_addresses: o.AllowPrivate = False,
    as_json: o.Json = False,
) -> None:
    """Research a question, and write a checked report.

    \b
    citebound run "Do green roofs cool cities?"
    citebound run "What helps with climate anxiety?" --corpus papers --corpus-only
    citebound run --from runs/earlier --corpus found-later.pdf
    """
    flags = dict(locals())
    with reporting_errors(as_json) as known:
        from graphs.cli.running import start

        start(flags, known, search_only=False)


def literature(
    question: Question = None,
    corpus: o.Corpus = None,
    corpus_only: o.CorpusOnly = False,
    model: o.Model = None,
    out: o.Out = None,
    since: o.Since = None,
    until: o.Until = None,
    brief: o.Brief = None,
    discipline: o.Discipline = None,
    paper_type: o.PaperType = None,
    source_languages: o.SourceLanguages = None,
    criteria: o.Criterion = None,
    exclude_terms: o.ExcludeTerm = None,
    profile: o.Profile = None,
    max_cost: o.MaxCost = None,
    max_tokens: o.MaxTokens = None,
    max_searches: o.MaxSearches = None,
    free_tier: o.FreeTier = False,
    allow_private_addresses: o.AllowPrivate = False,
    as_json: o.Json = False,
) -> None:
    """Search and screen the literature, and write no report.

    \b
    citebound literature "Does retrieval practice help?" --discipline education
    citebound literature --brief paper.md --corpus zotero.ris
    """
    flags = dict(locals())
    with reporting_errors(as_json) as known:
        from graphs.cli.running import start

        start(flags, known, search_only=True)


def resume(
    folder: Annotated[Path, typer.Argument(help="The run's folder.")],
    max_cost: o.MaxCost = None,
    max_tokens: o.MaxTokens = None,
    max_searches: o.MaxSearches = None,
    free_tier: o.FreeTier = False,
    as_json: o.Json = False,
) -> None:
    """Continue a stopped run. No finished call is paid for again.

    \b
    citebound resume runs/green-roofs
    citebound resume runs/green-roofs --max-cost 2
    """
    flags = dict(locals())
    with reporting_errors(as_json) as known:
        from graphs.cli.running import go_on

        go_on(folder, flags, known)
