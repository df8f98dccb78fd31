"""Groups sentences into themes, and names each in the sentences' own words."""

import math
import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from tools.ranking.lexical import STOP_WORDS, Scores, stem, terms

# The vocabulary of reporting, which every theme shares.
_REPORTING = frozenset(
    map(stem, """able account across additional analysis appear approach article aspect association author
    average base broad case central certain clear common compare conclusion condition consistent context
    contribute control correlation current data decrease degree demonstrate difference different direct effect
    emerge evidence example experience explain express extent factor feel finding first focus follow form found
    frequent function general given greater group high higher highest highlight identify impact important
    include increase indicate indirect individual influence involve key large less level like likely limited
    link low lower lowest main major make many mean measure mediate model moderate multiple need negative
    number observe often outcome overall participant particular pattern people per play point positive
    possible potential predict predictor present provide range rate rather reduce reflect regard regression
    related relation relationship relative remain report research respectively respondent response result
    reveal review role sample scale score second several show significant similar small specific statistical
    strong stronger strongest study substantial suggest term test third three time total toward two type use
    value variable variance various way weak well""".split())
)  # fmt: skip
_NOT_A_NOUN = re.compile(r"(?:ly|ed|ive|ous|ful|able|ical|ial|tal|nal|ral|est|ic|ize|ise)$")


@dataclass(frozen=True)
class Cluster:
    name: str
    members: tuple[int, ...]


def word_vectors(texts: Sequence[str]) -> Scores:
    """TF-IDF unit vectors, for when there are no embeddings."""
    bags = [set(terms(text)) for text in texts]
    frequency = Counter(term for bag in bags for term in sorted(bag))
    columns = {term: n for n, term in enumerate(frequency)}
    vectors = np.zeros((len(texts), max(1, len(columns))), np.float32)
    for row, bag in enumerate(bags):
        for term in bag:
            vectors[row, columns[term]] = math.log(1 + len(texts) / frequency[term])
    return _unit(vectors)


def find_themes(
    texts: Sequence[str], vectors: Scores, subject: Collection[str], size: int, most: int
) -> list[Cluster]:
    """Themes of about `size` texts, the largest first. A name never is just the `subject` terms."""
    count = max(1, min(most, round(len(texts) / size)))
    # What all texts share is the subject. Themes lie in what is left.
    groups = _merge(_unit(vectors - vectors.mean(axis=0)), count)
    phrases = [_phrases(text, subject) for text in texts]
    everywhere = Counter(key for each in phrases for key in each)
    used: set[str] = set()
    return [
        Cluster(_name([phrases[n] for n in group], everywhere, used, subject), tuple(group))
        for group in sorted(groups, key=len, reverse=True)
    ]


def frequent_phrases(texts: Sequence[str], known: Collection[str], most: int) -> list[str]:
    """The phrases that recur most, and bring a term beyond the `known` ones."""
    phrases = [_phrases(text, known) for text in texts]
    counts = Counter(key for each in phrases for key in each)
    chosen: dict[tuple[str, ...], str] = {}
    for key in sorted(counts, key=lambda key: -counts[key] * min(len(key), 2)):
        if len(chosen) < most and not any((set(key) - set(known)) & set(other) for other in chosen):
            chosen[key] = next(each[key] for each in phrases if key in each)
    return list(chosen.values())


def _unit(vectors: Scores) -> Scores:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9))


def _merge(vectors: Scores, count: int) -> list[list[int]]:
    """Ward's method, which is deterministic and gives groups of like size."""
    groups = [[n] for n in range(len(vectors))]
    centres = vectors.copy()
    while len(groups) > count:
        sizes = np.array([len(group) for group in groups])
        squares = (centres**2).sum(axis=1)
        distance = squares[:, None] + squares - 2 * centres @ centres.T
        cost = distance * np.outer(sizes, sizes) / np.add.outer(sizes, sizes)
        np.fill_diagonal(cost, np.inf)
        a, b = sorted(divmod(int(cost.argmin()), len(groups)))
        groups[a] += groups.pop(b)
        centres = np.delete(centres, b, axis=0)
        centres[a] = vectors[groups[a]].mean(axis=0)
    return groups


def _phrases(text: str, subject: Collection[str]) -> dict[tuple[str, ...], str]:
    """The text's likely noun phrases of up to three words, by their stems."""
    found: dict[tuple[str, ...], str] = {}
    run: list[str] = []
    for word in re.findall(r"[\u3400-\u9fff]{2,4}|[^\W\d_]+(?:[-‐][^\W\d_]+)*|\S", text):
        lower = word.lower()
        if (
            len(word) < 2 + word.isascii()
            or lower in STOP_WORDS
            or stem(re.split("[-‐]", lower)[-1]) in _REPORTING
        ):
            run = []
            continue
        run = [*run[-2:], word if word[1:] != lower[1:] or (run and word[0].isupper()) else lower]
        if _NOT_A_NOUN.search(lower):
            continue
        for start in range(len(run)):
            key = tuple(terms(" ".join(run[start:])))
            if set(key) - set(subject) and not run[start].endswith(("ly", "ed")):
                found.setdefault(key, " ".join(run[start:]))
    return found


def _name(
    members: list[dict[tuple[str, ...], str]],
    everywhere: Counter[tuple[str, ...]],
    used: set[str],
    subject: Collection[str],
) -> str:
    """Up to three phrases that are frequent here, rare elsewhere, and cover different members."""
    here = Counter(key for member in members for key in member)
    spelling = {key: text for member in members for key, text in member.items()}
    uncovered, chosen = list(members), []
    for _ in range(3):

        def worth(key: tuple[str, ...]) -> float:
            fresh = sum(key in member for member in uncovered)
            return (
                (fresh + 0.4 * here[key])
                * here[key]
                / everywhere[key]
                * (1 + 0.6 * min(len(key) - 1, 1))
            )

        candidates = [
            k
            for k in here
            if not used & (set(k) - set(subject))
            and (here[k] > 1 or len(members) < 4 or not chosen)
        ]
        if not candidates:
            break
        best = max(candidates, key=worth)
        chosen.append(spelling[best])
        used.update(best)
        uncovered[:] = [member for member in uncovered if best not in member]
        if not uncovered and len(chosen) > 1:
            break
    name = ", ".join(chosen)
    return name[:1].upper() + name[1:]
