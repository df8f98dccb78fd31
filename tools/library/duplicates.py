"""Finds the records that describe one work. Wrongly merging two works is the worse error."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from rapidfuzz import fuzz

from tools.records.work import Work

# A key that more records share is compared with neighbours only, which keeps the work linear.
_LARGEST_BLOCK = 16
_NOTE = re.compile(
    r"\s*\[[^\]]*\]\.?\s*$|\s*\((?:review|structured abstract|provisional abstract)\)\W*$", re.I
)
_COMPANION = re.compile(
    r"\b(erratum|corrigendum|correction|reply|response|comment|commentary|retraction|protocol|re)\b"
)
_NUMERAL = re.compile(r"\b(?:\d+|i{1,3}|iv|vi{0,3})\b")


class _Key(NamedTuple):
    """A record in the form in which it is compared."""

    title: str
    letters: str
    names: tuple[str, ...]
    year: int | None
    doi: str | None
    venue: tuple[str, ...]
    volume: str
    page: str
    preprint: bool
    ids: dict[str, str]


def _plain(text: str) -> str:
    if not text.isascii():
        text = "".join(
            c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c)
        )
    return re.sub(r"[\W_]+", " ", text.lower()).strip()


def _key(work: Work) -> _Key:
    title = work.title
    while (shorter := _NOTE.sub("", title)) != title and len(shorter) > 10:
        title = shorter
    title = _plain(title)
    volume, page = re.search(r"\d+", work.volume), re.search(r"\d+", work.pages)
    return _Key(
        title,
        title.replace(" ", ""),
        tuple(_plain(author.family).replace(" ", "") for author in work.authors[:6]),
        work.year,
        work.doi,
        tuple(
            w
            for w in _plain(re.split(r"[:=(\[]", work.venue)[0]).split()
            if w not in ("the", "of", "and", "for", "in", "on", "de")
        ),
        volume[0].lstrip("0") if volume else "",
        page[0].lstrip("0") if page else "",
        work.kind == "preprint",
        work.ids,
    )


def _blocks(key: _Key) -> Iterator[tuple[object, ...]]:
    """Records are compared only if they share one of these."""
    yield from (("id", scheme, value) for scheme, value in key.ids.items() if scheme != "published")
    yield from (("doi", doi) for doi in (key.doi, key.ids.get("published")) if doi)
    if key.letters:
        yield "start", key.letters[:40]
        yield "end", key.letters[-40:]
    if key.names:
        yield "author", key.names[:2], key.year
    if key.volume and key.page:
        yield "place", key.volume, key.page, key.year


def _same_venue(a: _Key, b: _Key) -> bool | None:
    """Whether one name is the other, or abbreviates it."""
    if not a.venue or not b.venue:
        return None
    short, long = sorted((a.venue, b.venue), key=lambda words: len("".join(words)))
    if (
        "".join(short) == "".join(word[0] for word in long)
        or fuzz.ratio("".join(short), "".join(long)) > 88
    ):
        return True
    rest = iter(long)
    return all(any(word.startswith(each[:3]) for word in rest) for each in short)


def _same_authors(a: _Key, b: _Key) -> bool | None:
    if not a.names or not b.names:
        return None
    shared = sum(
        any(x == y or (min(len(x), len(y)) > 3 and fuzz.partial_ratio(x, y) > 84) for y in b.names)
        for x in a.names
    )
    return shared * 2 > min(len(a.names), len(b.names)) or (
        a.names[0] == b.names[0] and shared * 2 >= min(len(a.names), len(b.names))
    )


def _conflict(a: _Key, b: _Key) -> bool:
    """What rules out one work, however alike the rest is."""
    if a.preprint or b.preprint or (a.doi and a.doi == b.doi):
        return False
    if a.doi and b.doi:
        return True
    differs = [x != y for x, y in ((a.volume, b.volume), (a.page, b.page)) if x and y]
    return bool(a.year and b.year and abs(a.year - b.year) > 1) or differs == [True, True]


def _same(a: _Key, b: _Key) -> bool:
    likeness = fuzz.ratio(a.letters, b.letters) if a.letters and b.letters else 0
    shorter, longer = sorted((a.letters, b.letters), key=len)
    contained = len(shorter) >= 25 and (longer.startswith(shorter) or longer.endswith(shorter))
    if any(b.ids.get(scheme) == value for scheme, value in a.ids.items()) or any(
        x.doi and x.doi == y.ids.get("published") for x, y in ((a, b), (b, a))
    ):
        return True
    if likeness < 75 and not contained and not (a.doi and a.doi == b.doi):
        return False
    authors = _same_authors(a, b)
    if (
        a.doi and a.doi == b.doi
    ):  # All abstracts of a meeting, or chapters of a book, can share one.
        return (
            not shorter
            or likeness >= 85
            or contained
            or (bool(authors) and likeness >= 50)
            or a.names == b.names != ()
        )
    companion = set(_COMPANION.findall(a.title)) != set(_COMPANION.findall(b.title))
    if _conflict(a, b) or (companion and not a.page == b.page != ""):
        return False
    numerals = _NUMERAL.findall(a.title) == _NUMERAL.findall(b.title) or a.letters == b.letters
    if a.preprint or b.preprint:
        close = not (a.year and b.year) or abs(a.year - b.year) <= 3
        return (
            close
            and numerals
            and bool(authors)
            and (a.letters == b.letters or _only_spelling_differs(a, b))
        )
    venue = _same_venue(a, b)
    volume, page, year = (
        x == y if x and y else None
        for x, y in ((a.volume, b.volume), (a.page, b.page), (a.year, b.year))
    )
    if volume and page and year is not False:
        # Several abstracts by one group can share a page of a supplement.
        alike = (likeness >= 90 and numerals) or contained or _only_spelling_differs(a, b)
        return (alike and (authors is not False or likeness >= 97)) or (
            a.names == b.names != () and bool(venue) and likeness >= 75 and numerals
        )
    if (
        not (numerals and (a.letters == b.letters != "" or _only_spelling_differs(a, b)))
        or authors is False
    ):
        return False
    if volume is False or (venue is False and not (volume or page)):
        return bool(page and venue and year)
    if page is False:
        return bool(
            volume
            and venue
            and year
            and authors
            and a.names[0] == b.names[0]
            and len(shorter) >= 40
        )
    if year is False:
        return bool(authors and (venue or volume or page or (venue is None and len(shorter) >= 40)))
    return (
        len(shorter) >= 30
        or bool(authors and year)
        or (len(shorter) >= 12 and not shorter.isascii())
    )


def _only_spelling_differs(a: _Key, b: _Key) -> bool:
    """Unlike "in men" and "in women", which are a letter or two apart as well."""
    if fuzz.ratio(a.letters, b.letters) < 92:
        return False
    ours, theirs = a.title.split(), b.title.split()
    only = [
        "".join(w for w in x if w not in y and w not in ("a", "an", "the", "of", "and", "s"))
        for x, y in ((ours, theirs), (theirs, ours))
    ]
    opposed = any(
        x == prefix + y
        for x, y in (only, only[::-1])
        for prefix in ("non", "un", "in", "fe", "wo", "anti")
    )
    return only[0] == only[1] or (fuzz.ratio(*only) >= 82 and not opposed)


def find_duplicates(
    works: Sequence[Work], known: Iterable[tuple[int, int]] = ()
) -> list[list[int]]:
    """The groups of two or more positions that hold one work. `known` pairs are joined first."""
    keys = [_key(work) for work in works]
    blocks: dict[tuple[object, ...], list[int]] = defaultdict(list)
    for number, key in enumerate(keys):
        for block in _blocks(key):
            blocks[block].append(number)
    pairs: set[tuple[int, int]] = set()
    for members in blocks.values():
        if len(members) <= _LARGEST_BLOCK:
            pairs.update(combinations(members, 2))
        else:
            members.sort(
                key=lambda n: (keys[n].letters, keys[n].names, keys[n].year or 0, keys[n].page)
            )
            pairs.update(
                pair for step in (1, 2, 3) for pair in zip(members, members[step:], strict=False)
            )
    groups: dict[int, list[int]] = {}

    def join(a: int, b: int, check: bool) -> None:
        first, second = groups.get(a, [a]), groups.get(b, [b])
        # A sparse record can match two different works, and must not bridge them.
        if first is second or (
            check
            and any(
                _conflict(keys[x], keys[y])
                for x in first[:8]
                for y in second[:8]
                if (x, y) != (a, b)
            )
        ):
            return
        small, large = sorted((first, second), key=len)
        large += small
        groups.update(dict.fromkeys([large[0], *small], large))

    for a, b in known:
        join(a, b, check=False)
    for a, b in sorted(pairs):
        if _same(keys[a], keys[b]):
            join(a, b, check=True)
    return sorted(sorted(group) for number, group in groups.items() if number == group[0])


def merge(works: Sequence[Work]) -> Work:
    """One record from a group: the first published one, with its gaps filled from the others."""
    first, *others = sorted(works, key=lambda work: work.kind == "preprint")
    fields = dict(first)
    for other in others:
        same_version = (other.kind == "preprint") == (first.kind == "preprint")
        for name, value in other:
            if fields[name] in (None, "", (), "unknown") and (
                same_version or name in ("abstract", "keywords")
            ):
                fields[name] = value
        fields["retracted"] = (
            fields["retracted"]
            or (other.retracted if same_version else None)
            or fields["retracted"]
        )
        fields["ids"] = other.ids | fields["ids"]
        fields["full_text_urls"] = tuple(
            dict.fromkeys((*fields["full_text_urls"], *other.full_text_urls))
        )
    return first.but(**fields) if others else first
