"""Writes a finished run's report in another format.

A new format is a file and a line in `FORMATS`.
"""

import csv
import io
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from tools.errors import BadInput
from tools.files import read_bytes, write_atomically
from tools.records.report import Report
from tools.records.work import Work
from tools.render.bibliography import render_csl_json
from tools.render.bibtex import render_bibtex
from tools.render.compose import cited_sources, compose
from tools.render.csl import resolve_style
from tools.render.docx import render_docx
from tools.render.escaping import spreadsheet
from tools.render.html import render_html
from tools.render.latex import render_latex
from tools.render.markdown import render_markdown
from tools.render.page import Page
from tools.render.pdf import render_pdf
from tools.render.ris import render_ris
from tools.runs.evidence_file import text_file
from tools.runs.files import REPORT_DATA
from tools.runs.stored import open_stored
from tools.storage import sha256

_KEPT = (
    "report.md",
    "report.html",
    "evidence.json",
    "run.json",
    "references.bib",
    "screening.csv",
    "literature.md",
    "verification.md",
)


@dataclass(frozen=True)
class Finished:
    report: Report
    page: Page
    works: dict[str, Work]
    stem: str


def evidence_table(report: Report) -> str:
    """One row for each sentence and each fact that it cites."""
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    writer.writerow(
        (
            "section",
            "sentence",
            "verdict",
            "fact",
            "source",
            "title",
            "doi",
            "page",
            "quote",
            "start",
            "end",
        )
    )
    for section, claim in report.draft.claims():
        for fact in map(report.ledger.fact, claim.fact_ids):
            work = report.ledger.source(fact.source_id).work
            row = (
                section.title,
                claim.text,
                claim.verdict,
                fact.id,
                work.label,
                work.title,
                work.doi,
                fact.page,
                fact.quote,
                fact.start,
                fact.end,
            )
            writer.writerow(map(spreadsheet, row))
    return "\ufeff" + output.getvalue()


FORMATS: dict[str, tuple[str, Callable[[Finished], str | bytes]]] = {
    "md": ("report.md", lambda run: render_markdown(run.page)),
    "html": ("report.html", lambda run: render_html(run.page)),
    "docx": ("report.docx", lambda run: render_docx(run.page)),
    "pdf": ("report.pdf", lambda run: render_pdf(run.page)),
    "latex": (
        "report.tex",
        lambda run: render_latex(run.page, run.report.style, f"{run.stem}.bib"),
    ),
    "bibtex": ("references.bib", lambda run: render_bibtex(run.works)),
    "ris": ("references.ris", lambda run: render_ris(run.works)),
    "csl-json": ("references.json", lambda run: render_csl_json(run.works)),
    "csv": ("evidence.csv", lambda run: evidence_table(run.report)),
}
_ALIASES = {
    "markdown": "md",
    "tex": "latex",
    "bib": "bibtex",
    "csl": "csl-json",
    "csljson": "csl-json",
    "word": "docx",
}


def export(
    folder: Path, format: str, style: str | None = None, out: Path | None = None
) -> list[Path]:
    """The files written. The run's own files, which `audit` checks, are left as they are."""
    if (kind := _ALIASES.get(format.lower(), format.lower())) not in FORMATS:
        raise BadInput(f"“{format}” is not a format. Use one of: {', '.join(FORMATS)}.")
    report = open_stored(folder, REPORT_DATA, Report)
    report = report.but(style=resolve_style(style)) if style else report
    name, render = FORMATS[kind]
    path = folder / "exports" / name if not out else out / name if out.is_dir() else out
    if path.resolve().parent == folder.resolve() and path.name in _KEPT:
        raise BadInput(f"{path} is one of the run's own files. Choose another --out.")
    sources = cited_sources(report)
    texts = {
        source.id: (
            read_bytes(folder / text_file(source.id)).decode(errors="replace").replace("\r\n", "\n")
        )
        for source in sources
    }
    if changed := [
        text_file(source.id) for source in sources if sha256(texts[source.id]) != source.text_sha256
    ]:
        raise BadInput(
            f"{changed[0]} has changed since the run. Restore it: `resume` does so once it is"
            " deleted."
        )
    run = Finished(
        report, compose(report, texts), {source.id: source.work for source in sources}, path.stem
    )
    files = {path: render(run)} | (
        {path.with_suffix(".bib"): render_bibtex(run.works)} if kind == "latex" else {}
    )
    for each, content in files.items():
        write_atomically(each, content)
    return list(files)
