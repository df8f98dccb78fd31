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
