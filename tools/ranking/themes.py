"""Groups sentences into themes, and names each in the sentences' own words."""

import math
import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from tools.ranking.lexical import STOP_WORDS, Scores, stem, terms

# The vocabulary of reporting, which every theme shares.
_REPORTING = frozenset(
    map(
        stem,
        """able account across additional adult analysis appear approach article aspect
        association author average base broad brought case central certain change clear common
        compare conclusion condition consistent context contribute control correlation cost
        current cut data decrease degree demonstrate difference different direct effect emerge
        event evidence example experience explain express extent face factor feel fell finding
        first focus follow form found frequent function general given greater grew group help
        high higher highest highlight identify impact important include increase indicate
        indirect individual influence involve key large less level like likely limited link
        lose low lower lowest main major make many mean measure mediate mild million model
        moderate multiple need negative number observe often outcome overall participant
        part particular pattern people per percent play point population positive possible
        potential predict predictor present provide range rate rather reduce reflect regard
        regression related relation relationship relative remain report require research
        respectively respondent response result reveal review role rose sample scale score
        second several severe show significant similar small specific statistical strong
        stronger strongest student study substantial suggest take term test third three time
        total toward two type use value variable variance various way weak well year""".split(),
    )
)
_NOT_A_NOUN = re.compile(r"(?:ly|ed|ive|ous|ful|able|ical|ial|tal|nal|ral|est|ic|ize|ise)$")
_BEFORE_A_VERB = frozenset(
    "to can could may might must should will would not that which who they we it".split()
)
_NEAR_ENOUGH = 0.15
_MOST_NAMES = 3

Key = tuple[str, ...]
"""The stems of a phrase."""
Group = tuple[list[str], list[int]]
"""A theme's names and its members."""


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
    texts: Sequence[str],
    vectors: Scores,
    subject: Collection[str],
    size: int,
    most: int,
    sources: Sequence[str] = (),
) -> list[Cluster]:
    """Themes of about `size` texts, the largest first. Texts that fit none come last, with no name.

    Each theme grows from phrases that its texts share, so its name is true of them. A phrase
    counts for more the more of their `sources` use it.
    """
    seeds = _seeds(
        [_phrases(text, subject) for text in texts],
        vectors,
        sources or list(map(str, range(len(texts)))),
    )
    if not seeds:
        return [Cluster("", tuple(range(len(texts))))]
    # What all texts share is the subject. Themes lie in what is left.
    centred = _unit(vectors - vectors.mean(axis=0))
    groups = _merge(seeds, centred, max(1, min(most, round(len(texts) / size))))
    centres = _unit(np.array([centred[members].mean(axis=0) for _, members in groups]))
    placed = {number for _, members in groups for number in members}
    others: list[int] = []
    for number in sorted(set(range(len(texts))) - placed):
        likeness = centres @ centred[number]
        (groups[int(likeness.argmax())][1] if likeness.max() > _NEAR_ENOUGH else others).append(
            number
        )
    themes = [
        Cluster(_name(names), tuple(members))
        for names, members in sorted(groups, key=lambda g: -len(g[1]))
    ]
    return themes + [Cluster("", tuple(others))] * bool(others)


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


def _seeds(
    phrases: Sequence[dict[Key, str]], vectors: Scores, sources: Sequence[str]
) -> list[Group]:
    """Take the phrase that best holds texts together, and repeat with the texts that are left."""
    left = set(range(len(phrases)))
    seeds: list[Group] = []
    while True:
        holders: dict[Key, list[int]] = {}
        for number in sorted(left):
            for key in phrases[number]:
                holders.setdefault(key, []).append(number)
        worth = {
            key: (
                math.sqrt(len({sources[n] for n in rows}) - 0.5)
                * (1 + 0.4 * (len(key) > 1))
                * (0.3 + float((vectors[rows] @ vectors[rows].T).min()))
            )
            for key, rows in holders.items()
            if len(rows) > 1 or (len(phrases) < 4 and not seeds)
        }
        if not worth:
            return seeds
        best = max(worth, key=lambda key: worth[key])
        # "Adaptive coping" and "coping" are one theme, under the shorter name.
        name = phrases[holders[best][0]][best]
        for n, ([other], members) in enumerate(seeds):
            if tuple(terms(other))[-len(best) :] == best:
                seeds[n] = ([name], members + holders[best])
                break
        else:
            seeds.append(([name], holders[best]))
        left -= set(holders[best])


def _merge(groups: list[Group], vectors: Scores, count: int) -> list[Group]:
    """Ward's method, but no theme gets more names than a heading can hold."""
    while len(groups) > count:
        centres = [vectors[members].mean(axis=0) for _, members in groups]
        costs = {
            (a, b): (
                float(((centres[a] - centres[b]) ** 2).sum())
                / (1 / len(groups[a][1]) + 1 / len(groups[b][1]))
            )
            for a, b in combinations(range(len(groups)), 2)
            if len(groups[a][0]) + len(groups[b][0]) <= _MOST_NAMES
        }
        if not costs:
            break
        a, b = min(costs, key=lambda pair: costs[pair])
        names, members = groups.pop(b)
        groups[a] = (groups[a][0] + names, groups[a][1] + members)
    return groups


def _phrases(text: str, subject: Collection[str]) -> dict[Key, str]:
    """The text's likely noun phrases of up to three words, by their stems."""
    found: dict[Key, str] = {}
    run: list[str] = []
    opener = ""
    for word in [*re.findall(r"[\u3400-\u9fff]{2,4}|[^\W\d_]+(?:[-‐][^\W\d_]+)*|\S", text), "."]:
        lower = word.lower()
        is_verb = lower.endswith(("ed", "ly")) and "-" not in lower
        if (
            len(word) > 1 + word.isascii()
            and lower not in STOP_WORDS
            and not is_verb
            and stem(re.split("[-‐]", lower)[-1]) not in _REPORTING
        ):
            run.append(word if word[1:] != lower[1:] else lower)
            continue
        run = run[opener in _BEFORE_A_VERB :]
        # A noun phrase ends with its noun. One that ends with the subject only qualifies it.
        if run and not _NOT_A_NOUN.search(run[-1]) and not set(terms(run[-1])[-1:]) <= set(subject):
            for start in range(max(0, len(run) - 3), len(run)):
                found.setdefault(tuple(terms(" ".join(run[start:]))), " ".join(run[start:]))
        run, opener = [], "" if lower == "to" and opener.endswith("ed") else lower
    return found


def _name(names: list[str]) -> str:
    name = " & ".join(filter(None, (", ".join(names[:-1]), names[-1])))
    return name[0].upper() + name[1:]
