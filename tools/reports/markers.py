"""Finds the citation markers in a paragraph, in every common style."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from tools.ranking.lexical import words
from tools.reports.reference_list import URL, Listed, entry, same_address

# A marker is replaced by one private character, whose code says which marker it was.
_FIRST_TOKEN = 0xF0000
TOKEN = "[\U000f0000-\U000ffffd]"
_LONGEST_RANGE = 50
_ITEM = r"\d{1,3}(?:\s?[-–—]\s?\d{1,3})?"
_PAGES = r"(?:,\s?(?:pp?|S)\.\s?[\d, –-]*\d|†[^\]】]*)"
_NUMBERS = re.compile(
    rf"[\[［【](?:cite: ?)?({_ITEM}{_PAGES}?(?:\s?[,;，、]\s?{_ITEM}{_PAGES}?)*)[\]］】]"
)
_RAISED = re.compile(r"(?<=[^\d\s])(?<!\b[mR])(?<!\b[ck]m)[⁰¹²³⁴-⁹]+(?:[,˒][⁰¹²³⁴-⁹]+)*")
_BARE = re.compile(
    r"(?:(?<=[^\d\s][.!?。])|(?<=[^\d\s][.!?][”\"])|(?<=[a-z]{2}[,;:])|(?<=\b(?:19|"
    r"20)\d\d\.))(\d{1,3}(?:,\d{1,3})*)(?=\s|$|[\u3400-\u9fff])"
)
_NAME = r"(?:(?:van|von|de|der|den|di|le) )*[A-ZÀ-Þ\u3400-\u9fff][\w’'.-]*"
_OTHERS = rf"(?: et al\.?| u\. ?a\.|等人?|(?: and | & | und )(?:{_NAME}))?"
_YEAR = r"((?:19|20)\d\d|n\.d\.)[a-z]?(?:[,:] ?(?:pp?\.|S\.)? ?[\d, –-]*\d)?"
_AUTHOR_YEAR = re.compile(
    rf"(?:see |e\.g\.,? |vgl\. |cf\. )?({_NAME}(?:,? (?:& |and |und |of |"
    rf"for )?{_NAME}){{0,5}}){_OTHERS}[,，]? ?{_YEAR}"
)
_NARRATIVE = re.compile(rf"(— )?((?:{_NAME} )??{_NAME}){_OTHERS} ?[(（]{_YEAR}[)）]")
_NOT_AN_AUTHOR = re.compile(
    r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec|Since|In|From|Q\d|FY)\w*\b"
)


@dataclass
class Markers:
    """`find` gives the reference for a citation key, or for an author and year, that is not
    listed.
    """

    listed: list[Listed]
    find: Callable[[str, int | None], Listed | None]
    cited: list[tuple[str, ...]] = field(default_factory=list)
    """For each marker, the ids that it names."""
    unresolved: dict[str, None] = field(default_factory=dict)
    bare_numbers: bool = False

    @property
    def _is_numbered(self) -> bool:
        """In a numbered report, an author and year that the list lacks is a mention, not a
        marker.
        """
        return any(each.id.isdecimal() for each in self.listed)

    def ids_in(self, text: str) -> tuple[str, ...]:
        return tuple(
            dict.fromkeys(
                each
                for token in re.findall(TOKEN, text)
                for each in self.cited[ord(token) - _FIRST_TOKEN]
            )
        )

    def link(self, url: str, label: str = "") -> str:
        known = (
            each for each in self.listed if each.url and same_address(each.url) == same_address(url)
        )
        found = next(known, None) or self._add(entry(f"L{len(self.listed) + 1}", f"{label} {url}"))
        return self._token([found.id])

    def mark(self, text: str) -> str:
        """Replace each marker by its token."""
        text = URL.sub(
            lambda found: (
                self.link(found[0].rstrip(".,;")) + found[0][len(found[0].rstrip(".,;")) :]
            ),
            text,
        )
        text = re.sub(r"\[(\^[^\]\s]+)\]", lambda found: self._named([found[1]]), text)
        text = re.sub(r"\[[^\[\]]*(?<![\w.])@[^\[\]]+\]", self._keys, text)
        text = _NUMBERS.sub(self._numbers, text)
        if self._is_numbered:
            text = _RAISED.sub(
                lambda found: self._named(
                    found[0].translate(str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹˒", "0123456789,")).split(",")
                ),
                text,
            )
        if self.bare_numbers:
            text = _BARE.sub(lambda found: self._named(found[1].split(",")), text)
        text = re.sub(r"[(（]([^()（）]{4,400})[)）]", self._parenthesis, text)
        return _NARRATIVE.sub(self._narrative, text)

    def _add(self, reference: Listed) -> Listed:
        if all(each.id != reference.id for each in self.listed):
            self.listed.append(reference)
        return reference

    def _token(self, ids: Sequence[str]) -> str:
        self.cited.append(tuple(ids))
        return chr(_FIRST_TOKEN + len(self.cited) - 1)

    def _missing(self, marker: str) -> str:
        self.unresolved[marker] = None
        return marker

    def _named(self, names: Sequence[str]) -> str:
        known = {each.id for each in self.listed}
        spellings = (
            [each for each in (name, name.lstrip("^"), f"^{name}") if each in known]
            for name in names
        )
        return self._token(
            [
                found[0] if found else self._missing(f"[{name}]")
                for name, found in zip(names, spellings, strict=True)
            ]
        )

    def _numbers(self, found: re.Match[str]) -> str:
        numbers: list[int] = []
        for first, last in re.findall(r"(\d+)(?:\s?[-–—]\s?(\d+))?", re.sub(_PAGES, "", found[1])):
            if not 0 < int(first) <= int(last or first) <= int(first) + _LONGEST_RANGE:
                return found[0]  # An interval, such as [0, 1].
            numbers += range(int(first), int(last or first) + 1)
        is_interval = re.search(r"(?:CI|IQR|range|interval)\W{0,3}$", found.string[: found.start()])
        return found[0] if is_interval else self._named(list(map(str, numbers)))

    def _keys(self, found: re.Match[str]) -> str:
        keys = [key.rstrip(".:") for key in re.findall(r"@([\w:./-]+)", found[0])]
        references = (
            next((each for each in self.listed if each.id == key), None) or self.find(key, None)
            for key in keys
        )
        return self._token(
            [
                self._add(each).id if each else self._missing(f"[@{key}]")
                for key, each in zip(keys, references, strict=True)
            ]
        )

    def _by_author(self, names: str, year: str) -> Listed | None:
        first, number = (
            words(re.split(r",| & | and | und ", names)[0].removesuffix("等")),
            int(year) if year.isdecimal() else None,
        )
        for each in self.listed:
            if (
                each.year == number
                and first
                and set(first) <= set(words(each.text)[: len(first) + 3])
            ):
                return each
        found = self.find(" ".join(first), number) if number else None
        return self._add(found) if found else None

    def _parenthesis(self, found: re.Match[str]) -> str:
        pieces = [_AUTHOR_YEAR.fullmatch(piece.strip()) for piece in re.split("[;；]", found[1])]
        ids = []
        for piece in pieces:
            reference = self._by_author(piece[1], piece[2]) if piece else None
            if not reference and self._is_numbered:
                return found[0]
            # Without a comma or "et al.", "(Windows 2000)" is as likely a name as a citation.
            if not piece or not (
                reference
                or (re.search("[,，]|et al", piece[0]) and not _NOT_AN_AUTHOR.fullmatch(piece[1]))
            ):
                return found[0]
            ids.append(reference.id if reference else self._missing(f"({piece[0]})"))
        return self._token(ids)

    def _narrative(self, found: re.Match[str]) -> str:
        names = found[2].split()
        reference = self._by_author(found[2], found[3]) or self._by_author(names[-1], found[3])
        if not reference:
            marked = self._is_numbered or re.search(TOKEN, found.string[found.end() :])
            return (
                found[0]
                if marked or "et al" not in found[0]
                else found[0] + self._token([self._missing(found[0])])
            )
        # After a dash it is an attribution. Otherwise the name is the sentence's subject, and
        # stays.
        return ("" if found[1] else re.sub(r" ?[(（][^(（]*$", "", found[0])) + self._token(
            [reference.id]
        )
