"""Tries each key, model and service, and says what to do about those that fail."""

import asyncio
import os
from collections.abc import Awaitable
from functools import partial
from typing import Literal, NamedTuple

from graphs.research.host import Host
from graphs.research.team import Team
from tools import extras
from tools.concurrency import at_once
from tools.errors import CiteboundError
from tools.indexes import INDEXES
from tools.indexes.query import Query
from tools.journal import Journal
from tools.net.failure import ServiceFailure
from tools.records.request import Request
from tools.settings import ROLES
from tools.storage import MemoryStore


class Diagnosis(NamedTuple):
    name: str
    state: Literal["ok", "off", "down", "failed"]
    """A run goes on without what is off or down. It cannot with what failed."""
    detail: str = ""


async def diagnose(host: Host, offline: bool) -> list[Diagnosis]:
    host.settings = host.settings.model_copy(
        update={"attempts": 1, "timeout": min(30, host.settings.timeout)}
    )
    assemble = partial(Team.assemble, host, store=MemoryStore(), journal=Journal())
    team = await assemble(Request(question="doctor", model="none"))

    async def tried(
        name: str, work: Awaitable[object], detail: str = "", remedy: str = ""
    ) -> Diagnosis:
        try:
            await work
        except CiteboundError as error:
            return Diagnosis(name, "failed", str(error))
        except ServiceFailure as error:
            return Diagnosis(name, "down", f"{error}. {remedy}")
        return Diagnosis(name, "ok", detail)

    async def model() -> None:
        gateway = (await assemble(Request(question="doctor"))).gateway
        if gateway and not offline:
            await gateway.check(ROLES)

    found, checks = [], []
    if host.model == "none":
        found.append(
            Diagnosis(
                "Chat model",
                "off",
                "Reports are digests of quotations. Set GOOGLE_API_KEY, or give --model.",
            )
        )
    else:
        checks.append(tried("Chat model", model(), host.model + " (not tried)" * offline))
    if not team.web:
        found.append(
            Diagnosis(
                "Tavily",
                "off",
                "No web search. Set TAVILY_API_KEY for grey literature and trend reports.",
            )
        )
    elif not offline:
        checks.append(
            tried(
                "Tavily",
                team.web.search("climate", "doctor", most=1),
                remedy="Check your plan's quota.",
            )
        )
    for name, index in () if offline else INDEXES.items():
        remedy = {
            "OpenAlex": "OPENALEX_API_KEY is free.",
            "Semantic Scholar": "SEMANTIC_SCHOLAR_API_KEY is free.",
        }.get(name, "")
        checks.append(
            tried(
                name,
                index(team.http).search(Query(concepts=(("climate",),)), 1),
                remedy=f"Check the connection. {remedy}",
            )
        )
    found += await at_once(checks)
    return found + await asyncio.to_thread(_local, host, offline)


def _local(host: Host, offline: bool) -> list[Diagnosis]:
    cache = host.settings.cache_dir
    writable = os.access(
        next(each for each in (cache, *cache.absolute().parents) if each.exists()), os.W_OK
    )
    found = [
        Diagnosis("Cache", "ok", str(cache))
        if writable
        else Diagnosis("Cache", "down", f"{cache} is not writable. Set CITEBOUND_CACHE_DIR.")
    ]
    if not offline and host.embedder.embed(["climate"]) is not None:
        found.append(Diagnosis("Embedding model", "ok", host.settings.embedding_model))
    elif host.embedder.problem:
        found.append(
            Diagnosis(
                "Embedding model",
                "off",
                f"Ranking uses words alone: {host.embedder.problem}. It comes from huggingface.co.",
            )
        )
    return found + [
        Diagnosis(f"Extra {name}", "ok")
        if extras.is_installed(name)
        else Diagnosis(f"Extra {name}", "off", extras.how_to_get(name))
        for name in extras.EXTRAS
    ]
