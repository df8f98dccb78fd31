"""Rechecks a finished run offline: its hashes, its spans, and its report against its evidence."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from tools.claims.rules import missing_figures
from tools.errors import BadInput
from tools.files import read_bytes, read_text
from tools.records.claim import Claim, Passage
from tools.render.escaping import markdown
from tools.runs.evidence_file import EvidenceFile
from tools.runs.files import EVIDENCE_FILE
from tools.runs.stored import NewerFormat, open_stored
from tools.storage import sha256


def audit(folder: Path) -> list[str]:
    """The problems found. None means that the report is as it was verified."""
    try:
        evidence = open_stored(folder, EVIDENCE_FILE, EvidenceFile)
    except BadInput as error:
        if isinstance(error, NewerFormat) or not (folder / "report.md").is_file():
            raise
        return [str(error)]
    return [*_sources(folder, evidence), *_sentences(evidence), *_reports(folder, evidence)]


def inside(folder: Path, name: str) -> Path | None:
    """A file that a run names, if it is really in the run's folder."""
    path = (folder / name).resolve()
    return path if path.is_relative_to(folder.resolve()) and path.is_file() else None


def _sources(folder: Path, evidence: EvidenceFile) -> Iterator[str]:
    texts: dict[str, str] = {}
    for source in evidence.sources:
        if not (path := inside(folder, source.text_file)):
            yield f"{source.text_file} is missing from the folder"
            continue
        data = read_bytes(path).replace(b"\r\n", b"\n")  # Git on Windows changes line ends.
        texts[source.id] = data.decode(errors="replace")
        if sha256(data) != source.text_sha256:
            yield f"{source.text_file} has changed since it was read"
    listed = {source.id for source in evidence.sources}
    for fact in evidence.facts:
        if fact.source_id not in listed:
            yield f"fact {fact.id} names the unknown source {fact.source_id}"
        elif fact.source_id in texts and not (
            fact.quote and texts[fact.source_id][fact.start : fact.end] == fact.quote
        ):
            yield f"the quote of fact {fact.id} is not at its place in source {fact.source_id}"


def _sentences(evidence: EvidenceFile) -> Iterator[str]:
    labels = {source.id: source.label for source in evidence.sources}
    passages = {
        f.id: Passage(text=f.quote, context=f"{labels.get(f.source_id)}; {f.context}")
        for f in evidence.facts
    }
    if not evidence.sentences:
        yield f"{EVIDENCE_FILE} lists no sentences"
    for sentence in evidence.sentences:
        if not sentence.fact_ids or not passages.keys() >= set(sentence.fact_ids):
            yield f"a sentence cites no fact in the evidence: {sentence.text}"
        elif sentence.verdict == "contradicted":
            yield f"a contradicted sentence is published: {sentence.text}"
        elif sentence.verdict == "supported":
            claim = Claim(
                text=sentence.text, passages=tuple(passages[each] for each in sentence.fact_ids)
            )
            for figure in missing_figures(claim):
                yield (
                    f'"{figure.text}" is not in the quotes that this sentence cites:'
                    f" {sentence.text}"
                )


def _reports(folder: Path, evidence: EvidenceFile) -> Iterator[str]:
    for name in dict.fromkeys(["report.md", *evidence.report_sha256]):
        if not (path := inside(folder, name)):
            yield f"{name} is missing from the folder"
            continue
        text = read_text(path)
        if name == "report.md":
            text_of_cells = text.replace(r"\|", "|")
            for sentence, times in Counter(each.text for each in evidence.sentences).items():
                # Some styles put the citation before the full stop.
                if text_of_cells.count(markdown(sentence.rstrip(".。")).lstrip("\\")) < times:
                    yield f"report.md no longer has this checked sentence: {sentence}"
        if sha256(text) != evidence.report_sha256.get(name):
            yield f"{name} has changed since it was verified"
