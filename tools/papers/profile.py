"""Finds the phrases in which a paper names its design, sample and measure."""

import re
from collections.abc import Iterator

from tools.papers.findings import reports_others
from tools.ranking.lexical import overlap, terms
from tools.records.document import Document
from tools.records.evidence import Aspect

# The most specific design comes first. Each has the family that it belongs to.
DESIGNS = tuple(
    (re.compile(rf"\b(?:{pattern})\b", re.I), family)
    for pattern, family in (
        (r"(?:systematic review and )?meta[-‐ ]analysis", "review"),
        (
            r"(?:systematic|scoping|narrative|rapid|umbrella|integrative)(?: literature)? review",
            "review",
        ),
        (
            (
                r"(?:pilot )?(?:cluster[- ])?randomi[sz]ed,?(?: [\w-]+,?){0,3} (?:trial|"
                r"experiment|study)"
            ),
            "quantitative",
        ),
        (r"mixed[- ]methods?(?: study| design)?", "mixed methods"),
        (
            r"quasi-experiment\w*(?: study| design)?|(?:field|laboratory|natural) experiment",
            "quantitative",
        ),
        (
            (
                r"(?:(?:prospective|retrospective) )?(?:cohort|longitudinal|case[-–]control|"
                r"panel) (?:study|survey)"
            ),
            "quantitative",
        ),
        (r"cross[-‐]sectional(?: [\w-]+)?? (?:study|survey|design)", "quantitative"),
        (
            r"qualitative (?:study|exploration|design|survey|analysis)|(?:semi-structured|"
            r"in-depth) interviews|focus groups|ethnograph\w+",
            "qualitative",
        ),
        (r"case study", "qualitative"),
        (r"simulation study|computational model", "computational"),
        (
            r"(?:online|representative|national|questionnaire|quantitative) (?:surveys?|study)",
            "quantitative",
        ),
        (
            (
                r"^editorial|(?<=this )(?:commentary|essay|perspective|(?:conceptual|"
                r"theoretical) (?:paper|article))"
            ),
            "theoretical",
        ),
    )
)
_COUNT = (
    r"(?<![\w.,–-])(?!(?:19|20)\d\d\b)(?:\d{1,3}(?:,\d{3})+|\d{2,7}|(?i:(?:twenty|thirty|forty|"
    r"fifty|sixty)(?:-\w+)?|ten|eleven|twelve|\w{3,5}teen))"
)
_BETWEEN = r"(?: (?!of\b|and\b|in\b|years?\b|to\b|the\b)[^\W\d][\w‐-]*){0,3}?"
_PEOPLE = re.compile(
    rf"{_COUNT}{_BETWEEN} (?:participants|respondents|patients|adults|students|children|"
    r"adolescents|women|men|people|individuals|residents|households|subjects|pupils|teachers|"
    r"employees|workers|nurses|youths?|volunteers|(?:valid|complete) (?:responses|"
    r"questionnaires)|firms|companies|schools|sites|plots|mice|rats|trees|streets)\b|"
    r"\b[Nn] ?= ?\d[\d,]*\d"
)
_STUDIES = re.compile(rf"{_COUNT}{_BETWEEN} (?:studies|articles|trials|papers|publications)\b")
_MEASURE = re.compile(
    r"(?:(?!The )[A-Z][\w’‐-]+ ){2,6}(?:Scale|Inventory|Questionnaire|Index|Checklist)\b"
)
_SET_ASIDE = re.compile(
    r"exclu|remov|screened|retrieved|duplicate|dropped|withdr|at least|minimum|power", re.I
)
_FINAL = re.compile(r"\b(?:includ|final|analy[sz]ed|total of|completed|met )", re.I)


def family_of(text: str) -> str:
    """The method that a title or an abstract names, or nothing."""
    return next((family for pattern, family in DESIGNS if pattern.search(text)), "")


def describes_study(sentence: str) -> bool:
    return bool(family_of(sentence) or _PEOPLE.search(sentence) or _MEASURE.search(sentence))


def profile(document: Document) -> Iterator[tuple[Aspect, int, str]]:
    """Each aspect that is found, with the number of its span and the phrase itself."""
    own = [
        (number, text)
        for number, span in enumerate(document.spans)
        if span.kind == "prose"
        and span.part in ("abstract", "methods")
        and not reports_others(text := document.quote(span))
    ] or [(n, document.quote(document.spans[n])) for n in document.citable()[:8]]
    title = [
        (n, document.quote(span))
        for n, span in enumerate(document.spans[:40])
        if span.part == "front"
        and len(document.quote(span)) > 15
        and overlap(document.quote(span), document.work.title) > 0.5
    ]
    abstract = [(n, text) for n, text in own if document.spans[n].part == "abstract"]
    design = next(filter(None, map(_design, (title, abstract, own[:25]))), None)
    if design:
        yield "design", design[0], design[1]
    is_review = bool(design and design[2] == "review")
    counts = [
        (number, text, found)
        for number, text in own
        for found in (_STUDIES if is_review else _PEOPLE).finditer(text)
        if not _SET_ASIDE.search(text[max(0, found.start() - 25) : found.end() + 25])
        if "total" in text.lower() or not re.search(r"\b(group|arm|condition)s?\b", text)
        # Several counts written as "n =" are groups, and none of them is the sample.
        if "=" not in found[0] or len(re.findall(r"\b[Nn] ?=", text)) == 1
    ]
    if counts:
        number, _, found = min(
            counts, key=lambda c: (document.spans[c[0]].part != "abstract", not _FINAL.search(c[1]))
        )
        yield "sample", number, found[0]
    named = [
        (n, document.quote(s))
        for n, s in enumerate(document.spans)
        if s.part in ("abstract", "methods") and s.kind == "prose"
    ]
    measures = [(n, m[0]) for n, text in named for m in _MEASURE.finditer(text)]
    # A paper uses many instruments. Its main one is named for the subject in its title.
    subject = set(terms(document.work.title))
    number, phrase = max(
        measures, key=lambda m: len(subject.intersection(terms(m[1]))), default=(0, "")
    )
    if len(subject.intersection(terms(phrase))) >= 2 and not is_review:
        yield "measure", number, phrase


def _design(sentences: list[tuple[int, str]]) -> tuple[int, str, str] | None:
    for pattern, family in DESIGNS:
        for number, text in sentences:
            if (found := pattern.search(text)) and not re.search(
                r"\b(?:future|needed|should)\b", text, re.I
            ):
                return number, found[0], family
    return None
