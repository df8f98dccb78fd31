"""Finds a report's reference list, and reads its entries."""

import re
from dataclasses import dataclass
from urllib.parse import unquote

from tools.records.work import find_doi, find_year

_HEADING = re.compile(
    r"[#*_\s]*(?:[\dIVX一二三四五六七八九十]+[.、]?\s*)?(?:references?(?: list)?|"
    r"sources?(?: cited| consulted)?|works cited|bibliography|citations|key citations|(?:foot|"
    r"end)notes|quellen(?:verzeichnis|angaben|register)?|literatur(?:verzeichnis)?|referenzen|"
    r"claims registry|[参參]考(?:文[献獻]|[资資]料|[来來]源)|引用的?(?:著作|文献)|"
    r"(?:资料)?来源)[*_\s:：]*",
    re.I,
)
_DEFINITION = re.compile(r"^ {0,3}\[(\^[^\]\s]+|\d+)\]:[ \t]*(.*(?:\n {2,}\S.*)*)", re.M)
_NUMBER = re.compile(
    r"(?:[-*+•]\s+)?\**(?:\\?[\[［【]\^?(\d{1,4})\\?[\]］】]|\((\d{1,3})\)|(\d{1,3})\\?[.)、"
    r"](?!\d))\**[:.]?\s*"
)
_BULLET = re.compile(r"[-*+•]\s+")
URL = re.compile(r"https?://(?:[^\s<>()\[\]\"|，。；）]|\([^\s()]*\))+")
_LINK = re.compile(
    r"\[((?:[^\[\]]|\[[^\]]*\])*)\]\(<?(?:[^\s()]|\([^\s()]*\))+>?(?: \"[^\"]*\")?\)"
)


@dataclass
class Listed:
    id: str
    text: str
    """The entry without its address."""
    url: str | None = None
    doi: str | None = None

    @property
    def year(self) -> int | None:
        dated = re.search(r"[(（]((?:19|20)\d\d)", self.text)
        return int(dated[1]) if dated else find_year(self.text)


def same_address(url: str) -> str:
    """An address without the parts that do not change what it leads to."""
    url = re.sub(r"[?&](?:utm_\w+|srsltid)=[^&]*", "", unquote(url).partition("#")[0])
    return re.sub(r"^https?://(?:www\.|dx\.)?", "", url).rstrip("/").lower()


def entry(name: str, raw: str) -> Listed:
    raw = re.sub(r"\\([^\w\s])", r"\1", " ".join(raw.split()))
    urls = URL.findall(raw)
    url = urls[-1].rstrip(".,;*") if urls else None
    text = URL.sub("", _LINK.sub(r"\1", raw))
    # A publisher's address often holds a DOI, but with more after it, so it proves nothing.
    doi = find_doi(next((each for each in urls if "doi.org/" in each), text))
    text = re.sub(r",? accessed \w+ \d+, \d{4},?|(?i:doi:\s*)?10\.\d{4,9}/\S+|[*<>]", "", text)
    return Listed(name, text.strip(" -–—,:"), url, doi)


def split_references(text: str) -> tuple[str, list[Listed]]:
    """The report without its reference list and footnotes, and their entries."""
    notes = [entry(name, raw) for name, raw in _DEFINITION.findall(text)]
    lines = _DEFINITION.sub("", text).split("\n")
    start, end, first = _place(lines)
    entries: list[tuple[str, str]] = []
    open_entry = False
    for line in lines[first:end]:
        stripped = line.strip()
        number, bullet = _NUMBER.match(stripped), _BULLET.match(stripped)
        if not re.search(r"\w", stripped) or stripped.startswith("#"):
            open_entry = False
        elif number:
            entries.append(
                (str(int(next(filter(None, number.groups())))), stripped[number.end() :])
            )
            open_entry = True
        elif open_entry and _continues(entries[-1], line):
            entries[-1] = (entries[-1][0], f"{entries[-1][1]} {stripped}")
        elif bullet or URL.search(stripped) or find_year(stripped) or "n.d." in stripped:
            entries.append(("", stripped[bullet.end() if bullet else 0 :]))
            open_entry = True
    names = [name for name, _ in entries]
    if len(names) > 1 and set(names) == {"1"}:  # Markdown numbers such a list by itself.
        names = list(map(str, range(1, len(names) + 1)))
    listed = [
        entry(name or f"R{n}", raw)
        for n, (name, (_, raw)) in enumerate(zip(names, entries, strict=True), 1)
    ]
    return (
        "\n".join(lines[:start] + lines[end:]),
        list({each.id: each for each in reversed([*listed, *notes])}.values())[::-1],
    )


def _continues(last: tuple[str, str], line: str) -> bool:
    if _BULLET.match(line):
        return False
    return bool(last[0] or line[0].isspace() or (URL.match(line) and not URL.search(last[1])))


def _place(lines: list[str]) -> tuple[int, int, int]:
    """Where the list's heading is, where the list ends, and where its entries begin."""
    for start in reversed(range(len(lines))):
        if _HEADING.fullmatch(lines[start]):
            level = len(lines[start]) - len(lines[start].lstrip("#")) or 6
            later = (
                n for n in range(start + 1, len(lines)) if re.match(rf"#{{1,{level}}} ", lines[n])
            )
            return start, next(later, len(lines)), start + 1
    # With no heading, the list is the closing run of lines that are numbered or hold an address.
    start = len(lines)
    for number in reversed(range(len(lines))):
        line = lines[number].strip()
        if (
            re.match(r"\\?[\[［]\d+\\?[\]］]\s", line)
            or (_NUMBER.match(line) and URL.search(line))
            or URL.fullmatch(_BULLET.sub("", line))
        ):
            start = number
        elif line:
            break
    return start, len(lines), start
