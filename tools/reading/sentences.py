"""Sentence boundaries, as offsets."""

import re

from sentencex import get_sentence_boundaries

# A raised citation number arrives glued to the full stop, where the splitter does not see an end.
_AFTER_CITATION = re.compile(r"(?<=[a-z)%]{2}\.) ?\d{1,3}(?:[,–-] ?\d{1,3})*\s+(?=[A-Z][a-z]* )")
_ABBREVIATION = re.compile(
    r"(?:\b(?:al|approx|bzw|ca|cf|Eq|Figs?|ggf|inkl|Mio|Mrd|No|Nr|pp|resp|Tab|Tsd|vgl|vs)|"
    r"\b(?:e\. ?g|i\. ?e|z\. ?B|d\. ?h|u\. ?a)|\b\d{1,2}(?=\.\s+(?:Januar|Februar|März|April|Mai|"
    r"Juni|Juli|August|September|Oktober|November|Dezember|Quartal)\b(?! [a-z])))\.\s*"
)
_GOES_ON = re.compile(r"(?<!。)(?:[a-z]+\b|[,;)])")


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """The start and end of each sentence of one paragraph."""
    not_ends = {found.end() for found in _ABBREVIATION.finditer(text)}
    ends = {each["end_index"] for each in get_sentence_boundaries("en", text)}
    ends |= {
        found.end() for found in _AFTER_CITATION.finditer(text)
        if not {found.start(), found.start() + 1} & not_ends
    }  # fmt: skip
    spans, start = [], 0
    for end in sorted(ends | {len(text)}):
        piece = text[start:end]
        if end < len(text) and (end in not_ends or _GOES_ON.match(text, end)):
            continue
        if piece.strip():
            spans.append((start + len(piece) - len(piece.lstrip()), start + len(piece.rstrip())))
        start = end
    return spans


def split_sentences(text: str) -> list[str]:
    return [line[start:end] for line in text.splitlines() for start, end in sentence_spans(line)]
