"""The Material Passport: a YAML list of works, with how each was obtained and checked."""

import re
from typing import Any

from tools.errors import BadInput
from tools.formats import parse_json, parse_yaml
from tools.library.fields import Export, as_list, make_work, person
from tools.records.corpus import Provenance
from tools.records.work import Work

_METHODS = ("codex_audit", "manual_grep", "vision_check")


class PassportFailure(BadInput):
    """The passport cannot be parsed, or fails its shape check. None of it is used."""


def read_passport(text: str) -> Export | None:
    if not re.search(r"(?:^|[{,])\s*[\"']?literature_corpus[\"']?\s*:", text, re.M):
        return None
    try:
        data = parse_json(text) if re.match(r'\s*\{\s*"', text) else parse_yaml(text)
    except BadInput as error:
        raise PassportFailure(str(error)) from error
    if not isinstance(data, dict) or "literature_corpus" not in data:
        raise PassportFailure("literature_corpus is not at the top level")
    entries = data["literature_corpus"] or []
    if not isinstance(entries, list):
        raise PassportFailure("literature_corpus is not a list")
    for number, entry in enumerate(entries, 1):
        if fault := _fault(entry):
            raise PassportFailure(f"entry {number} of literature_corpus {fault}")
    return Export(list(map(_work, entries)), provenance=list(map(_provenance, entries)))


def _fault(entry: object) -> str:
    if not isinstance(entry, dict):
        return "is not a mapping"
    for name in ("citation_key", "title", "source_pointer"):
        if not isinstance(entry.get(name), str | int) or not str(entry[name]).strip():
            return f"has no {name}"
    if not entry.get("authors") or not isinstance(entry["authors"], list | str | dict):
        return "has no authors"
    return (
        ""
        if re.fullmatch(r"\s*\d{1,4}(\.0+)?\s*", str(entry.get("year")))
        else "has no numeric year"
    )


def _work(entry: dict[str, Any]) -> Work:
    """The `source_pointer` is never opened, so it is not kept."""
    work = make_work(
        key=entry["citation_key"],
        title=entry["title"],
        authors=map(person, as_list(entry["authors"])),
        doi=entry.get("doi"),
        venue=entry.get("venue"),
        type=str(entry.get("venue_type") or ""),
        abstract=entry.get("abstract"),
        keywords=as_list(entry.get("tags")),
        notes=entry.get("user_notes"),
    )
    return work.but(year=int(float(entry["year"])))


def _provenance(entry: dict[str, Any]) -> Provenance:
    acquired, claimed = (
        str(entry.get(name)).lower()
        for name in ("source_acquired", "source_verified_against_original")
    )
    problems = []
    if claimed == "true" and acquired != "true":
        problems.append("it is marked as verified, but not as acquired")
    if claimed == "true" and entry.get("source_verification_method") not in _METHODS:
        problems.append("it is marked as verified, with no real verification method")
    if acquired == "false" and entry.get("description_last_audit") != "none":
        problems.append('it was not acquired, so description_last_audit must be "none"')
    return Provenance(
        key=str(entry["citation_key"]),
        obtained_via=str(entry.get("obtained_via") or "") or None,
        obtained_at=str(entry.get("obtained_at") or "").replace(" ", "T") or None,
        verified=claimed == "true" and not problems,
        problems=tuple(problems),
    )
