"""The verifier on a report that Citebound did not write."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from agents.verifier import report as verification_report
from agents.verifier.others import Outside, advice
from agents.verifier.sources import Library, SourceFinder
from graphs.research.host import Host
from graphs.research.orders import make_request
from graphs.research.team import Team
from tools.errors import BadInput
from tools.files import read_bytes, write_atomically
from tools.indexes.lookup import Lookup
from tools.journal import Journal
from tools.records.base import FORMAT
from tools.records.draft import DraftKind
from tools.records.usage import Usage
from tools.records.verification import Verification
from tools.render.html import render_html
from tools.render.markdown import render_markdown
from tools.render.page import Page
from tools.reports.parsing import parse_report, report_text
from tools.runs.files import as_json
from tools.runs.folder import claim
from tools.storage import MemoryStore

_KINDS: dict[str | None, DraftKind | None] = {None: None, "review": "review", "trend": "trend"}


@dataclass(frozen=True)
class Check:
    name: str
    verification: Verification
    page: Page
    advice: str
    notices: tuple[str, ...]
    usage: Usage

    def as_dict(self) -> dict[str, Any]:
        head = {"format": FORMAT, "counts": self.verification.counts, "advice": self.advice}
        tail = {"notices": list(self.notices), "usage": self.usage.model_dump()}
        return head | self.verification.model_dump(mode="json") | tail

    def headlines(self) -> list[str]:
        found = self.verification
        issues = [f"- {issue.text}" for issue in found.issues if issue.severity != "minor"]
        more = [f"- and {len(issues) - 10} more"] * (len(issues) > 10)
        lines = [
            verification_report.verdict_counts(found),
            self.advice,
            *issues[:10],
            *more,
            *self.notices,
        ]
        return [*filter(None, lines), f"Status:  {found.status}. {found.reasoning}"]

    def write(self, out: Path | None) -> Path:
        folder = claim(out, f"check of {Path(self.name).stem}")
        files = {
            "verification.md": verification_report.render(
                self.verification, " ".join([self.advice, *self.notices])
            ),
            "verification.json": as_json(self.as_dict()),
            "annotated.md": render_markdown(self.page),
            "report.html": render_html(self.page),
        }
        for name, content in files.items():
            write_atomically(folder / name, content)
        return folder


async def verify_file(
    host: Host, path: Path, question: str | None, kind: str | None, options: Mapping[str, Any]
) -> Check:
    text = await asyncio.to_thread(lambda: report_text(read_bytes(host.require(path)), path.name))
    return await verify_text(host, text, path.name, question, kind, options)


async def verify_text(
    host: Host,
    text: str,
    name: str,
    question: str | None,
    kind: str | None,
    options: Mapping[str, Any],
) -> Check:
    if kind not in _KINDS:
        raise BadInput(f"“{kind}” is not a kind of report. Use review or trend.")
    request = make_request({**options, "question": question or "no question"})
    await asyncio.to_thread(host.admit, request.but(corpus_only=False))
    team = await Team.assemble(host, request, MemoryStore(), Journal())
    if team.gateway:
        await team.gateway.check(["verifier"])
    library = await asyncio.to_thread(_library, team)
    parsed = await asyncio.to_thread(parse_report, text, library.find)
    had = await SourceFinder(
        library, None if request.corpus_only else Lookup(team.http), team.web
    ).get(parsed.references)
    outside = Outside(parsed, had)
    manuscript = await asyncio.to_thread(outside.manuscript, question, _KINDS[kind])
    at_hand = {f"corpus:{work.key}": document for work, document in library.entries if document}
    at_hand = {
        key: each for key, each in at_hand.items() if all(each is not one.document for one in had)
    }
    verification, _ = await team.verifier.verify(
        manuscript, at_hand | {each.reference.id: each.document for each in had if each.document}
    )
    if request.corpus_only:
        team.journal.notice(
            "No link, DOI or retraction was checked, since only the corpus was used."
        )
    helpful = advice(verification, had)
    headline = (
        f"{verification_report.verdict_counts(verification)} “Supported” means that the source says"
        f" so, not that it is true. {helpful}"
    )
    return Check(
        name,
        verification,
        outside.page(verification, name, headline.strip()),
        helpful,
        tuple(team.journal.notices),
        team.meter.usage,
    )


def _library(team: Team) -> Library:
    corpus = team.corpus_reader.read(team.request.corpus)
    for each in corpus.skipped[:10]:
        team.journal.notice(f"Not read: {each.where}: {each.reason}.")
    entries = list(corpus.distinct())
    kept = {work.key for work, _ in entries}
    aliases = {
        key: next(each for each in group if each in kept)
        for group in corpus.duplicates
        for key in group
    }
    return Library(entries, aliases)
