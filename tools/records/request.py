"""What a user asks for."""

from typing import Literal

from pydantic import Field, field_validator

from tools import limits
from tools.records.base import Record

PaperType = Literal[
    "imrad", "literature-review", "theoretical", "case-study", "policy-brief", "conference"
]


DeepReview = Literal["auto", "on", "off", "exhaustive"]


class Upload(Record):
    name: str = Field(description="The file's name, such as paper.pdf.")
    text: str = Field("", description="Its content, if it is text.")
    base64: str = Field("", description="Its content in Base64, if it is not.")


class Product(Record):
    name: str
    description: str = ""


class Request(Record):
    """A research question and its options. Only the question is needed."""

    question: str = Field(description="The research question.")
    corpus: list[str] = Field([], description="Files or folders of papers and reference exports.")
    corpus_only: bool = Field(False, description="Use the corpus alone: no search, no look-ups.")
    since: int | None = Field(None, ge=1000, le=2999, description="The earliest year to include.")
    model: str | None = Field(None, description="gemini:NAME, openai:NAME, or none for a digest.")
    kind: Literal["review", "trend"] = Field("review", description="The kind of report.")
    depth: int = Field(
        2,
        ge=1,
        le=3,
        description="1: one pass. 2: pursue urgent gaps. 3: pursue weak patterns too.",
    )
    deep_review: DeepReview = Field(
        "auto", description="Whether to reread sources. With auto, the trigger decides."
    )
    interactive: bool = Field(
        False, description="Pause to approve the plan and each deepening decision."
    )
    language: str | None = Field(
        None,
        pattern=r"^[a-z]{2,3}(-[A-Za-z]{2,4})?$",
        description="The report's language, such as en or de. By default, the question's.",
    )
    max_cost: float | None = Field(None, ge=0, description="The most to spend on models, in USD.")
    until: int | None = Field(None, ge=1000, le=2999, description="The latest year to include.")
    discipline: str | None = Field(None, description="Such as medicine. It chooses the indexes.")
    paper_type: PaperType | None = Field(None, description="Sets how many sources are sought.")
    source_languages: Literal["en", "zh", "bilingual"] | None = Field(
        None, description="The languages of the sources."
    )
    criteria: list[str] = Field([], description="Your own inclusion criteria, in words.")
    exclude_terms: list[str] = Field([], description="Terms that rule a source out.")
    profile: str | None = Field(
        None,
        description=(
            "The evidence profile: cs_ml, general_social_science or humanities_interpretive."
        ),
    )
    industry: str | None = Field(None, description="The industry that a trend report is for.")
    region: str | None = Field(None, description="The region that a trend report is for.")
    products: list[Product] = Field(
        [], description="The products that a trend report may refer to."
    )
    style: str = Field(
        "numbered",
        description="The citation style: numbered, apa, chicago, mla, ieee or vancouver.",
    )
    documents: list[Upload] = Field([], description="Files sent with the request.")

    @field_validator("question")
    @classmethod
    def _is_a_question(cls, text: str) -> str:
        text = " ".join(text.encode(errors="ignore").decode().split())
        if not any(character.isalpha() for character in text):
            raise ValueError("it has no words; write out what you want to know")
        if len(text) > limits.QUESTION_CHARACTERS:
            raise ValueError(f"it is over {limits.QUESTION_CHARACTERS:,} characters; shorten it")
        return text
