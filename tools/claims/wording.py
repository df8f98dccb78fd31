"""The words that carry a claim's polarity, direction and strength."""

import re

CITATION = re.compile(
    r"\s?\[\^?\d{1,3}(?:\s?[,;–-]\s?\d{1,3})*\]"
    r"|\s?\((?=[^()]*[A-Z][a-zà-ÿ]+(?: et al\.?|,| &| and)[^()]*(?:19|20)\d\d)[^()=<>%]*\)"
)

NEGATIONS = frozenset(
    """not no never neither nor none cannot without non unable failed fail fails lack lacks lacked
    nicht kein keine keinen keiner nie ohne 不 没 未 无 非""".split()
)
# What English adds or drops along with a negation.
AUXILIARIES = frozenset("do does did to a an the any either or and of can".split())

_OPPOSITES = (
    (
        """higher high highest greater greatest more most larger largest stronger strongest
        increase increased increases increasing rise rises rose rising raised raises raise
        elevated grew growth gain gains gained above longer enhanced enhances enhance promotes
        promoted amplified up upregulated upregulates höher höhere mehr steigt stieg stiegen
        steigen erhöht 增 升 高 多""",
        """lower low lowest less least fewer smaller smallest weaker weakest decrease
        decreased decreases decreasing reduce reduced reduces reducing reduction fall falls
        fell falling lowers lowered decline declined declines drop dropped loss below shorter
        diminished inhibits inhibited suppresses suppressed down downregulated downregulates
        niedriger geringer geringere weniger sinkt sank sanken sinken senkt 减 降 低 少""",
    ),
    ("positive positively positiv 正", "negative negatively inversely inverse negativ 负"),
    (
        "better best improve improved improves improving improvement beneficial besser verbessert",
        "worse worst worsen worsened worsens worsening poorer impaired impairs harmful schlechter",
    ),
    ("older oldest älter", "younger youngest jünger"),
    ("before earlier", "after later"),
    ("> ≥", "< ≤"),
    ("significant significantly", "insignificant insignificantly nonsignificant"),
    ("likely", "unlikely"),
    ("effective", "ineffective"),
    ("related associated correlated", "unrelated unassociated uncorrelated"),
)
DIRECTIONS = {
    word: (axis, side)
    for axis, sides in enumerate(_OPPOSITES)
    for side, listed in enumerate(sides)
    for word in listed.split()
}

ASSOCIATION = re.compile(
    r"\b(associat\w+|correlat\w+|linked|related to|relationship|predict\w+|zusammenh\w+|"
    r"korrel\w+)\b|相关",
    re.I,
)
STRONG_CAUSE = re.compile(
    r"\b(caus(?:es|ed|ing)|(?<!the )(?<!a )cause(?! of)|leads? to|led to|leading to|result(?:s|"
    r"ed) in|verursach\w+|führ(?:t|te|en) zu[mr]?)\b|导致|引起",
    re.I,
)
ANY_CAUSE = re.compile(
    r"\b(caus\w+|leads? to|led to|leading to|result(?:s|ed|ing)? (?:in|from|of)|due to|induc\w+|"
    r"trigger\w+|driv(?:es?|en)|produc\w+|responsible|contribut\w+|randomi[sz]ed|because|"
    r"verursach\w+|führ\w+ zu)\b|导致|引起",
    re.I,
)
CAUSAL_VERBS = frozenset(
    """causes caused cause leads led lead results resulted drives drove produces increases increased
    reduces reduced raises raised lowers lowered improves improved prevents prevented""".split()
)

# Words that change what the rest of a sentence asserts, so that a fragment may not drop them.
SCOPE = re.compile(
    r"\b(no|not|never|neither|nor|none|cannot|without|little|insufficient|lack\w*|fail\w*|"
    r"unclear|unknown|uncertain|unlikely|whether|if|unless|except|only|may|might|could|"
    r"hypothes\w+|expect\w*|assum\w+|claim\w*|alleg\w+|believ\w+|suppos\w+|propos\w+|"
    r"speculat\w+|myth|false\w*|wrong\w*|refut\w+|reject\w+|doubt\w*|den(?:y|ied|ies)|possib\w+|"
    r"nicht|kein\w*|ob|falls|nur)\b|n[’']t\b|[不没未无]|是否|假设",
    re.I,
)

_TOKEN = re.compile(r"[\u3400-\u9fff]|[^\W_\u3400-\u9fff]+|[<>≤≥]")


def without_citations(text: str) -> str:
    return CITATION.sub("", text)


def tokens(text: str) -> list[tuple[str, int, int]]:
    """Words and comparison signs in lower case, with their offsets."""
    return [(found[0].casefold(), *found.span()) for found in _TOKEN.finditer(text)]
