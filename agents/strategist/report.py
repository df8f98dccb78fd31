"""The Literature Search Report, and the files that go with it."""

from collections.abc import Iterator, Sequence

from agents.strategist import decisions
from agents.strategist.admission import quality
from agents.strategist.brief import Brief
from agents.strategist.coverage import method_of, research_gaps, skews, sources_on
from agents.strategist.gates import quality_gates
from agents.strategist.prescreened import prescreened_block
from tools.indexes.query import Query
from tools.records.literature import Literature, Screened
from tools.records.plan import Plan
from tools.render.citations import describe
from tools.render.escaping import markdown, markdown_link, markdown_table
from tools.render.pictures import prisma

_CASES = {
    "A": "Your library left topics uncovered, so the search was scoped to them.",
    "B": "Your library covers every theme; external search omitted on user request.",
    "B'": "External search omitted on user request. Your library leaves a known coverage gap.",
    "C": "Your library covers every theme, so a standard search looked for newer and missing work.",
}
_TYPES = {"article": "Journal article", "conference": "Conference paper", "web": "Web page"}


def files(literature: Literature, plan: Plan, brief: Brief, timestamp: str) -> dict[str, str]:
    block, appendices = prescreened_block(literature, timestamp) if literature.case else ([], {})
    included, flow = literature.included, literature.flow()
    parts = [
        "## Literature Search Report",
        f"Question: {markdown(plan.question)}",
        "### Search Strategy",
        _fenced(block),
        *_strategy(literature, plan, brief),
        "### Coverage Distribution Advisory",
        *_advisories(included, brief),
        "### Screening Results",
        _bullets(
            [
                f"Initial hits: {sum(flow.identified.values())}",
                f"Duplicates removed: {flow.duplicates}",
                f"Not screened: {flow.unscreened}",
                f"After title/abstract screening: {flow.sought}",
                f"After full-text assessment: {flow.included}",
                f"Final included sources: {flow.included}",
            ]
        ),
        "![PRISMA 2020 flow diagram](prisma.svg)",
        (
            f"`{decisions.FILE}` gives the reason for every record. Edit its decisions, then use"
            " `run --from` on this folder."
        ),
        markdown_table(
            ("Quality gate", "Result", "Detail"),
            [
                (
                    g.name,
                    "passed" if g.passed else "not met",
                    g.detail + ("" if g.passed else f". {g.advice}"),
                )
                for g in quality_gates(literature, plan, brief)
            ],
        ),
        *_wanted(included),
        "### Annotated Bibliography",
        *(
            _annotation(each, plan, brief)
            for each in sorted(included, key=lambda each: each.work.label)
        ),
        "### Literature Matrix",
        markdown_table(
            ("Source", *(theme.name for theme in plan.themes), "Method", "Quality", "Stance"),
            [_matrix_row(e, plan, brief) for e in included],
        ),
        "### Identified Gaps",
        _bullets(research_gaps(literature, plan, brief))
        or "The records state too little to name a gap.",
        "### Recommended Sources by Paper Section",
        markdown_table(
            ("Section", "Key Sources"),
            [
                (
                    section,
                    "; ".join(
                        e.work.label for e in _best(included, brief) if section in _uses(e, brief)
                    )
                    or "none",
                )
                for section in ("Introduction", "Literature Review", "Methodology", "Discussion")
            ],
        ),
    ]
    return {
        "literature.md": "\n\n".join(filter(None, parts)) + "\n",
        decisions.FILE: decisions.as_csv(literature, brief),
        "prisma.svg": prisma(flow, "en"),
        **appendices,
    }


def limits_of(literature: Literature, brief: Brief, checks_retractions: bool) -> list[str]:
    """What a reader of the final report must know about the search."""
    included = literature.included
    read = [each for each in included if each.phase == "full text"]
    unchecked = sum(each.work.retracted is None for each in read)
    lacking = [each.work.label for each in read if each.missing_text]
    failures = dict.fromkeys(search.note for search in literature.searches if search.hits is None)
    unscreened = literature.flow().unscreened
    if brief.request.corpus_only or not checks_retractions:
        retractions = (
            "No retraction check was made"
            + ": only your library was used." * brief.request.corpus_only
        )
    else:
        retractions = (
            f"{unchecked} of {len(read)} sources could not be checked for retraction."
            * bool(unchecked)
        )
    notes = [
        *literature.notes,
        retractions,
        *(f"A search failed: {failure}" for failure in failures),
        f"{len(literature.skipped)} files or parts of files could not be read; literature.md lists"
        " them." * bool(literature.skipped),
        f"{unscreened} records were not screened; screening.csv lists them." * bool(unscreened),
        f"{len(included) - len(read)} more sources met the criteria, and were not read (the"
        " max_sources setting)." * (len(included) > len(read)),
        f"These full texts could not be had: {'; '.join(lacking)}. Supply them with run --from."
        * bool(lacking),
        *(
            f"You included {e.work.label}, which is retracted."
            for e in included
            if e.work.retracted
        ),
    ]
    return [note if note.endswith(".") else f"{note}." for note in notes if note]


def _bullets(items: Sequence[str]) -> str:
    return "\n".join(f"- {markdown(item)}" for item in items)


def _fenced(lines: Sequence[str]) -> str:
    return (
        "\n".join(["```text", *(line.replace("```", "'''") for line in lines), "```"])
        if lines
        else ""
    )


def _strategy(literature: Literature, plan: Plan, brief: Brief) -> Iterator[str]:
    request = brief.request
    searched = dict.fromkeys(
        search.index for search in literature.searches if search.hits is not None
    )
    uncovered = [theme.name for theme in plan.themes if theme.id in literature.uncovered]
    read = [each for each in literature.included if each.phase == "full text"]
    checked = sum(each.work.retracted is not None for each in read)
    held = "; ".join(name for name, holds in literature.saturation.items() if holds) or "none"
    yield _bullets(
        list(
            filter(
                None,
                [
                    f"Databases: {', '.join(searched) or 'none was searched'}",
                    literature.case and f"Case {literature.case}: {_CASES[literature.case]}",
                    (uncovered and f"Uncovered topics: {'; '.join(uncovered)}") or "",
                    (
                        f"Discipline: {request.discipline or 'not given'}. Paper type:"
                        f" {brief.paper_type}. Evidence profile: {brief.profile}"
                    ),
                    f"Date range: {literature.since or 'any year'} to {request.until or brief.year}"
                    + ", and seminal works of any year" * (not request.since),
                    f"Languages: {request.source_languages or 'any, English first'}",
                    "Filters: addresses the question; no fatal flaw; not retracted or predatory; "
                    + (
                        "any type of source"
                        if brief.is_trend
                        else "peer reviewed, grey literature on the question, or of unknown status"
                    ),
                    *(f"Your criterion: {each}" for each in request.criteria),
                    (
                        "Retractions: no check was made"
                        if request.corpus_only
                        else f"Retractions: {checked} of {len(read)} sources checked"
                    ),
                    f"Rounds: {literature.rounds}. Saturation conditions met: {held}"
                    if literature.rounds
                    else "",
                    *(f"Remedy for {each}" for each in literature.remedies),
                    *brief.advisories,
                    *literature.notes,
                    *(
                        f"Trust chain of {e.key}: {'; '.join(e.problems)}. It is treated as not"
                        " verified."
                        for e in literature.provenance
                        if e.problems
                    ),
                    *(f"Not read: {each.where}: {each.reason}" for each in literature.skipped),
                ],
            )
        )
    )
    if literature.searches:
        rows = [
            (
                s.round,
                s.layer,
                s.index,
                s.query,
                "failed" if s.hits is None else s.hits,
                s.retrieved,
                s.note,
            )
            for s in literature.searches
        ]
        yield markdown_table(
            ("Round", "Layer", "Index", "Search string", "Hits", "Retrieved", "Note"), rows
        )
    chinese = ", Airiti, CNKI" * (request.source_languages in ("zh", "bilingual"))
    yield (
        "Not searched, since they have no open interface:"
        f" {brief.discipline.subscriptions}{chinese}. Run this there, and give the export to"
        " `--corpus`:"
    )
    yield _fenced([Query(concepts=plan.concepts, excluded=tuple(request.exclude_terms)).boolean()])


def _advisories(included: Sequence[Screened], brief: Brief) -> list[str]:
    blocks = [
        _fenced(
            [
                "DISTRIBUTIONAL_SKEW_ADVISORY:",
                f"- Dimension: {skew.dimension}",
                (
                    f"- Concentration: {skew.value} = {skew.count}/{skew.known}"
                    f" ({skew.count / skew.known:.0%})"
                ),
                (
                    "- Advisory: this describes the coverage, and is no defect. Ask whether the"
                    " question needs a wider spread."
                ),
                f"- Search response: {skew.response}",
            ]
        )
        for skew in skews(included, brief)
    ]
    return blocks or ["No distributional skew advisory triggered."]


def _wanted(included: Sequence[Screened]) -> Iterator[str]:
    if lacking := [each for each in included if each.missing_text]:
        yield (
            "Full texts that could not be had. Put any that you have into `added/` in this folder,"
            " and use `run --from`:"
        )
        yield "\n".join(
            f"- {markdown(f'{e.work.label}. {e.work.title} ({e.missing_text})')}"
            f" {markdown_link(e.work.link) if e.work.link else ''}".strip()
            for e in lacking
        )


def _best(included: Sequence[Screened], brief: Brief) -> list[Screened]:
    return sorted(included, key=lambda each: -quality(each, brief).total)[:40]


def _uses(record: Screened, brief: Brief) -> list[str]:
    """Strong sources go to the core sections, and marginal ones only to the review itself."""
    grade, method = quality(record, brief).grade, method_of(record)
    core = bool(record.assessment and record.assessment.relevance == "core")
    uses = {
        "Introduction": (
            grade != "Low"
            and (method in ("review", "theoretical") or "seminal work" in record.tags)
        ),
        "Literature Review": True,
        "Methodology": grade != "Low" and core and method not in ("", "review", "theoretical"),
        "Discussion": grade == "High" or "opposing viewpoint" in record.tags,
    }
    return [section for section, fits in uses.items() if fits]


def _annotation(record: Screened, plan: Plan, brief: Brief) -> str:
    work, score = record.work, quality(record, brief)
    items = ", ".join(f"{name} {points or 'unknown'}" for name, points in score.items.items())
    themes = [theme.name for theme in plan.themes if sources_on([record], theme.id)]
    unread = (
        "The text was not read."
        if not record.basis or record.phase != "full text"
        else "No sentence in it states a finding plainly."
    )
    fields = {
        "Type": _TYPES.get(work.kind, work.kind.capitalize()),
        "Method": method_of(record).capitalize() or "Not stated",
        "Key Findings": " ".join(f"“{each}”" for each in record.key_findings) or unread,
        "Relevance": (
            f"{record.reason[:1].upper()}{record.reason[1:].rstrip('.')}."
            + f" Themes: {'; '.join(themes)}" * bool(themes)
        ),
        "Quality": "; ".join(
            [
                f"{score.grade}, {score.total} of 15 ({items})",
                f"read as {record.basis or 'a title only'}",
                *record.tags,
            ]
        ),
        "Potential Use": ", ".join(_uses(record, brief)),
    }
    lines = [f"- **{name}**: {markdown(value)}" for name, value in fields.items()]
    return "\n".join(
        [
            f"#### {markdown(describe(work))}",
            *[markdown_link(work.link or ""), ""] * bool(work.link),
            *lines,
        ]
    )


def _matrix_row(record: Screened, plan: Plan, brief: Brief) -> tuple[str, ...]:
    themes = record.assessment.themes if record.assessment else ()
    marks = (
        "main" if themes[:1] == (theme.id,) else "x" if theme.id in themes else ""
        for theme in plan.themes
    )
    stance = "opposing" if record.assessment and record.assessment.opposing else "not assessed"
    return (
        record.work.label,
        *marks,
        method_of(record) or "unknown",
        quality(record, brief).grade,
        stance,
    )
