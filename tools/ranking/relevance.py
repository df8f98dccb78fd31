"""Ranks texts against a question, by words and by meaning."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from tools.journal import Journal
from tools.ranking.lexical import Bm25, Scores, language_of, terms

MOST_EMBEDDED = 2500
"""Embedding is slow, so only this many texts, the best by BM25, are embedded."""
_MOST_FEEDBACK = 40


class Encoder(Protocol):
    problem: str

    def embed(self, texts: Sequence[str]) -> Scores | None: ...


@dataclass(frozen=True)
class Ranking:
    relevance: Scores
    """From 0 to 1. It orders the texts, and is comparable only within one ranking."""
    similarity: Scores
    """The cosine to the question, or NaN for a text that was not embedded."""
    index: Bm25


@dataclass
class Ranker:
    encoder: Encoder
    journal: Journal

    async def vectors(self, texts: Sequence[str]) -> Scores | None:
        """None if the texts must be ranked by their words alone. The journal says why."""
        if not texts:
            return None
        if sum(not self._is_english(text) for text in texts) * 2 > len(texts):
            self._note_foreign()
            return None
        vectors = await asyncio.to_thread(self.encoder.embed, texts)
        if vectors is None:
            self.journal.notice(f"Texts were ranked by their words alone: {self.encoder.problem}.")
        return vectors

    async def rank(self, question: str, titles: Sequence[str], texts: Sequence[str]) -> Ranking:
        """Fuse both rankings, then pull up the texts that resemble the best ones."""
        index, title_index = await asyncio.to_thread(lambda: (Bm25(texts), Bm25(titles)))
        by_words = _standard(index.scores(terms(question))) + 0.5 * _standard(
            title_index.scores(terms(question))
        )
        best_first = np.argsort(-by_words, kind="stable")[:MOST_EMBEDDED]
        chosen = [int(n) for n in best_first if self._is_english(texts[n])]
        if len(chosen) < len(best_first):
            self._note_foreign()
        asked = await self.vectors([question]) if chosen else None
        vectors = None if asked is None else await self.vectors([texts[n] for n in chosen])
        similarity = np.full(len(texts), np.nan, np.float32)
        score = _standard(by_words)
        if asked is not None and vectors is not None:
            similarity[chosen] = vectors @ asked[0]
            score = _standard(_spread(similarity[chosen], chosen, score) + 0.4 * score)
        top = [int(n) for n in np.argsort(-score)[: min(_MOST_FEEDBACK, len(texts) // 10)]]
        if len(top) >= 3:
            score = score + 0.7 * _standard(index.scores(index.typical_terms(top, 60)))
            rows = [row for row, n in enumerate(chosen) if n in top]
            if vectors is not None and rows:
                score = score + 1.5 * _spread(
                    vectors @ vectors[rows].mean(axis=0), chosen, _standard(score)
                )
        return Ranking((1 / (1 + np.exp(-_standard(score)))).astype(np.float32), similarity, index)

    def _is_english(self, text: str) -> bool:
        return language_of(text[:400]) in ("en", "")

    def _note_foreign(self) -> None:
        self.journal.notice("Text that is not in English was ranked by its words alone.")


def _standard(scores: Scores) -> Scores:
    return np.asarray((scores - scores.mean()) / (scores.std() or 1), np.float32)


def _spread(scores: Scores, numbers: list[int], fallback: Scores) -> Scores:
    """Put the embedded texts' scores on the scale of the others', which keep their own."""
    spread = fallback.copy()
    spread[numbers] = _standard(scores) * (fallback[numbers].std() or 1) + fallback[numbers].mean()
    return spread
