"""The PRE-SCREENED block: what became of the user's own records, and where they came from."""

from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime

from tools.records.corpus import Provenance
from tools.records.literature import Literature

LONGEST_LIST = 50
KEPT_FIRST, KEPT_LAST = 20, 5
WIDE_SPREAD_DAYS = 90


def prescreened_block(literature: Literature, timestamp: str) -> tuple[list[str], dict[str, str]]:
    """The block's lines, and an appendix file for each list that was cut short."""
    records = [each for each in literature.records if each.from_corpus]
    total = max(len(records), len(literature.provenance))
    lines = [
        "PRE-SCREENED FROM USER CORPUS:",
        *_adapter(literature.provenance, total),
        *_snapshot(literature.provenance, total),
        f"- Total entries scanned: {len(records)}",
        "- Pre-screening result:",
    ]
    files = {}
    for decision, name, label in (
        ("include", "included", "Included"),
        ("exclude", "excluded", "Excluded by inclusion / exclusion criteria"),
        ("skip", "skipped", "Skipped (criteria cannot be applied)"),
    ):
        chosen = sorted(
            (each for each in records if each.decision == decision),
            key=lambda each: each.work.key.lower(),
        )
        items = [
            f"{each.work.key}: {each.reason}" if decision == "skip" else each.work.key
            for each in chosen
        ]
        if not items and decision != "include":
            continue
        lines += [
            f"  - {label}: {len(items)} entries",
            "    citation_keys with reasons:" if decision == "skip" else "    citation_keys:",
        ]
        if len(items) > LONGEST_LIST:
            appendix = f"pre_screened_citation_keys_{name}_{timestamp}.txt"
            files[appendix] = "\n".join(items) + "\n"
            items = [
                *items[:KEPT_FIRST],
                f"... {len(items) - KEPT_FIRST - KEPT_LAST} more in {appendix}",
                *items[-KEPT_LAST:],
            ]
        lines += [f"      - {item}" for item in items]
    if not any(each.decision == "include" for each in records):
        lines += [
            "- Zero-hit note (corpus non-empty, 0 included after screening): the library may be",
            (
                "  (a) out of date for this question, (b) collected for a question that has since"
                " shifted,"
            ),
            "  or (c) an export of unrelated entries.",
        ]
    lines.append(
        "- Note: being in the library does not admit a record; it meets the same criteria as found"
        " ones."
    )
    return lines, files


def _adapter(provenance: Sequence[Provenance], total: int) -> list[str]:
    counts = Counter(each.obtained_via for each in provenance if each.obtained_via)
    if not counts:
        return [
            "- Adapter: <unspecified>",
            "  Adapter origin not declared; set obtained_via on each entry.",
        ]
    if len(counts) == 1:
        return [f"- Adapter: {next(iter(counts))} ({counts.total()} of {total} entries declared)"]
    named = ", ".join(f"{name}: {count}" for name, count in counts.most_common())
    return [f"- Adapter: mixed ({named}, undeclared: {total - counts.total()})"]


def _snapshot(provenance: Sequence[Provenance], total: int) -> list[str]:
    dated = sorted(
        (moment, each.obtained_at) for each in provenance if (moment := _moment(each.obtained_at))
    )
    if not dated:
        return [
            "- Snapshot date: <unspecified>",
            (
                "  Snapshot date not declared, so this is harder to reproduce; set obtained_at on"
                " each entry."
            ),
        ]
    line = f"- Snapshot date: {(dated[-1][1] or '').replace('+00:00', 'Z')}"
    if len(dated) < total:
        line += f" ({len(dated)} of {total} entries declared)"
    if (days := (dated[-1][0] - dated[0][0]).days) > WIDE_SPREAD_DAYS:
        line += f" (spans {days} days; corpus may not be a single snapshot)"
    return [line]


def _moment(text: str | None) -> datetime | None:
    try:
        moment = datetime.fromisoformat(text or "")
    except ValueError:
        return None  # It counts as not declared.
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
