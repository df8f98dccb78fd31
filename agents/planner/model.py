"""The plan as a model proposes it, numbered and bounded by code."""

from dataclasses import dataclass

from pydantic import Field

from agents.planner.keyless import report_language
from tools.models.gateway import Gateway
from tools.models.prose import heading
from tools.models.replies import Reply
from tools.papers.questions import concepts
from tools.records.plan import Plan, Question, Theme
from tools.records.request import Request

MOST_THEMES = 5
MOST_QUESTIONS_PER_THEME = 3
MOST_CONCEPTS = 4


class PlannedQuestion(Reply):
    text: str = Field(min_length=1)
    search_terms: list[str] = Field([], description="Words that a passage answering it would use")
    builds_on: list[int] = Field([], description="Earlier questions that it needs, counted from 1")


class PlannedTheme(Reply):
    name: str = Field(min_length=1, description="A section heading of a few words")
    foundational: bool = Field(False, description="Whether the other themes rest on it")
    questions: list[PlannedQuestion] = Field(min_length=1)


class Concept(Reply):
    terms: list[str] = Field(description="One core concept, then its synonyms")


class ResearchPlan(Reply):
    title: str = Field(description="A neutral title that states no finding")
    themes: list[PlannedTheme] = Field(min_length=1)
    concepts: list[Concept] = []


@dataclass
class ModelPlanner:
    gateway: Gateway

    async def plan(self, request: Request) -> Plan:
        language = report_language(request)
        reply = await self.gateway.ask(
            "planner",
            "plan",
            ResearchPlan,
            question=request.question,
            language=language,
            chinese=request.source_languages in ("zh", "bilingual"),
        )
        themes: list[Theme] = []
        questions: list[Question] = []
        for planned in {heading(each.name): each for each in reply.themes[:MOST_THEMES]}.values():
            theme_id = f"T{len(themes) + 1}"
            name = heading(planned.name) or heading(planned.questions[0].text)
            themes.append(Theme(id=theme_id, name=name, foundational=planned.foundational))
            for each in planned.questions[:MOST_QUESTIONS_PER_THEME]:
                number = len(questions) + 1
                questions.append(
                    Question(
                        id=f"Q{number}",
                        text=heading(each.text),
                        theme_id=theme_id,
                        depends_on=tuple(f"Q{n}" for n in each.builds_on if 0 < n < number),
                        search_hints=tuple(each.search_terms[:8]),
                    )
                )
        named = [
            tuple(filter(None, (term.strip(" ,;") for term in each.terms[:6])))
            for each in reply.concepts[:MOST_CONCEPTS]
        ]
        return Plan(
            question=request.question,
            title=heading(reply.title) or request.question,
            language=language,
            themes=tuple(themes),
            questions=tuple(questions),
            concepts=tuple(filter(None, named)) or concepts(request.question),
        )
