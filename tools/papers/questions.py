"""Takes a question apart with no model: its clauses, its subject and what it asks about it."""

import re

from tools.ranking.lexical import STOP_WORDS, stem, terms

# The words in which papers answer each way of asking.
_INTENTS = (
    (
        (
            r"helps?|works?|treat\w*|reduc\w+|prevent\w*|interventions?|be done|mitigat\w+|"
            r"improv\w+|hilft"
        ),
        "intervention program therapy treatment coping cope protective buffer alleviate resilience",
    ),
    (
        r"associated|predicts?|causes?|drives?|factors?|linked|related|determinants?|why",
        "associated correlated predictor linked factor related",
    ),
    (r"harms?|risks?|safety|safe|side effects?|adverse", "adverse harm risk safety toxicity"),
    (r"benefits?|effective\w*|efficacy", "benefit effective efficacy improved"),
    (r"common|prevalen\w+|how many|how often", "prevalence proportion rate frequency"),
    (r"costs?|price|afford\w*|kostet|kosten", "cost price saving expenditure budget"),
)
# Words that frame a question and do not name its subject.
FRAMING = frozenset(
    map(
        stem,
        """affect associated available benefit best cause common compare comparative current
        describe determinant drive effect effective effectiveness efficacy evidence exist
        explain factor find get harm help impact improve influence know known latest linked
        main make many matter need often people predict published recent reduce related
        relationship research role say show study summarise tell use used way well work""".split(),
    )
)
_ASKING = r"what|which|how|why|who|when|where|whether|does|do|is|are|can|was|wie|welche\w*|warum"
_BREAK = re.compile(
    rf"(?<=[?？;；])\s*|,? (?:and|und|but) (?=(?:{_ASKING})\b)|, (?=(?:what|how|why) )", re.I
)
_THE_LITERATURE = re.compile(r"\bthe (?:\w+ )?literature\b", re.I)
_MOST_CLAUSES = 6
_MOST_CONCEPTS = 4


def clauses(question: str) -> list[str]:
    pieces = [piece.strip(" ,;；?？") for piece in _BREAK.split(question)]
    found = [piece for piece in pieces if terms(piece)] or [question.strip("?？ ")]
    found[_MOST_CLAUSES - 1 :] = filter(None, ["; ".join(found[_MOST_CLAUSES - 1 :])])
    mark = "?" if re.search("[?？]", question) else ""
    return [piece[0].upper() + piece[1:] + mark for piece in found]


def answer_words(clause: str) -> list[str]:
    asked = (words for pattern, words in _INTENTS if re.search(rf"\b(?:{pattern})\b", clause, re.I))
    return list(dict.fromkeys(word for words in asked for word in words.split()))


def subject_terms(question: str) -> list[str]:
    every = list(dict.fromkeys(terms(_THE_LITERATURE.sub(",", question))))
    return [term for term in every if term not in FRAMING] or every


def concepts(question: str) -> tuple[tuple[str, ...], ...]:
    """The runs of words that name the question's subject. Those in a list are alternatives."""
    groups: list[list[str]] = []
    gap = ["start"]
    for word in re.findall(
        r"[^\W_]+(?:[-'’][^\W_]+)*|[^\w\s]", _THE_LITERATURE.sub(",", question).lower()
    ):
        ends_a_noun = word == "people" and not gap
        if (
            not word[0].isalnum()
            or word in STOP_WORDS
            or (stem(word) in FRAMING and not ends_a_noun)
        ):
            gap.append(word)
            continue
        if not gap:
            groups[-1][-1] += f" {word}"
        elif set(gap) <= {",", "/", "and", "or", "und", "oder"}:
            groups[-1].append(word)
        else:
            groups.append([word])
        gap = []
    # "Safety" says what is asked of the subject, and papers have many words for it.
    named = [
        tuple(group)
        for group in groups
        if not all(" " not in each and answer_words(each) for each in group)
    ]
    return tuple(dict.fromkeys(named))[:_MOST_CONCEPTS] or ((question.strip("?？ "),),)
