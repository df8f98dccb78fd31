"""One model call writes one section. Code decides what of it may enter the draft."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal, NamedTuple

from pydantic import Field

from agents.drafter.material import Material
from tools.claims.figures import figures
from tools.models.gateway import Gateway
from tools.models.prose import prose
from tools.models.replies import Reply
from tools.ranking.lexical import terms
from tools.records.draft import Paragraph, Section, Sentence, SentenceKind, Table, method
from tools.records.evidence import PROFILE, Fact

_MOST_FACTS_PER_SENTENCE = 8
_SAME_CLAIM = 0.6


@dataclass(frozen=True)
class Assignment:
    section: Section
    brief: str
    """Names the instructions in the prompt. With none, code alone fills the section."""
    facts: Sequence[Fact]
    questions: Sequence[str] = ()
    before: Sequence[Paragraph | Table] = ()
    after: Sequence[Paragraph | Table] = ()
    studies: bool = True
    """Whether the writer is shown each source's design, sample and population."""
    if_empty: str = ""
    """What the section says if the facts have nothing for it."""
    labels: Sequence[str] = ()
    """If given, each sentence is an item of a list, under one of these."""


class Written(Reply):
    text: str = Field(description="One sentence, with no citation in it")
    facts: list[int] = Field(description="The numbers of all facts that it rests on")
    kind: Literal["finding", "inference"] = "finding"
    paragraph: int = 1


class SectionText(Reply):
    sentences: list[Written]


class Mended(Reply):
    sentence: int = Field(description="The number of the failed sentence")
    text: str = Field(description="The corrected sentence, or nothing to delete it")
    facts: list[int]


class Corrections(Reply):
    corrections: list[Mended]


class Entry(NamedTuple):
    """A line that the model is shown, with the facts that it may cite for it."""

    group: str
    numbers: tuple[int, ...]
    text: str


@dataclass
class Writer:
    gateway: Gateway
    material: Material

    async def write(
        self,
        assignment: Assignment,
        entries: Sequence[Entry] = (),
        earlier: Section | None = None,
        requests: Sequence[str] = (),
        failed: Sequence[str] = (),
        revision: int = 0,
    ) -> Section:
        """Write the section, or rewrite `earlier` to meet the `requests`."""
        paragraphs: list[Paragraph] = []
        if assignment.brief and (entries := entries or self._entries(assignment)):
            shown, reply = await self.gateway.ask_fitted(
                "drafter",
                "draft_section",
                SectionText,
                entries,
                request=self.material.request,
                plan=self.material.plan,
                assignment=assignment,
                earlier=[s for s in earlier.claims if s.kind != "cell"] if earlier else [],
                requests=requests,
                revision=revision,
            )
            allowed = {number for entry in shown for number in entry.numbers}
            seen: set[str] = set()
            for _, group in groupby(reply.sentences if reply else (), lambda each: each.paragraph):
                sentences = []
                for each in group:
                    # A claim that failed cannot come back under the gentler rules for inference.
                    infers = each.kind == "inference" and not any(
                        _restates(each.text, text) for text in failed
                    )
                    sentence = self._sentence(
                        each.text, each.facts, allowed, "inference" if infers else "claim"
                    )
                    if sentence and sentence.text not in seen:
                        seen.add(sentence.text)
                        sentences.append(sentence)
                paragraphs += (
                    [Paragraph(sentences=tuple(sentences), by_model=True)] if sentences else []
                )
            if earlier and not paragraphs:
                return earlier
        if assignment.labels:
            steps = zip(
                assignment.labels,
                (each for block in paragraphs for each in block.sentences),
                strict=False,
            )
            paragraphs = [
                Paragraph(type="item", label=label, sentences=(each,), by_model=True)
                for label, each in steps
            ]
        if assignment.if_empty and not paragraphs:
            paragraphs = [Paragraph(sentences=(method(assignment.if_empty),), by_model=True)]
        return assignment.section.but(blocks=(*assignment.before, *paragraphs, *assignment.after))

    async def mend(
        self, failed: Sequence[Sentence], revision: int
    ) -> dict[Sentence, Sentence | None]:
        """What becomes of each failed sentence. It keeps its kind, and cites no other source."""
        ledger = self.material.ledger
        items = [
            (sentence, [ledger.fact(each) for each in sentence.fact_ids]) for sentence in failed
        ]
        answers = await self.gateway.ask_each(
            "drafter",
            "mend_sentences",
            Corrections,
            items,
            most=12,
            language=self.material.plan.language,
            revision=revision,
        )
        mended: dict[Sentence, Sentence | None] = {}
        for batch, reply in answers:
            for each in reply.corrections:
                if not 1 <= each.sentence <= len(batch):
                    continue
                old, facts = batch[each.sentence - 1]
                new = self._sentence(each.text, each.facts, set(map(number_of, facts)), old.kind)
                if new or not each.text:
                    mended[old] = new
        return mended

    def _entries(self, assignment: Assignment) -> list[Entry]:
        facts: dict[str, Fact] = {}
        for fact in assignment.facts:
            details = (
                self.material.detail(fact.source_id, aspect)
                for aspect in PROFILE[:3]
                if assignment.studies
            )
            facts |= {each.id: each for each in (*details, fact) if each}
        return [
            Entry(
                self.material.ledger.source(f.source_id).work.label, (number_of(f),), _describe(f)
            )
            for f in facts.values()
        ]

    def _sentence(
        self, text: str, numbers: Sequence[int], allowed: set[int], kind: SentenceKind
    ) -> Sentence | None:
        if not (text := prose(text)):
            return None
        cited = [f"F{n}" for n in dict.fromkeys(numbers) if n in allowed][:_MOST_FACTS_PER_SENTENCE]
        if not cited:
            self.gateway.journal.notice(
                "Sentences that cited no fact shown to the model were left out."
            )
            return None
        return Sentence(
            text=text,
            kind=kind,
            fact_ids=tuple(dict.fromkeys([*cited, *self._samples(text, cited)])),
        )

    def _samples(self, text: str, cited: Sequence[str]) -> list[str]:
        """Writers give a study's size and forget to cite it. That citation is mechanical."""
        sources = {self.material.ledger.fact(each).source_id for each in cited}
        samples = filter(
            None, (self.material.detail(source, "sample") for source in sorted(sources))
        )
        said = [figure for figure in figures(text) if not figure.incidental]
        return [
            f.id
            for f in samples
            if any(a.agrees_with(b) for a in said for b in figures(f.statement))
        ]


def _restates(text: str, claim: str) -> bool:
    wanted = set(terms(claim))
    return len(wanted.intersection(terms(text))) >= _SAME_CLAIM * len(wanted)


def number_of(fact: Fact) -> int:
    return int(fact.id[1:])


def _describe(fact: Fact) -> str:
    if fact.aspect != "finding":
        return f"{fact.aspect}: {fact.statement}"
    return fact.statement + (" (reported from another study)" if fact.secondhand else "")
