"""The reviewer on a trend project's folder."""

import asyncio
from pathlib import Path

from agents.reviewer import MOST_REVIEWS, verdicts
from agents.reviewer.project import read_project
from graphs.research.host import Host
from graphs.research.orders import make_request
from graphs.research.team import Team
from tools.errors import BadInput
from tools.files import write_atomically
from tools.journal import Journal
from tools.records.review import Review
from tools.runs.files import as_json
from tools.storage import MemoryStore


async def review_project(
    host: Host,
    folder: Path,
    report: Path | None,
    iteration: int,
    language: str | None,
    model: str | None,
) -> Review:
    if not 1 <= iteration <= MOST_REVIEWS:
        raise BadInput(f"There is no iteration {iteration}. Use --iteration 1 or 2.")
    request = make_request({"question": "no question", "model": model, "language": language})
    dossier = await asyncio.to_thread(read_project, folder, report, language)
    team = await Team.assemble(host, request, MemoryStore(), Journal())
    review = await team.reviewer.review(
        dossier, iteration, await asyncio.to_thread(verdicts.earlier_keys, folder, iteration)
    )
    review = review.but(notes=(*review.notes, *team.journal.notices))
    await asyncio.to_thread(
        write_atomically,
        folder / verdicts.file_name(iteration),
        as_json(verdicts.verdict_file(review)),
    )
    return review
