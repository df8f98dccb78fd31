"""`screening.csv`: every decision, for the researcher to read and to overrule."""

import csv
import io

from agents.strategist.admission import quality
from agents.strategist.brief import Brief
from tools.errors import BadInput
from tools.records.literature import Decision, Literature
from tools.render.escaping import spreadsheet
from tools.tables import read_table

FILE = "screening.csv"
_WORDS: dict[str, Decision] = {
    **dict.fromkeys(("include", "included", "yes", "y", "1", "true"), "include"),
    **dict.fromkeys(("exclude", "excluded", "no", "n", "0", "false"), "exclude"),
    **dict.fromkeys(("skip", "skipped"), "skip"),
}


def as_csv(literature: Literature, brief: Brief) -> str:
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    writer.writerow(
        (
            "key",
            "decision",
            "reason",
            "title",
            "authors",
            "year",
            "doi",
            "relevance",
            "quality",
            "phase",
            "text",
            "tags",
            "origin",
        )
    )
    for each in sorted(
        literature.records, key=lambda each: (each.decision != "include", -each.relevance)
    ):
        work = each.work
        score = quality(each, brief).total if each.decision == "include" else None
        row = (
            work.key,
            each.decision,
            each.reason,
            work.title,
            "; ".join(map(str, work.authors)),
            work.year,
            work.doi,
            each.relevance,
            score,
            each.phase,
            each.basis,
            "; ".join(each.tags),
            work.origin,
        )
        writer.writerow(map(spreadsheet, row))
    return "\ufeff" + output.getvalue()  # The mark tells Excel that this is UTF-8.


def read_edits(data: bytes, literature: Literature) -> dict[str, Decision]:
    """The decisions that differ from the recorded ones. A deleted row changes nothing."""
    try:
        rows = read_table(data, ["decision"], ["key", "title", "reason"])
    except BadInput as error:
        raise BadInput(f"{FILE} cannot be read: {error}.") from error
    if rows is None:
        raise BadInput(f"{FILE} has lost its header. It needs the columns key and decision.")
    by_key = {each.work.key: each for each in literature.records}
    by_title = {each.work.title: each for each in literature.records if each.work.title}
    edits: dict[str, Decision] = {}
    for number, cells in rows:
        # A spreadsheet rewrites keys that look like numbers, and then the title still tells.
        record = by_key.get(cells.get("key", "")) or by_title.get(cells.get("title", ""))
        word = cells.get("decision", "").lower()
        if not record and word:
            raise BadInput(
                f"{FILE}, row {number}: no record has the key “{cells.get('key', '')}”. Add new"
                " sources with --corpus."
            )
        if record and word not in _WORDS:
            raise BadInput(
                f"{FILE}, row {number}: “{word}” is not a decision. Write include or exclude."
            )
        if record and _WORDS[word] != record.decision:
            edits[record.work.key] = _WORDS[word]
    return edits
