"""Reads a gap report, a version history, a paper list and pillar definitions."""

import re
from collections import Counter
from pathlib import Path
from typing import Annotated, Any, TypeVar
from unicodedata import normalize

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, TypeAdapter, ValidationError

from agents.trigger import FILE
from agents.trigger.inputs import DEFAULT_PAGES, Inputs, Paper, Requirement
from tools.errors import BadInput, explain
from tools.files import read_bytes, read_text
from tools.formats import parse_json
from tools.runs.stored import open_stored
from tools.tables import read_table

T = TypeVar("T")
FOUNDATIONAL_PILLARS = ("1", "3", "5")


def _percent(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("it should be a number")
    return value.strip(" %").replace(",", ".") if isinstance(value, str) else value


class _Contribution(BaseModel):
    filename: Annotated[str, AfterValidator(str.strip)]
    claims: list[Any] | None = None


class _Entry(BaseModel):
    completeness_percent: Annotated[float, BeforeValidator(_percent), Field(ge=0, le=100)]
    confidence_level: str | None = None
    contributing_papers: list[_Contribution] | None = None


class _Pillar(BaseModel):
    analysis: dict[str, dict[str, _Entry]]


class _Claim(BaseModel):
    sub_requirement: str | None = None
    status: str


class _Review(BaseModel):
    claims: list[_Claim] = Field([], alias="Requirement(s)")


class _Version(BaseModel):
    review: _Review


class _Declared(BaseModel):
    id: str
    depends_on: list[str] | None = None


class _DeclaredPillar(BaseModel):
    name: str
    foundational: bool | None = None
    requirements: list[_Declared]


class _DefinedPillar(BaseModel):
    requirements: dict[str, list[str]]


class _Stored(BaseModel):
    inputs: Inputs


def from_folder(folder: Path) -> Inputs:
    """The state in which a run's last analysis left its questions and papers."""
    return open_stored(folder, FILE, _Stored).inputs


def from_files(
    gap_report: Path, history: Path | None, papers: Path | None, pillars: Path | None
) -> Inputs:
    report = _checked(gap_report, _pillars_only(_json(gap_report)), dict[str, _Pillar])
    versions = _checked(history, _json(history), dict[str, list[_Version]]) if history else {}
    # Each version repeats all claims, so only the last one counts.
    claims = {name.strip(): each[-1].review.claims for name, each in versions.items() if each}
    per_gap = Counter(
        (name, _id(claim.sub_requirement or ""))
        for name, each in claims.items()
        for claim in each
        if _approved(claim)
    )
    dependants, foundations = _definitions(pillars) if pillars else (None, {})
    requirements = []
    contributed: Counter[str] = Counter()
    for pillar, content in report.items():
        for parent, name, entry in (
            (p, n, e) for p, entries in content.analysis.items() for n, e in entries.items()
        ):
            listed = [
                (
                    each.filename,
                    (
                        len(each.claims)
                        if each.claims is not None
                        else per_gap[each.filename, _id(name)] or 1
                    ),
                )
                for each in entry.contributing_papers or ()
            ]
            for filename, count in listed:
                contributed[filename] += count
            requirements.append(
                Requirement(
                    id=name,
                    node=_id(name) if _id(name) in (dependants or {}) else _id(parent),
                    foundational=foundations.get(
                        _number(pillar), _number(pillar) in FOUNDATIONAL_PILLARS
                    ),
                    completeness=entry.completeness_percent,
                    confidence=normalize("NFKC", entry.confidence_level or "low")
                    .strip(" .")
                    .lower(),
                    papers=tuple(filename for filename, _ in listed),
                    claims=sum(count for _, count in listed),
                )
            )
    pages = _pages(papers) if papers else dict.fromkeys(contributed, float(DEFAULT_PAGES))
    counts = (
        {name: (len(each), sum(map(_approved, each))) for name, each in claims.items()}
        if history
        else {n: (c, c) for n, c in contributed.items()}
    )
    warnings = [
        f"No {what} was given, so it was derived from the gap report."
        for what, path in (("version history", history), ("paper list", papers))
        if not path
    ]
    for what, path, names in (("version history", history, claims), ("paper list", papers, pages)):
        if path and (absent := len(contributed.keys() - names.keys())):
            warnings.append(
                f"The files describe different papers: {absent} of the gap report's"
                f" {len(contributed)} are not in the {what}."
            )
    return Inputs(
        requirements=tuple(requirements),
        papers={
            name: Paper(
                pages=n, claims=counts.get(name, (0, 0))[0], approved=counts.get(name, (0, 0))[1]
            )
            for name, n in pages.items()
        },
        dependants=dependants,
        warnings=tuple(warnings),
    )


def _approved(claim: _Claim) -> bool:
    return claim.status.strip().lower() == "approved"


def _id(key: str) -> str:
    return key.partition(":")[0].strip()


def _number(pillar: str) -> str:
    """Pillars are matched by number, since their keys carry titles."""
    found = re.match(r"(?i)\s*pillar[\s_]*0*(\d+)", pillar)
    return found[1] if found else pillar


def _json(path: Path) -> Any:
    text = read_text(path)
    try:
        return parse_json(text)
    except BadInput as error:
        raise BadInput(
            f"{path} cannot be read: {error}. Correct it, or export it again."
        ) from error


def _pillars_only(data: Any) -> Any:
    """Without keys such as Framework_Overview.

    If no key is a pillar, all are kept, to be faulted.
    """
    if not isinstance(data, dict):
        return data
    return {
        k: v
        for k, v in data.items()
        if _number(k) != k or (isinstance(v, dict) and "analysis" in v)
    } or data


def _checked(path: Path, data: Any, shape: type[T]) -> T:
    try:
        return TypeAdapter(shape).validate_python(data)
    except ValidationError as error:
        raise BadInput(f"{path} is malformed: {explain(error)}. Correct that key.") from error


def _definitions(path: Path) -> tuple[dict[str, list[str]] | None, dict[str, bool]]:
    """Each node's direct dependants, and the pillars that say whether they are foundational."""
    data = _json(path)
    if isinstance(data, dict) and not isinstance(data.get("pillars"), list):
        _checked(
            path, _pillars_only(data), dict[str, _DefinedPillar]
        )  # This form declares neither.
        return None, {}
    pillars = _checked(
        path, data["pillars"] if isinstance(data, dict) else data, list[_DeclaredPillar]
    )
    declared = [each for pillar in pillars for each in pillar.requirements]
    dependants: dict[str, list[str]] = {_id(each.id): [] for each in declared}
    for each in declared:
        for other in dict.fromkeys(map(_id, each.depends_on or ())):
            dependants.setdefault(other, []).append(_id(each.id))
    foundations = {_number(p.name): p.foundational for p in pillars if p.foundational is not None}
    return dependants if any(dependants.values()) else None, foundations


def _pages(path: Path) -> dict[str, float]:
    data = read_bytes(path)
    try:
        rows = read_table(data, ["filename"], ["pagecount", "title"])
    except BadInput as error:
        raise BadInput(f"{path} cannot be read: {error}.") from error
    if rows is None:
        raise BadInput(f"{path} has no FILENAME column. Add one.")
    pages = {}
    for number, cells in rows:
        name, count = cells.get("filename", ""), cells.get("pagecount", "")
        if not re.search(r"\w", name) or name.lower().rstrip(":") in ("total", "sum"):
            continue
        if re.fullmatch(r"\d+(?:[.,]0{1,2}|(?:\.\d+)?[Ee]\+?0*[0-4])?", count):
            pages[name] = float(count.replace(",", "."))
        elif count.lower() in ("", "n/a", "na", "nan", "-", "unknown"):
            pages[name] = float(DEFAULT_PAGES)
        else:
            raise BadInput(
                f"{path}, row {number}: PAGE_COUNT is “{count}”. Write a whole number, or leave it"
                " empty."
            )
    return pages
