"""With no model, the plan is the question's own clauses."""

from tools.papers.questions import FRAMING, answer_words, clauses, concepts
from tools.ranking.lexical import language_of, terms
from tools.records.plan import Plan, Question, Theme
from tools.records.request import Request


def report_language(request: Request) -> str:
    detected = language_of(request.question)
    return request.language or (detected if detected in ("de", "zh") else "en")


class KeylessPlanner:
    async def plan(self, request: Request) -> Plan:
        asked = list(enumerate(clauses(request.question), 1))
        return Plan(
            question=request.question,
            title=request.question,
            language=report_language(request),
            themes=tuple(Theme(id=f"T{n}", name=text, foundational=n == 1) for n, text in asked),
            questions=tuple(
                Question(
                    id=f"Q{n}",
                    text=text,
                    theme_id=f"T{n}",
                    search_hints=tuple(answer_words(text)),
                    subjects=concepts(text) if set(terms(text)) - FRAMING else (),
                )
                for n, text in asked
            ),
            concepts=concepts(request.question),
        )
