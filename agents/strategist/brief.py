"""The brief: what kind of paper the search is for, and what evidence it admits."""

import re
from dataclasses import dataclass
from typing import Any

from tools.errors import BadInput
from tools.records.request import PaperType, Request

WINDOW_YEARS = 10
NEUTRAL = "unknown_user_defined"
RESERVED = ("clinical", "wet_lab", "materials_physics", "legal_case_based", "education")
PROFILES = {
    "cs_ml": ("CS/Engineering",),
    "humanities_interpretive": ("Humanities",),
    "general_social_science": ("Social Science",),
}
MINIMUM_SOURCES: dict[PaperType, int] = {
    "imrad": 20,
    "literature-review": 30,
    "theoretical": 15,
    "case-study": 15,
    "policy-brief": 10,
    "conference": 10,
}


@dataclass(frozen=True)
class Discipline:
    name: str
    pattern: str
    indexes: tuple[str, ...]
    subscriptions: str
    """The databases that only the user can search."""


GENERAL = Discipline(
    "General",
    "",
    ("OpenAlex", "Europe PMC", "Semantic Scholar", "Crossref"),
    "Google Scholar, Web of Science, Scopus",
)
DISCIPLINES = (
    Discipline(
        "Taiwan HEI",
        r"taiwan|台灣|臺灣",
        ("OpenAlex", "ERIC", "Crossref"),
        "Taiwan National Digital Library of Theses and Dissertations, Airiti Library, TSSCI",
    ),
    Discipline(
        "Education",
        r"educat|pedagog|teaching|教育",
        ("ERIC", "OpenAlex", "Semantic Scholar"),
        "Education Source, JSTOR",
    ),
    Discipline(
        "CS/Engineering",
        r"\b(cs|ai|ml)\b|comput|engineer|technolog|software|machine learning|informatics",
        ("arXiv", "OpenAlex", "Semantic Scholar"),
        "IEEE Xplore, ACM DL, Scopus",
    ),
    Discipline(
        "Medicine",
        r"medic|health|clinic|nursing|pharma|biolog|psychiatr|醫|医",
        ("Europe PMC", "OpenAlex", "Semantic Scholar"),
        "MEDLINE, Cochrane",
    ),
    Discipline(
        "Business",
        r"business|management|marketing|financ|accounting",
        ("OpenAlex", "Crossref", "Semantic Scholar"),
        "ABI/INFORM, Business Source Complete",
    ),
    Discipline(
        "Social Science",
        r"social|sociolog|polic|politic|psycholog|econom|anthropolog",
        ("OpenAlex", "Semantic Scholar", "Crossref"),
        "SSRN, Web of Science, Scopus",
    ),
    Discipline(
        "Humanities",
        r"humanit|histor|philosoph|literat|linguist|\barts?\b|religio",
        ("OpenAlex", "Crossref"),
        "JSTOR, Project MUSE, MLA International Bibliography",
    ),
)


@dataclass(frozen=True)
class Brief:
    request: Request
    year: int
    discipline: Discipline
    paper_type: PaperType
    profile: str
    advisories: tuple[str, ...]

    @classmethod
    def of(cls, request: Request, year: int) -> "Brief":
        named = request.discipline or ""
        matching = [each for each in DISCIPLINES if re.search(each.pattern, named, re.I)]
        profile, advisories = resolve_profile(request.profile)
        if (
            named
            and profile in PROFILES
            and not any(each.name in PROFILES[profile] for each in matching)
        ):
            advisories.append(
                f"[PROFILE-DISCIPLINE-MISMATCH] {profile} decides what is admitted, and {named}"
                " which indexes are searched."
            )
        default: PaperType = "policy-brief" if request.kind == "trend" else "literature-review"
        return cls(
            request,
            year,
            matching[0] if matching else GENERAL,
            request.paper_type or default,
            profile,
            tuple(advisories),
        )

    @property
    def minimum(self) -> int:
        return MINIMUM_SOURCES[self.paper_type]

    @property
    def since(self) -> int:
        return self.request.since or (self.request.until or self.year) - WINDOW_YEARS

    @property
    def is_trend(self) -> bool:
        return self.request.kind == "trend"


def resolve_profile(value: str | None) -> tuple[str, list[str]]:
    """The profile in force, and any advisory. A defect never blocks: it falls back to neutral."""
    if not value:
        return NEUTRAL, [
            "[NO-PROFILE-NEUTRAL] No evidence profile was given, so screening is neutral."
        ]
    parts = re.match(r"\s*(\w*)\s*(?:\(\s*requested:\s*([^)]*?)\s*\))?", value.replace("`", ""))
    token, requested = parts.groups() if parts else ("", None)
    if requested is None and token in (NEUTRAL, *PROFILES):
        return token, []
    if token == NEUTRAL and requested in RESERVED:
        return NEUTRAL, [
            f"[PROFILE-RESERVED-FALLBACK] The profile {requested} is reserved, so screening is"
            " neutral."
        ]
    return NEUTRAL, [
        f"[PROFILE-UNRESOLVED] “{value}” is not a profile, so screening is neutral. The profiles"
        f" are {', '.join(PROFILES)}."
    ]


def read_configuration_record(text: str) -> dict[str, Any]:
    """The request's fields in a Paper Configuration Record: a Markdown table of parameters."""
    rows = re.findall(r"^\s*\|?([^|\n]+)\|([^|\n]*)", text, re.M)
    values = {
        name.strip(" *_:`").lower(): re.sub(r"[`*]", "", value).strip() for name, value in rows
    }
    values = {
        name: value
        for name, value in values.items()
        if value.lower() not in ("", "-", "—", "n/a", "tbd", "none")
    }
    if not values.keys() & {"research question", "topic", "discipline", "paper type"}:
        raise BadInput(
            "The brief has no table of parameters. It needs rows such as | **Research Question** |"
            " ... |."
        )
    years = re.findall(r"\b\d{4}\b", values.get("year range", ""))
    language = values.get("body language", "").lower()
    styles = re.search(r"apa|chicago|mla|ieee|vancouver", values.get("citation format", "").lower())
    fields = {
        "question": values.get("research question") or values.get("topic"),
        "discipline": values.get("discipline"),
        "paper_type": paper_type(values["paper type"]) if "paper type" in values else None,
        "source_languages": next(
            (each for each in ("bilingual", "zh", "en") if language.startswith(each)), None
        ),
        "profile": values.get("domain evidence profile"),
        "criteria": [values["inclusion criteria"]] if "inclusion criteria" in values else None,
        "since": int(years[0]) if years else None,
        "until": int(years[1]) if len(years) > 1 else None,
        "style": styles[0] if styles else None,
    }
    return {name: value for name, value in fields.items() if value is not None}


def paper_type(text: str) -> PaperType:
    squeezed = re.sub(r"[\W_]", "", text.lower())
    found = [
        (squeezed.find(key), each)
        for each in MINIMUM_SOURCES
        if (key := each.replace("-", "")) in squeezed
    ]
    if not found:
        raise BadInput(f"“{text}” is not a paper type. Use one of: {', '.join(MINIMUM_SOURCES)}.")
    return min(found)[1]
