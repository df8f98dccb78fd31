"""With no model, a fact is one of the paper's own finding sentences, quoted whole."""

from collections.abc import Sequence
from dataclasses import dataclass

from agents.gatherer.selection import Excerpt
from tools.claims.figures import figures
from tools.papers.findings import is_paper, quotable
from tools.papers.profile import profile
from tools.papers.questions import subject_terms
from tools.ranking.lexical import overlap, terms
from tools.ranking.relevance import Ranker
from tools.records.evidence import Fact
from tools.records.plan import Plan, Question

MOST_PER_QUESTION = 4
LEAST_FINDING_SCORE = 2.0
LEAST_SIMILARITY = 0.33
_REPEATS = 0.45


@dataclass
class KeylessExtractor:
    ranker: Ranker

    async def extract(
        self, plan: Plan, excerpts: Sequence[Excerpt]
    ) -> list[tuple[Excerpt, list[Fact]]]:
        return [(excerpt, await self._facts(plan, excerpt)) for excerpt in excerpts]

    async def _facts(self, plan: Plan, excerpt: Excerpt) -> list[Fact]:
        document = excerpt.document
        found = [each for number, each in quotable(document).items() if number in excerpt.numbers]
        # Notes and web pages state their facts plainly. A trend report wants those with figures.
        candidates = [
            excerpt.fact(span, weight=score)
            for span, score in found
            if (
                figures(document.quote(span))
                if plan.is_trend
                else score >= LEAST_FINDING_SCORE or not is_paper(document)
            )
        ]
        chosen: list[Fact] = []
        for fact in sorted(
            await self._on_topic(plan, excerpt, candidates), key=lambda f: -f.weight
        ):
            siblings = sum(other.question_id == fact.question_id for other in chosen)
            if siblings < MOST_PER_QUESTION and all(
                overlap(fact.quote, f.quote) < _REPEATS for f in chosen
            ):
                chosen.append(fact)
        if chosen and excerpt.first_reading and not plan.is_trend:
            chosen += [
                excerpt.fact(document.spans[number], aspect=aspect, statement=phrase)
                for aspect, number, phrase in profile(document)
            ]
        return chosen

    async def _on_topic(self, plan: Plan, excerpt: Excerpt, facts: list[Fact]) -> list[Fact]:
        """The facts that speak of the subject, each given to the question that it answers best."""
        subject = set(subject_terms(plan.question))
        asked = await self.ranker.vectors([plan.question]) if facts else None
        vectors = (
            None if asked is None else await self.ranker.vectors([fact.quote for fact in facts])
        )
        kept = []
        for row, fact in enumerate(facts):
            words = set(terms(fact.quote))
            shared = len(words & subject)
            if asked is None or vectors is None:
                closeness, on_topic = (
                    shared / (len(subject) + 1),
                    shared >= min(2, (len(subject) + 1) // 2),
                )
            else:
                closeness = float(vectors[row] @ asked[0])
                on_topic = closeness >= LEAST_SIMILARITY + (0 if shared else 0.1)
            fits = [_fit(question, words, subject, plan) for question in excerpt.questions]
            on_topic = on_topic or (plan.is_trend and max(fits) > 0)
            # A later reading looks for particular answers, not for anything on the subject.
            if on_topic and (excerpt.first_reading or max(fits) > 0):
                question = (
                    excerpt.questions[fits.index(max(fits))] if max(fits) else plan.questions[0]
                )
                weight = round(fact.weight + 5 * closeness + min(max(fits), 2) / 4, 2)
                kept.append(fact.but(question_id=question.serves or question.id, weight=weight))
        return kept


def _fit(question: Question, words: set[str], subject: set[str], plan: Plan) -> float:
    """How many of the question's own words a sentence has. The first clause names the subject."""
    if plan.is_trend:
        return len(words.intersection(terms(" ".join(question.search_hints))))
    own = set(terms(question.query))
    if question.id == plan.questions[0].id:
        return min(len(words & (own - subject)), 1) * 0.9
    named = [term for group in question.subjects for each in group for term in terms(each)]
    if named and words.isdisjoint(named):
        return 0
    return len(words & (own - set(terms(plan.questions[0].text))))
