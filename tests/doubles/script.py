"""A scripted stand-in for a careful model. Each function answers one schema from its prompt."""

import re

from tools.papers.findings import finding_score
from tools.papers.questions import answer_words, clauses, concepts, subject_terms
from tools.ranking.lexical import terms


def tagged(prompt, tag):
    return [text.strip() for text in re.findall(rf"<{tag}(?: [^>]*)?>(.*?)</{tag}>", prompt, re.S)]


def numbered(text):
    return [
        ([int(n) for n in numbers.split(", ")], line)
        for numbers, line in re.findall(r"^\[([\d, ]+)\] (.*)", text, re.M)
    ]


def plan(prompt):
    question = tagged(prompt, "question")[0]
    themes = [
        {
            "name": clause.rstrip("?"),
            "foundational": not n,
            "questions": [{"text": clause, "search_terms": answer_words(clause)}],
        }
        for n, clause in enumerate(clauses(question))
    ]
    return {
        "title": f"A review: {question}",
        "themes": themes,
        "concepts": [{"terms": list(each)} for each in concepts(question)],
    }


def screen(prompt):
    subject = set(subject_terms(tagged(prompt, "question")[0]))
    themes = list(range(1, len(tagged(prompt, "themes")[0].splitlines()) + 1))
    judgements = []
    for number, record in enumerate(tagged(prompt, "record"), 1):
        shared = len(subject & set(terms(record)))
        reason = f"it reports a study that shares {shared} of the question's subjects"
        relevance = "core" if shared >= 2 else "none"
        judgements.append(
            {
                "record": number,
                "reason": reason,
                "relevance": relevance,
                "themes": themes,
                "method": "quantitative",
                "rigour": "sound",
            }
        )
    return {"judgements": judgements}


def extract(prompt):
    questions = [
        set(terms(line + " " + " ".join(answer_words(line))))
        for line in tagged(prompt, "questions")[0].splitlines()
    ]
    lines = [(numbers[0], text) for numbers, text in numbered(tagged(prompt, "source")[0])]
    best = sorted(
        (
            each
            for each in lines
            if finding_score(each[1], "results") >= 2.5 or "€" in each[1] or " 20" in each[1]
        ),
        key=lambda each: -finding_score(each[1], "results"),
    )
    findings = [
        {
            "sentences": [n],
            "question": (place % len(questions)) + 1,
            "statement": f"In this study, {text[0].lower()}{text[1:]}",
            "stance": "supports",
        }
        for place, (n, text) in enumerate(best[:8])
    ]
    study = []
    for aspect, pattern in {
        "design": (
            r"(cross-sectional|cohort|panel) study|randomised controlled trial|field experiment|"
            r"\w+ review"
        ),
        "sample": (
            r"\d[\d,]* (streets|residents|trees|households|studies|students|participants|women|"
            r"adults)"
        ),
        "population": r"residents aged over 65|city streets|university students|young adults",
        "measure": r"[Aa]ir temperature|(?:[A-Z]\w+ )+Scale",
        "limitation": r".*(limit|causal|bias).*",
    }.items():
        found = next(
            ((n, match[0]) for n, text in lines if (match := re.search(pattern, text))), None
        )
        study += [{"aspect": aspect, "sentence": found[0], "statement": found[1]}] if found else []
    return {"findings": findings, "study": study}


def check(prompt):
    """It accepts all but the checker's control claims, so that a test sees what the rules catch."""
    claims = enumerate(tagged(prompt, "claim"), 1)
    return {
        "rulings": [
            {"claim": n, "verdict": "unsupported" if "night nurses" in text else "supported"}
            for n, text in claims
        ]
    }


def compare(prompt):
    facts = numbered(prompt)
    alike = [
        numbers[0]
        for numbers, text in facts
        if "air temperature" in text and "not" not in text and " no " not in text
    ]
    return {
        "agreements": (
            [{"statement": "Street trees go with a change in air temperature.", "facts": alike}]
            if alike
            else []
        )
    }


def follow_up(prompt):
    asked = len(tagged(prompt, "asked")[0].splitlines())
    angles = "soil species pruning funding paving wind height spacing pests ownership".split()
    return {
        "questions": [
            {
                "lead": n,
                "question": f"What about {angles[(asked + n) % 10]}?",
                "search_terms": [angles[(asked + n) % 10], "trees"],
            }
            for n, _ in enumerate(tagged(prompt, "lead"), 1)
        ]
    }


def section(prompt):
    entries = [
        (n, re.sub(r"^(In this study, |\w+: )", "", text))
        for n, text in numbered("\n".join(tagged(prompt, "facts")))
    ]
    entries = [each for each in entries if len(each[1].split()) > 6] or entries
    title = re.search(r"^Section: (.*)", prompt, re.M)
    step = max(1, len(entries) // (16 if "In two or three paragraphs" in prompt else 5))
    sentences = [
        {
            "text": f"The evidence is that {text[0].lower()}{text[1:].rstrip('.')}.",
            "facts": numbers,
            "paragraph": 1 + place // 6,
        }
        for place, (numbers, text) in enumerate(entries[::step][:18])
    ]
    if title and title[1] in ("Gaps and Future Directions", "Next Steps", "Nächste Schritte"):
        advice = {
            "text": "A longitudinal study in several cities would settle this.",
            "facts": entries[0][0],
            "kind": "inference",
            "paragraph": 9,
        }
        sentences = [*sentences[:2], advice]
    return {"sentences": sentences}


def mend(prompt):
    corrections = []
    for number, failed in enumerate(tagged(prompt, "sentence"), 1):
        numbers, quote = numbered(failed)[0]
        corrections.append({"sentence": number, "text": quote, "facts": numbers})
    return {"corrections": corrections}


def trends(prompt):
    themes = []
    for name, word in (
        ("Leakage control", "leak"),
        ("Smart metering", "meter"),
        ("Cyber security", "secur|cyber"),
    ):
        facts = [numbers[0] for numbers, text in numbered(prompt) if re.search(word, text, re.I)]
        halves = {
            f"Pressure for {name.lower()}": facts[::2],
            f"Tools for {name.lower()}": facts[1::2],
        }
        themes.append(
            {
                "name": name,
                "trends": [{"name": k, "horizon": "act", "facts": v} for k, v in halves.items()],
            }
        )
    return {"themes": themes}


SCRIPT = {
    "Ready": lambda prompt: {"ready": True},
    "ResearchPlan": plan,
    "Screening": screen,
    "Extraction": extract,
    "ClaimRulings": check,
    "CrossReading": compare,
    "FollowUps": follow_up,
    "SectionText": section,
    "Corrections": mend,
    "TrendRadar": trends,
    "ReadersReport": lambda prompt: {"summary_synthesises": True, "coherence": 5},
}
