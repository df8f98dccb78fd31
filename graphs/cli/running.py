"""Drives a run from the terminal: its flags, its questions to the user, and its closing summary."""

import asyncio
import shlex
import sys
import textwrap
from pathlib import Path
from typing import Any

from graphs.cli.output import finish, tell
from graphs.cli.progress import Display, spending
from graphs.research.orders import make_order, place
from tools.errors import BadInput, Stopped
from tools.files import read_text
from tools.models.choice import default_model
from tools.records.literature import Literature
from tools.records.request import Request
from tools.records.summary import Summary
from tools.runs.files import RUN_FILE
from tools.runs.folder import Order, release_if_unused
from tools.runs.stored import open_stored
from tools.settings import load_settings

_SETTINGS = ("max_cost", "max_tokens", "max_searches", "free_tier", "allow_private_addresses")


def start(flags: dict[str, Any], known: dict[str, Any], search_only: bool) -> None:
    given = {
        name: value for name, value in flags.items() if value is not None and value is not False
    }
    overrides = {name: given[name] for name in _SETTINGS if name in given}
    order = make_order(_options(given), overrides, given.get("earlier"), search_only)
    folder, order = place(order, default_model(load_settings(**overrides)), given.get("out"))
    try:
        _drive(folder, order, flags["as_json"], known)
    except BadInput:
        release_if_unused(folder)
        known.clear()
        raise


def go_on(folder: Path, flags: dict[str, Any], known: dict[str, Any]) -> None:
    order = Order.of(folder)
    given = {
        name: flags[name]
        for name in _SETTINGS
        if flags.get(name) is not None and flags[name] is not False
    }
    _drive(folder.resolve(), order.but(overrides=order.overrides | given), flags["as_json"], known)


def _options(given: dict[str, Any]) -> dict[str, Any]:
    options = {
        name: value
        for name, value in given.items()
        if name in Request.model_fields and name not in _SETTINGS
    }
    if "paper_type" in given or "brief" in given:
        from agents.strategist.brief import paper_type, read_configuration_record

        options |= {"paper_type": paper_type(given["paper_type"])} if "paper_type" in given else {}
        options = (
            read_configuration_record(read_text(given["brief"])) if "brief" in given else {}
        ) | options
    if "portfolio" in given:
        from agents.reviewer.project import read_portfolio

        options["products"] = read_portfolio(given["portfolio"])
    return options


def _drive(folder: Path, order: Order, as_json: bool, known: dict[str, Any]) -> None:
    known.update(
        folder=str(folder), hint=f"To continue: citebound resume {shlex.quote(str(folder))}"
    )
    answer = None
    while (summary := asyncio.run(_advance(folder, order, answer, known))).state == "waiting":
        tell(summary.message)
        if not (answer := sys.stdin.readline()):
            raise Stopped("The run is waiting for an answer.")
    del known["hint"]
    text = (
        _search_summary(known["screened"], folder)
        if order.search_only
        else _closing_summary(summary, folder)
    )
    finish(as_json, known if order.search_only else summary.model_dump(mode="json"), text)


async def _advance(
    folder: Path, order: Order, answer: str | None, known: dict[str, Any]
) -> Summary:
    from graphs.research.host import Host
    from graphs.research.session import Session

    host = Host(load_settings(**order.overrides))
    async with Session.open(folder, order, host) as session:
        try:
            with Display() as display:
                return await session.advance(display.show, answer)
        finally:
            known.update(open_stored(folder, RUN_FILE, Summary).model_dump(mode="json"))
            if order.search_only:
                known["screened"] = _screened(await session.literature() or Literature())


def _screened(literature: Literature) -> list[dict[str, object]]:
    return [
        {
            "key": e.work.key,
            "title": e.work.title,
            "relevance": e.relevance,
            "decision": e.decision,
            "reason": e.reason,
            "tags": e.tags,
        }
        for e in literature.records
    ]


def _search_summary(screened: list[dict[str, Any]], folder: Path) -> str:
    included = sum(each["decision"] == "include" for each in screened)
    return (
        f"{included} of {len(screened)} records are included.\n\n"
        f"Report:    {folder / 'literature.md'}\nDecisions: {folder / 'screening.csv'}\n\n"
        f"Edit the decisions if you wish, then: citebound run --from {shlex.quote(str(folder))}"
    )


def _closing_summary(summary: Summary, folder: Path) -> str:
    points = [
        textwrap.fill(point, 96, initial_indent="  - ", subsequent_indent="    ")
        for point in summary.main_points
    ]
    status = (
        f"{summary.status}, {summary.score:.0f} of 100"
        + ". LOW CONFIDENCE: check the marked sentences" * bool(summary.low_confidence)
    )
    review = (
        f"{summary.review.verdict}, with {len(summary.review.open_issues)} open issues"
        if summary.review
        else ""
    )
    is_digest = summary.engine == "keyless"
    lines = [
        "",
        "Leading quotations" if is_digest else "Main points",
        *points,
        "",
        f"Status:  {status}",
        f"Review:  {review}",
        (
            f"Sources: {summary.sources_cited} cited; {summary.share_read:.0%} of the available"
            " text was read"
        ),
        f"Cost:    {spending(summary.usage)}",
        f"Report:  {folder / 'report.html'}",
        f"         {folder / 'report.md'}",
        *(
            textwrap.fill(
                notice, 96, max_lines=2, initial_indent="Note:    ", subsequent_indent=" " * 9
            )
            for notice in summary.notices[:5]
        ),
        *[
            "",
            (
                "This is a digest of quotations. For a written synthesis, set GOOGLE_API_KEY or"
                " give --model."
            ),
        ]
        * is_digest,
    ]
    return "\n".join(lines)
