"""The formats that put a tag before each field: RIS, MEDLINE, Web of Science and EndNote text."""

import re
from collections.abc import Iterator

from tools.library.fields import Export, make_work
from tools.records.work import Work, find_doi, find_year

_RIS = re.compile(r"\s?([A-Z][A-Z0-9]) {1,2}-(?: +(.*)|)$")
_MEDLINE = re.compile(r"(?=.{4}-)([A-Z]{2,4}) *-(?: (.*)|)$")
_WOS = re.compile(r"([A-Z][A-Z0-9])(?: (.*)|)$")
_ENDNOTE = re.compile(r"%(\S) (.*)$")


class Tags(dict[str, list[str]]):
    def all(self, names: str) -> list[str]:
        """The values of the first of these tags that is present."""
        return next((self[name] for name in names.split() if any(self.get(name, ()))), [])

    def one(self, names: str) -> str:
        return next(filter(None, self.all(names)), "")

    def lines(self, names: str) -> list[str]:
        return [line for value in self.all(names) for line in value.split("\n")]

    def year(self, names: str) -> int | None:
        return next(filter(None, (find_year(self.one(name)) for name in names.split())), None)

    def pages(self, first: str, last: str) -> str:
        return "-".join(filter(None, (self.one(first), self.one(last))))


def _records(text: str, pattern: re.Pattern[str], opens: str, closes: str = "") -> Iterator[Tags]:
    """An untagged line continues the field above it. Between records it is ignored."""
    record, last = Tags(), ""
    for line in text.split("\n"):
        if found := pattern.match(line.rstrip()):
            tag = found[1]
            if tag == closes or (tag == opens and opens in record):
                yield from [record] if record else []
                record, last = Tags(), ""
            if tag != closes and tag not in ("FN", "VR", "EF"):
                record.setdefault(last := tag, []).append(found[2] or "")
        elif last and line.strip() and not line.startswith("Link to"):
            record[last][-1] += f"\n{line.strip()}"
    yield from [record] if record else []


def _ris(tags: Tags) -> Work:
    links = tags.lines("UR") + tags.lines("L1") + tags.lines("L2")
    return make_work(
        key=tags.one("ID"),
        title=tags.one("TI T1 CT BT ST"),
        authors=tags.lines("AU A1"),
        year=tags.year("PY Y1 DA"),
        doi=tags.one("DO") or next((link for link in links if "doi.org/" in link), ""),
        url=next((link for link in links if link.startswith("http")), ""),
        venue=tags.one("JF T2 JO JA J2 PB"),
        volume=tags.one("VL"),
        issue=tags.one("IS"),
        pages=tags.pages("SP", "EP"),
        type=tags.one("TY"),
        types=tags.all("M3"),
        abstract=" ".join(tags.all("AB N2")),
        keywords=tags.lines("KW"),
        language=tags.one("LA"),
        attachments=[link for link in links if not link.startswith("http")],
    )


def _medline(tags: Tags) -> Work:
    dois = [value for value in tags.all("LID") + tags.all("AID") if value.endswith("[doi]")]
    return make_work(
        key=tags.one("PMID"),
        title=tags.one("TI BTI TT"),
        authors=tags.all("FAU AU CN"),
        year=tags.year("DP"),
        doi=find_doi(" ".join(dois).replace("\n", "")),
        venue=tags.one("JT TA"),
        volume=tags.one("VI"),
        issue=tags.one("IP"),
        pages=tags.one("PG"),
        type="book" if "BTI" in tags else "article",
        types=tags.all("PT"),
        abstract=tags.one("AB"),
        keywords=tags.all("OT MH"),
        language=tags.one("LA"),
        ids={"pmid": tags.one("PMID"), "pmcid": tags.one("PMC")},
    )


def _wos(tags: Tags) -> Work:
    return make_work(
        key=tags.one("UT"),
        title=tags.one("TI"),
        authors=tags.lines("AF AU"),
        year=tags.year("PY EA"),
        doi=tags.one("DI"),
        venue=tags.one("SO"),
        volume=tags.one("VL"),
        issue=tags.one("IS"),
        pages=tags.pages("BP", "EP"),
        type=tags.one("DT PT"),
        types=tags.one("DT").split(";"),
        abstract=tags.one("AB"),
        keywords=tags.one("DE").split(";"),
        language=tags.one("LA"),
    )


def _endnote(tags: Tags) -> Work:
    return make_work(
        key=tags.one("F"),
        title=tags.one("T"),
        authors=tags.all("A"),
        year=tags.year("D"),
        doi=tags.one("R"),
        url=tags.one("U"),
        venue=tags.one("J B I"),
        volume=tags.one("V"),
        issue=tags.one("N"),
        pages=tags.one("P"),
        type=tags.one("0"),
        abstract=tags.one("X"),
        keywords=tags.lines("K"),
        attachments=tags.lines(">"),
    )


def read_tagged(text: str) -> Export | None:
    for sign, pattern, opens, closes, build in (
        (r"^PMID- *\d", _MEDLINE, "PMID", "", _medline),
        (r"^\s?TY {1,2}- ", _RIS, "TY", "ER", _ris),
        (r"^PT [A-Z] *\n[A-Z]{2} ", _WOS, "PT", "ER", _wos),
        (r"^%0 \w", _ENDNOTE, "0", "", _endnote),
    ):
        if re.search(sign, text[:20_000], re.M):
            return Export([build(tags) for tags in _records(text, pattern, opens, closes)])
    return None
