"""What a user asks for."""

from typing import Literal

from pydantic import Field, field_validator

from tools import limits
from tools.records.base import Record


class Request(Record):
    """A research question and its options. Only the question is needed."""

    question: str = Field(description="The research question.")
    corpus: list[str] = Field([], description="Files or folders of papers and reference exports.")
    corpus_only: bool = Field(False, description="Use the corpus alone: no search, no look-ups.")
    since: int | None = Field(None, ge=1000, le=2999, description="The earliest year to include.")
    model: str | None = Field(None, description="gemini:NAME, openai:NAME, or none for a digest.")
    kind: Literal["review", "trend"] = Field("review", description="The kind of report.")
    language: str | None = Field(
        None,
        pattern=r"^[a-z]{2,3}(-[A-Za-z]{2,4})?$",
        description="The report's language, such as en or de. By default, the question's.",
    )
    max_cost: float | None = Field(None, ge=0, description="The most to spend on models, in USD.")

    @field_validator("question")
    @classmethod
    def _is_a_question(cls, text: str) -> str:
        text = " ".join(text.encode(errors="ignore").decode().split())
        if not any(character.isalpha() for character in text):
            raise ValueError("it has no words; write out what you want to know")
        if len(text) > limits.QUESTION_CHARACTERS:
            raise ValueError(f"it is over {limits.QUESTION_CHARACTERS:,} characters; shorten it")
        return text
