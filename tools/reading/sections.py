"""Tells which part of a paper a heading opens."""

import re

from tools.records.document import Part

_NUMBERING = re.compile(r"^(?:\d+(?:\.\d+)*\.?|[IVX]+\.|[一二三四五六七八九十]+、)\s*\|?\s*")
_PARTS: tuple[tuple[Part, str], ...] = (
    (
        "references",
        r"(references?( list| and notes)?|bibliography|works cited|literature cited|"
        r"literatur(verzeichnis)?|参考文献|參考文獻)$",
    ),
    ("abstract", r"(abstract|zusammenfassung|摘要)$"),
    (
        "back",
        r"acknowledge?ments?|funding( statement| information| sources?)?$|financial support$|"
        r"authors?.{0,3} (contributions?|details|information|affiliations)|"
        r"(potential )?conflicts? of interests?|competing interests?|declarations?( of .*)?$|"
        r"data (and code )?availability|availability of data|ethics (statement|approval)|"
        r"publisher.s note|disclosures?$|supplementary (materials?|information|data)|"
        r"supporting information|orcid|consent (for|to) |abbreviations$|generative ai statement|"
        r"open peer review|informed consent statement|institutional review board|credit author|"
        r"endnotes?$",
    ),
    ("limitations", r"(study |strengths?,? (and |& )?)?limitations?\b|einschränkungen|局限"),
    (
        "introduction",
        r"(introduction|background|literature review|related work|theoretical "
        r"(background|framework)|einleitung|hintergrund)\b|引言|前言",
    ),
    (
        "methods",
        r"((materials?|patients|subjects|data) (and|&) methods?|(research )?method(s|ology)?|"
        r"study design|experimental( setup)?|methoden?|methodik)( and \w+)?$|(研究)?方法$",
    ),
    ("results", r"((main |key )?(results?|findings)|ergebnisse)( and \w+)?$|(研究)?[结結]果$"),
    ("discussion", r"((general )?discussion|diskussion|interpretation)( and \w+)?$|[讨討][论論]"),
    (
        "conclusion",
        r"(summary and )?conclu(sions?|ding remarks)\b|fazit|schlussfolgerung|[结結][论論]",
    ),
    ("body", r"appendi(x|ces)\b"),
)
_PATTERNS = tuple((part, re.compile(pattern)) for part, pattern in _PARTS)

# The label that opens each part of a structured abstract.
ABSTRACT_LABEL = re.compile(
    r"(?i:abstract|background(?:/objectives?)?|introduction|objectives?|aims?|purpose|methods?|"
    r"materials and methods|results?|findings|discussion|implications?|interpretation|"
    r"conclusions?)"
    r"(?:\s*[:.]\s+|\s+(?=[A-Z][a-z]*\b))"
)


def part_of(heading: str) -> Part | None:
    name = _NUMBERING.sub("", heading.strip()).lower().strip(" :：.*")
    if re.fullmatch(r"(\w )+\w", name):
        name = name.replace(" ", "")
    return next((part for part, pattern in _PATTERNS if pattern.match(name)), None)
