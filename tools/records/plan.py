"""What a run sets out to learn."""

from tools.records.base import Record


class Theme(Record):
    id: str
    name: str
    foundational: bool = False


class Question(Record):
    id: str
    text: str
    theme_id: str
    depends_on: tuple[str, ...] = ()
    search_hints: tuple[str, ...] = ()
    subjects: tuple[tuple[str, ...], ...] = ()
    """With no model to match facts to it: what an answer must mention, each in its alternatives."""
    depth: int = 1
    """The iteration that asked it. Those of later iterations are derived, and have the rest."""
    parent: str | None = None
    serves: str = ""
    """The original question that its facts count towards."""
    based_on: str = ""
    evidence_required: str = ""

    @property
    def query(self) -> str:
        return " ".join([self.text, *self.search_hints])


class Plan(Record):
    question: str
    title: str
    language: str
    themes: tuple[Theme, ...]
    questions: tuple[Question, ...]
    concepts: tuple[tuple[str, ...], ...]
    """The core concepts, each with its synonyms."""
    is_trend: bool = False

    @property
    def original_questions(self) -> list[Question]:
        return [question for question in self.questions if question.depth == 1]

    def asked(self, question_id: str) -> Question:
        return next(question for question in self.questions if question.id == question_id)
