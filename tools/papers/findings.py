"""Tells a paper's own findings from its background, its methods and its account of other work."""

import re

from tools.claims.wording import CITATION
from tools.records.document import Document, Part, Span


def _any(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{words})\b", re.I)


_RESULT = _any(
    r"(?:was|were|is|are|remained) (?:\w+ ){0,4}(?:associated|correlated|related|linked)|"
    r"correlat(?:ed|ions?) (?:with|between)|predict(?:ed|ors?)|mediat(?:ed|es)|moderat(?:ed|es)|"
    r"found|showed|revealed|demonstrated|indicated|reported|observed|emerged|expressed|"
    r"identified|(?:results?|findings|analys[ie]s|data|study|review) (?:\w+ )?(?:shows?|"
    r"suggests?|suggested|indicates?|reveals?)|significantly|(?:was|were|no|not|a) significant|"
    r"higher|lower|greater|more likely|less likely|increased|decreased|reduced|improved|"
    r"outperform(?:s|ed)|achiev(?:es|ed)|rose|fell|grew|saved|cut|did not|no (?:effect|"
    r"difference|change)|zeigten?|ergab(?:en)?|stieg(?:en)?|sank(?:en)?|höher|niedriger|"
    r"signifikant\w*"
)
_CHINESE_RESULT = re.compile("结果|結果|发现|發現|显著|顯著|表明|相关|相關")
_OWN = _any(
    r"we (?:\w+ )?(?:found|show|observed|find)|our (?:\w+ )?(?:results|findings|data|study|"
    r"analys[ie]s)"
)
_STATISTIC = re.compile(r"\b(?:p|r|d|g|b|OR|RR|HR|CI)\s?[=<>≤]|[βρη]\w?\s?=|\d ?%|\b95% ?CI", re.I)
_OTHERS = re.compile(
    r"\bet al\b|\((?:19|20)\d\d[a-z]?[,)]|[a-z)]{2}[.,]\d{1,3}(?:[,–]\d{1,3})*(?: |$)|"
    r"[a-z] \(\d{1,3}(?:[,–] ?\d{1,3})*\)[.,]|(?i:\b(?:previous|prior|earlier|past|other|recent|"
    r"existing|emerging|growing) (?:\w+ )?(?:stud|research|work|literature|evidence|findings)|"
    r"\bha(?:s|ve) (?:\w+ )?been (?:\w+ )?(?:shown|found|linked|associated|reported|identified)|"
    r"\b(?:research|studies) (?:has|have)\b|\bthe authors\b|\baccording to\b|\bincreasingly\b)"
)
_PROCEDURE = _any(
    r"aim(?:s|ed)?|objectives?|purpose|hypothesi[sz]\w+|(?:this|the present|"
    r"the current) (?:[\w-]+ ){0,2}(?:study|paper|review|article) (?:investigat|examin|explor|"
    r"assess|evaluat|test|describ|provid|contribut|address|offer|add|extend)\w+|"
    r"we (?:investigat|examin|explor|assess|evaluat|test|conduct|us|search|recruit|analy[sz]|"
    r"expect|predict)\w+|(?:was|were) (?:\w+ly |then |also )?(?:used|conducted|performed|"
    r"measured|assessed|collected|recruited|calculated|analy[sz]ed|included|excluded|asked|"
    r"administered|screened|computed|coded|entered|tested|examined|surveyed|searched|run|"
    r"applied|removed|retained|estimated|defined|considered|randomi[sz]ed|assigned)|cronbach\w*|"
    r"internal consistency|multicollinearity|model fit|normality|outliers?|missing data|"
    r"could help (?:to )?(?:address|understand)|(?:future|further|more) (?:\w+ )?(?:research|"
    r"stud\w+|work)|limitations?|should|must|needs? to|warranted|essential|recommend\w*|"
    r"little is known|well.known|widely|wealth of|under-?(?:studied|explored)|"
    r"remains? (?:\w+ )?(?:unclear|unknown)|is to \w+|identified \w+ studies|is needed|"
    r"are needed|publication bias|funnel plot|heterogeneity|quality (?:assessment|appraisal)"
)
_POINTS_ELSEWHERE = re.compile(
    r"\b(?:Tables?|Fig(?:ure)?s?\.?|Appendix|Section|Models?|Step|Study|Hypothesis|"
    r"Block) ?S?[\dA-D]\b|\b(?:H|RQ|P)\d|(?i:\b(?:above|below)[,.)]|\b(?:aforementioned|"
    r"the (?:former|latter)|supplement\w+|this (?:association|relationship|effect|finding|"
    r"result|pattern|model|theme|factor|group|difference|approach|interaction)s?|"
    r"these (?!findings|results)\w+|the (?:\w+ )?model|the same)\b)"
)
_LEANS_ON_LAST = re.compile(
    r"(?:This(?! (?:[\w-]+ ){0,2}(?:study|review|meta-analysis|trial))|These(?! (?:findings|"
    r"results) (?:suggest|indicate|show))|Those|That|It|Its|They|Their|He|She|Such|Both|Others?|"
    r"Another|One|Here|Rather|Instead|The (?:other|first|second|third|remaining)|For (?:example|"
    r"instance)|In other words|Dies\w*|Sie|Er|Es)\b",
    re.I,
)
_CONNECTIVE = re.compile(
    r"(?:However|Moreover|Furthermore|Additionally|In addition|Also|Similarly|Likewise|"
    r"Conversely|In contrast|By contrast|Notably|Interestingly|Importantly|Specifically|Finally|"
    r"Lastly|First(?:ly)?|Second(?:ly)?|Third(?:ly)?|Fourth|Thus|Therefore|Hence|Nevertheless|"
    r"Nonetheless|In particular|At the same time|On the other hand|Meanwhile|Further|Indeed|"
    r"As expected|In turn|Consequently), (?!and |but )"
)
_ACRONYM = re.compile(r"(?<!\()\b[A-Z]{2,}[a-z]?[A-Z\d-]*\b")
_WELL_KNOWN = frozenset(
    "AI CI COVID-19 DNA EU GDP HIV HR OR PTSD RR SD SE UK UN US USA WHO".split()
)
_PRIOR: dict[Part, float] = {
    "abstract": 1.7, "conclusion": 1.5, "results": 1, "discussion": 1, "body": 0.5,
    "limitations": -1, "introduction": -2, "methods": -2,
}  # fmt: skip


def reports_others(sentence: str) -> bool:
    return bool(CITATION.search(sentence) or _OTHERS.search(sentence))


def finding_score(sentence: str, part: Part) -> float:
    """Above 2 or so, the sentence probably states a result of the paper's own."""
    result = bool(_RESULT.search(sentence) or _CHINESE_RESULT.search(sentence))
    return (
        _PRIOR.get(part, -3)
        + 1.5 * result
        + 1.0 * bool(_STATISTIC.search(sentence))
        + 0.7 * bool(_OWN.search(sentence))
        - 2.0 * reports_others(sentence)
        - 2.0 * bool(_PROCEDURE.search(sentence))
    )


def is_paper(document: Document) -> bool:
    parts = {span.part for span in document.spans}
    return bool(document.work.doi or parts & {"abstract", "methods", "results"})


def quotable(document: Document) -> dict[int, tuple[Span, float]]:
    """The paper's findings that make sense alone, by span number, each trimmed and scored."""
    abstract = [n for n, span in enumerate(document.spans) if span.part == "abstract"]
    aims = [n for n in abstract[:-1] if _PROCEDURE.search(document.quote(document.spans[n]))]
    background = {
        n for n in abstract if aims and n < aims[0] and n - abstract[0] < len(abstract) / 2
    }
    structured = any(span.part in ("results", "discussion") for span in document.spans)
    found, paper = {}, is_paper(document)
    for number, span in enumerate(document.spans):
        text = document.quote(span)
        if span.kind != "prose" or number in background or _PRIOR.get(span.part, -1) < 0:
            continue
        if structured and span.part == "body":
            continue
        if lead := _CONNECTIVE.match(text):
            span, text = span._replace(start=span.start + lead.end()), text[lead.end() :]
        elif text[:1].islower():
            continue
        # A note or a news page has no findings of its own to tell from those that it passes on.
        own = (
            not (reports_others(text) or _PROCEDURE.search(text))
            if paper
            else not CITATION.search(text)
        )
        if _stands_alone(text) and own:
            jargon = (
                set(_ACRONYM.findall(text))
                - _WELL_KNOWN
                - set(_ACRONYM.findall(document.work.title))
            )
            dense = len(re.findall(r"\d+(?:\.\d+)?", text)) > 10
            closing = 0.4 * (number in abstract[-2:])  # An abstract ends with its conclusion.
            found[number] = (
                span,
                finding_score(text, span.part) + closing - 1.2 * bool(jargon) - dense,
            )
    return found


def _stands_alone(text: str) -> bool:
    length = (
        len(text.split())
        if " " in text and not re.search("[\u4e00-\u9fff]", text)
        else len(text) // 2
    )
    whole = text.endswith((".", "。")) and text.count("(") == text.count(")")
    speech = re.search(r"[“\"‘].{50,}|\b(?:I|my)\b", text)
    return (
        6 <= length <= 65
        and whole
        and not (speech or _LEANS_ON_LAST.match(text) or _POINTS_ELSEWHERE.search(text))
    )
