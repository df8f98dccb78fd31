"""Words, stems and BM25."""

import logging
import math
import re
import threading
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import Stemmer
from numpy.typing import NDArray

Scores = NDArray[np.float32]

_ENGLISH = frozenset(
    """a about above after again against all also although am among an and any are as at be because
    been before being below between both but by can could did do does doing during each either et
    al even for from further had has have having he her here his how however i if in into is it its
    itself may me might more most much must my neither no nor not of off on one only or other our
    out over own per same shall she should since so some such than that the their them then there
    therefore these they this those through thus to too under until up upon us very via was we were
    what when where whereas whether which while who whom whose why will with within without would
    yet you your""".split()
)
_GERMAN = frozenset(
    """aber als auch auf aus bei bis das dass dem den der des die diese dieser durch ein eine einem
    einen einer eines für gibt haben hat im ist mit nach nicht noch nur oder sich sie sind über um
    und unter vom von vor welche welcher werden wie wird wurde wurden zu zum zur""".split()
)
STOP_WORDS = _ENGLISH | _GERMAN
_CJK = "\u3400-\u9fff"
_WORD = re.compile(rf"[{_CJK}]+|[^\W_{_CJK}]+")
_STEMMER = Stemmer.Stemmer("english")
_STEMMER_LOCK = threading.Lock()


@lru_cache(maxsize=200_000)
def stem(word: str) -> str:
    word = re.sub(
        r"(?<=\w{3})our(?=s?$|al)", "or", re.sub(r"(?<=\w{3})is(?=e[ds]?$|ation|ing)", "iz", word)
    )
    with _STEMMER_LOCK:
        return str(_STEMMER.stemWord(word))


def words(text: str) -> list[str]:
    """Lower-case words. Chinese, which has no spaces, gives overlapping pairs."""
    found: list[str] = []
    for word in _WORD.findall(text.lower()):
        if "\u3400" <= word[0] <= "\u9fff":
            found += [word[n : n + 2] for n in range(max(1, len(word) - 1))]
        else:
            found.append(word)
    return found


def terms(text: str) -> list[str]:
    """The stems of the words that carry meaning."""
    return [stem(word) for word in words(text) if word not in STOP_WORDS and len(word) > 1]


def overlap(first: str, second: str) -> float:
    """The Jaccard share of two texts' terms."""
    a, b = set(terms(first)), set(terms(second))
    return len(a & b) / len(a | b) if a and b else 0.0


def language_of(text: str) -> str:
    """ "en", "de", "zh", "other", or "" when the text is too short to tell."""
    sample = text[:3000]
    if len(re.findall(f"[{_CJK}]", sample)) > 0.2 * len(sample):
        return "zh"
    found = words(sample)
    english = sum(word in _ENGLISH and len(word) > 1 for word in found)
    german = sum(word in _GERMAN for word in found)
    if german > max(english, 1):
        return "de"
    if english and english >= 0.08 * len(found):
        return "en"
    foreign = sum(char.isalpha() and not char.isascii() for char in sample) > 0.03 * len(sample)
    return "other" if foreign or len(found) > 60 else ""


class Bm25:
    def __init__(self, texts: Sequence[str]) -> None:
        import bm25s

        logging.getLogger("bm25s").setLevel(logging.WARNING)  # It sets itself to DEBUG.
        self.terms = [terms(text) for text in texts]
        self._frequency = Counter(term for each in self.terms for term in set(each))
        self._index = bm25s.BM25()
        if self._frequency:
            self._index.index(self.terms, show_progress=False)

    def scores(self, query: Sequence[str]) -> Scores:
        if not (known := [term for term in query if term in self._frequency]):
            return np.zeros(len(self.terms), np.float32)
        return np.asarray(self._index.get_scores(known), np.float32)

    def rarity(self, term: str) -> float:
        return math.log((len(self.terms) + 1) / (self._frequency[term] + 0.5))

    def typical_terms(self, numbers: Sequence[int], most: int) -> list[str]:
        """The terms that set these texts apart from the rest."""
        counts = Counter(term for n in numbers for term in dict.fromkeys(self.terms[n]))
        shared = [term for term, count in counts.items() if count > 1 and not term.isdigit()]
        return sorted(shared, key=lambda term: -counts[term] * self.rarity(term))[:most]
