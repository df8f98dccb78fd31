"""A local entailment model as the judge of claims. It needs the extra `nli`."""

import asyncio
import math
import threading
from collections.abc import Sequence
from typing import Any, NamedTuple

from tools.errors import BadInput
from tools.ranking.lexical import language_of, terms
from tools.reading.sentences import split_sentences
from tools.records.claim import Claim, Ruling

# Calibrated on one half of SciFact. benchmarks/claims.py reports on the other.
SUPPORTED_ABOVE = 12.5
DISSENT_WEIGHT, SHARED_WEIGHT = 0.6, 16
LEAST_ENTAILMENT = -2.0
CONTRADICTED_ABOVE = 3.0
LEAST_SHARED_TO_CONTRADICT = 0.5
_NEAREST = 3


class Scores(NamedTuple):
    entailment: float
    contradiction: float
    """Both are log odds, given the nearest sentences together."""
    dissent: float
    """The highest log odds of contradiction that one of them gives alone."""
    shared: float
    """The share of the claim's words that the passages have."""
    passage: int

    @property
    def support(self) -> float:
        """The model is apt to accept a claim about something that the source never names.

        Missing words therefore count against a claim. Shared ones never carry it without the model.
        """
        if self.entailment <= LEAST_ENTAILMENT:
            return -math.inf
        return self.entailment - DISSENT_WEIGHT * self.dissent + SHARED_WEIGHT * self.shared


class EntailmentJudge:
    def __init__(self, name: str) -> None:
        self.name = name
        self._lock = threading.Lock()
        self._loaded: tuple[Any, Any] | None = None

    async def rule(self, claims: Sequence[Claim]) -> list[Ruling | None]:
        # The model reads English, and has no notion of a warranted inference.
        return [
            (
                _ruling(await asyncio.to_thread(self.scores, claim))
                if language_of(claim.text) in ("en", "") and claim.kind != "inference"
                else None
            )
            for claim in claims
        ]

    def scores(self, claim: Claim) -> Scores:
        wanted = set(terms(claim.text))
        sentences = [
            (n, each)
            for n, passage in enumerate(claim.passages)
            for each in split_sentences(passage.text)
        ]
        nearest = sorted(
            range(len(sentences)), key=lambda n: -len(wanted.intersection(terms(sentences[n][1])))
        )[:_NEAREST]
        entailment, contradiction = self.odds(
            " ".join(sentences[n][1] for n in sorted(nearest)), claim.text
        )
        shared = len(wanted.intersection(terms(" ".join(text for _, text in sentences)))) / max(
            len(wanted), 1
        )
        singly = len(nearest) > 1 and entailment > LEAST_ENTAILMENT
        dissent = (
            max(self.odds(sentences[n][1], claim.text)[1] for n in nearest)
            if singly
            else contradiction
        )
        return Scores(entailment, contradiction, dissent, shared, sentences[nearest[0]][0])

    def odds(self, premise: str, hypothesis: str) -> tuple[float, float]:
        """The log odds of entailment and of contradiction."""
        import torch

        with self._lock, torch.inference_mode():
            tokenizer, model = self._loaded = self._loaded or self._load()
            logits = model(
                **tokenizer(
                    premise, hypothesis, truncation=True, max_length=512, return_tensors="pt"
                )
            ).logits[0]
            odds = torch.logit(logits.softmax(0), eps=1e-6)
        labels = {name.lower(): number for name, number in model.config.label2id.items()}
        return float(odds[labels["entailment"]]), float(odds[labels["contradiction"]])

    def _load(self) -> tuple[Any, Any]:
        import torch
        import transformers

        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            model = transformers.AutoModelForSequenceClassification.from_pretrained(
                self.name, dtype=torch.float32
            )
            return transformers.AutoTokenizer.from_pretrained(self.name), model.eval()
        except (OSError, ValueError) as error:
            raise BadInput(
                f"The entailment model {self.name} could not be loaded. Check the connection, or"
                " set CITEBOUND_ENTAILMENT=false."
            ) from error


def _ruling(scores: Scores) -> Ruling:
    if scores.support > SUPPORTED_ABOVE:
        return Ruling(
            verdict="supported",
            reason="the entailment model finds it entailed",
            passage=scores.passage,
        )
    if scores.contradiction > CONTRADICTED_ABOVE and scores.shared > LEAST_SHARED_TO_CONTRADICT:
        return Ruling(
            verdict="contradicted",
            reason="the entailment model finds the opposite stated",
            passage=scores.passage,
        )
    return Ruling(
        verdict="unsupported",
        reason="the entailment model does not find it entailed",
        passage=scores.passage,
    )
