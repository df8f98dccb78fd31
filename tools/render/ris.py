"""Works as RIS."""

from collections.abc import Mapping

from tools.records.work import Work, WorkKind

_TYPES: dict[WorkKind, str] = {
    "article": "JOUR",
    "conference": "CPAPER",
    "book": "BOOK",
    "chapter": "CHAP",
    "thesis": "THES",
    "report": "RPRT",
    "preprint": "UNPB",
    "news": "NEWS",
    "web": "ELEC",
    "unknown": "GEN",
}


def render_ris(works: Mapping[str, Work]) -> str:
    lines = []
    for key, work in works.items():
        first, _, last = work.pages.partition("-")
        # A closing comma keeps a name of several words, such as an organisation's, in one piece.
        names = (str(each) + "," * (not each.given and " " in each.family) for each in work.authors)
        fields = [
            ("TY", _TYPES[work.kind]),
            ("ID", key),
            ("TI", work.title),
            *(("AU", name) for name in names),
            ("PY", work.year),
            ("T2", work.venue),
            ("VL", work.volume),
            ("IS", work.issue),
            ("SP", first if last else work.pages),
            ("EP", last),
            ("DO", work.doi),
            ("UR", work.url),
            ("AB", work.abstract),
            *(("KW", word) for word in work.keywords),
            ("LA", work.language),
        ]
        lines += [
            *(f"{tag}  - {' '.join(str(value).split())}" for tag, value in fields if value),
            "ER  - ",
            "",
        ]
    return "\n".join(lines)
