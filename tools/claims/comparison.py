"""Compares a claim with one passage, word by word."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import accumulate

from tools.claims import wording
from tools.claims.figures import Figure, figures
from tools.ranking.lexical import stem

_FIGURE = "#"
_VARIANTS = str.maketrans("‐‑∆µ²³ₛ₀₁₂₃", "--Δμ23s0123")
_LEAD_IN = re.compile(r"(?:\W*|.*\bthat\W*|.*[.;:!?。；：]\W*|[\"“]?(?:\w+ ){0,3}\w+, \W*)", re.S)
_RESTRICTING = re.compile(r"^\W*(?:in|among|for|when|after|at|with|under|during|bei)\b", re.I)
_CLOSING = re.compile(r"\W*$|\W*[.;!?。；]|\s*[(\[（]|, (?:and|while|whereas|which|with|\w+ing)\b")
# A rule speaks only where this share of the claim's words stands in the passage, in order.
_CLOSE = 0.7


@dataclass(frozen=True)
class Text:
    """A text as words, in which each figure is one word."""

    raw: str
    words: tuple[str, ...]
    places: tuple[tuple[int, int], ...]
    figures: dict[int, Figure]


@lru_cache(maxsize=20_000)
def as_text(raw: str) -> Text:
    raw = re.sub(r"(?i)\bcan[’']t\b", "cannot", wording.without_citations(raw).translate(_VARIANTS))
    raw = re.sub(r"n[’']t\b", " not", raw)
    found = figures(raw)
    inside = {place for each in found for place in range(each.start, each.end)}
    items = [token for token in wording.tokens(raw) if token[1] not in inside]
    items = sorted(
        items + [(_FIGURE, each.start, each.end) for each in found], key=lambda item: item[1]
    )
    by_start = {each.start: each for each in found}
    return Text(
        raw,
        tuple(item[0] for item in items),
        tuple(item[1:] for item in items),
        {n: by_start[item[1]] for n, item in enumerate(items) if item[0] == _FIGURE},
    )


@dataclass(frozen=True)
class Quotation:
    """The claim's words stand in the passage."""

    wrong_figure: tuple[Figure, Figure] | None
    before: str
    after: str

    @property
    def dropped_scope(self) -> str:
        """A word left out of the quoted sentence that changes what it asserts."""
        before = re.split(r"[.!?;]\s+(?=[A-Z(]|$)|[。；]", self.before)[-1]
        found = wording.SCOPE.search(before)
        return found[0] if found else ""

    @property
    def stands_alone(self) -> bool:
        """Whether the fragment is whole clauses, with no condition cut off either end."""
        before = re.split(r"[.!?]\s+(?=[A-Z(]|$)|。", self.before)[-1]
        after = re.split(r"[.!?](?:\s|$)|。", self.after)[0]
        conditional = _RESTRICTING.match(before) and not re.match(
            r"(?i)\W*(in (addition|contrast|particular|turn|summary|conclusion|this study|"
            r"our study)|for example|at the same time)",
            before,
        )
        qualified = wording.SCOPE.search(after) or re.search(r"\b(but|although|when)\b", after)
        whole = _LEAD_IN.fullmatch(before) and _CLOSING.match(self.after)
        return bool(whole) and not conditional and not qualified


def find_quotation(claim: Text, passage: Text) -> Quotation | None:
    """Find the claim in the passage, whatever the spacing, hyphens and spelling of figures."""
    needle, haystack = "".join(claim.words), "".join(passage.words)
    if not needle or needle not in haystack:
        return None
    edges = {offset: n for n, offset in enumerate(accumulate(map(len, passage.words), initial=0))}
    found = []
    for offset, first in edges.items():
        last = edges.get(offset + len(needle))
        if last is None or not haystack.startswith(needle, offset):
            continue
        theirs = [figure for n, figure in passage.figures.items() if first <= n < last]
        pairs = zip(claim.figures.values(), theirs, strict=True)
        wrong = next(((a, b) for a, b in pairs if not a.agrees_with(b)), None)
        before = passage.raw[: passage.places[first][0]]
        found.append(Quotation(wrong, before, passage.raw[passage.places[last - 1][1] :]))
    return min(found, key=lambda q: (bool(q.wrong_figure), not q.stands_alone), default=None)


def closeness(claim: Text, passage: Text) -> float:
    ours = set(map(stem, claim.words))
    return len(ours & set(map(stem, passage.words))) / max(len(ours), 1)


def find_alteration(
    claim: Text, passage: Text, missing: Sequence[Figure]
) -> tuple[bool, str] | None:
    """In a near copy of the passage, the edit that changes its meaning.

    `missing` are the claim's figures that no cited passage has. Gives whether the edit
    contradicts the passage, rather than overstating it, and a description.
    """
    ours, theirs = ([stem(word) for word in text.words] for text in (claim, passage))
    edits = SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes()
    if sum(a2 - a1 for tag, a1, a2, _, _ in edits if tag == "equal") < max(3, _CLOSE * len(ours)):
        return None
    flips: list[str] = []
    overstatement = None
    for number, (tag, a1, a2, b1, b2) in enumerate(edits):
        said, stated = claim.words[a1:a2], passage.words[b1:b2]
        if tag == "equal":
            for a, b in zip(range(a1, a2), range(b1, b2), strict=True):
                if a2 - a1 >= 4 and (figure := claim.figures.get(a)) and figure in missing:
                    return True, f'the source has "{passage.figures[b].text}", not "{figure.text}"'
        elif tag == "insert" and number in (0, len(edits) - 1):
            continue  # The passage begins earlier or goes on.
        elif flip := _flip(said, stated):
            flips.append(flip)
        elif wording.ASSOCIATION.search(" ".join(stated)) and _is_causal(said, passage):
            overstatement = (False, "the source reports an association, not a cause")
    reworded = _polarity(claim.words) == _polarity(passage.words)
    # Two flips can cancel: "higher in women" is "lower in men".
    if len(flips) == 1 and not (reworded or _swaps_sides(ours, theirs, edits)):
        return True, flips[0]
    return overstatement


def _flip(said: tuple[str, ...], stated: tuple[str, ...]) -> str:
    ours, theirs = ([w for w in words if w not in wording.AUXILIARIES] for words in (said, stated))
    negated = [bool(wording.NEGATIONS.intersection(words)) for words in (ours, theirs)]
    rest = [[word for word in words if word not in wording.NEGATIONS] for words in (ours, theirs)]
    if negated[0] != negated[1] and rest[0] == rest[1]:
        return "it adds a negation" if negated[0] else "it drops the source's negation"
    if len(ours) == len(theirs) == 1:
        a, b = wording.DIRECTIONS.get(ours[0]), wording.DIRECTIONS.get(theirs[0])
        if a and b and a[0] == b[0] and a[1] != b[1]:
            return f'the source has "{theirs[0]}", not "{ours[0]}"'
    return ""


def _polarity(words: tuple[str, ...]) -> tuple[int, list[tuple[int, int]]]:
    directions = sorted(wording.DIRECTIONS[word] for word in words if word in wording.DIRECTIONS)
    return sum(word in wording.NEGATIONS for word in words), directions


def _swaps_sides(
    ours: list[str], theirs: list[str], edits: Sequence[tuple[str, int, int, int, int]]
) -> bool:
    """Whether the claim also moves the things compared, which can restore the meaning."""
    moved = {word for tag, a1, a2, _, _ in edits if tag != "equal" for word in ours[a1:a2]}
    displaced = {word for tag, _, _, b1, b2 in edits if tag != "equal" for word in theirs[b1:b2]}
    return "than" in ours and len(moved & displaced) >= 2


def _is_causal(said: tuple[str, ...], passage: Text) -> bool:
    if wording.ASSOCIATION.search(" ".join(said)) or wording.ANY_CAUSE.search(passage.raw):
        return False
    return bool(wording.CAUSAL_VERBS.intersection(said) - set(passage.words)) or bool(
        wording.STRONG_CAUSE.search(" ".join(said))
    )
