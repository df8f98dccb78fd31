"""Tokens, calls and time with a model, beside GPT Researcher.

The prompts are the real ones. A scripted server gives replies of realistic size, and counts a
token for every four characters. --gpt-researcher is the Python of that package's own environment.
"""

import csv
import re
from pathlib import Path

from benchmarks import rival
from benchmarks.harness import (
    arguments,
    citebound,
    environment,
    on_the_papers,
    scratch_folder,
    share,
    table,
    with_gemini,
)
from tests.doubles import script
from tests.doubles.models import Models, asked

SECONDS_PER_CALL = 2
THEMES = {
    "Who is affected": (
        "How common is climate anxiety in young people?",
        "Which demographic and personal traits go with it?",
    ),
    "Mental health": (
        "How is climate anxiety related to depression, anxiety and stress?",
        "How does exposure to climate events relate to distress?",
    ),
    "Knowledge and action": (
        "How are awareness and concern related to it?",
        "Is it related to pro-environmental behaviour?",
    ),
    "What helps": (
        "Which interventions reduce climate anxiety?",
        "Which coping strategies or resources protect against it?",
    ),
}


def plan(prompt):
    """A plan of the size that the prompt asks for."""
    themes = [
        {"name": name, "questions": [{"text": each} for each in questions]}
        for name, questions in THEMES.items()
    ]
    return script.plan(prompt) | {"themes": themes}


def screening(prompt):
    """It admits the 16 papers on the topic."""
    judgements = zip(
        script.screen(prompt)["judgements"], script.tagged(prompt, "record"), strict=True
    )
    return {
        "judgements": [
            each
            | {
                "relevance": (
                    "core" if re.search("(?i)climate|eco.(emo|anx)", text[:300]) else "none"
                )
            }
            for each, text in judgements
        ]
    }


def agreeing(prompt):
    facts = script.numbered(prompt)
    groups = {
        word: [n[0] for n, text in facts if word in text][:4]
        for word in ("depress", "hope", "aware", "behavio", "female")
    }
    return {
        "agreements": [
            {
                "statement": f"Climate anxiety is associated with {word} in several groups.",
                "facts": ids,
            }
            for word, ids in groups.items()
        ]
    }


def disputing(prompt):
    return agreeing(prompt) | {
        "disagreements": [{"one_side": [1], "other_side": [len(script.numbered(prompt))]}]
    }


def inventing(prompt):
    sentences = script.section(prompt)["sentences"]
    return {
        "sentences": [
            each | {"text": f"Moons are {n}7.3% cheese."} if n % 8 == 7 else each
            for n, each in enumerate(sentences)
        ]
    }


def never_mending(prompt):
    revision = re.search(r"Revision (\d)", prompt)[1]
    return {
        "corrections": [
            each | {"text": f"Moons are {revision}{n}1.3% cheese."}
            for n, each in enumerate(script.mend(prompt)["corrections"])
        ]
    }


def reviewing(prompt):
    return {
        "summary_synthesises": False,
        "coherence": 1,
        "remarks": [
            {"section": n, "problem": "It lists", "remedy": "Connect them."} for n in (1, 3, 4)
        ],
    }


def run(data, scratch, name, flags=(), changes=None, delay=0, **settings):
    with Models() as models:
        models.delay = delay
        models.script |= {
            "ResearchPlan": plan,
            "Screening": screening,
            "CrossReading": agreeing,
            **(changes or {}),
        }
        finished = citebound(
            on_the_papers(data, scratch / name, *flags),
            environment(scratch, **with_gemini(models), **settings),
        )
    assert finished.code == 0, finished.stderr
    return finished, models


def tokens(finished):
    return finished.data["usage"]["input_tokens"] + finished.data["usage"]["output_tokens"]


def loops(data, scratch):
    scenarios = {
        "No loop": {},
        "One deep review, of every question": {"flags": ["--deep-review", "on"]},
        "One deepening iteration": {"changes": {"CrossReading": disputing}},
        "One revision": {"changes": {"SectionText": inventing}},
        "One revision for the reviewer": {"changes": {"ReadersReport": reviewing}},
        "Every loop at its most": {
            "flags": ["--depth", "3", "--deep-review", "exhaustive"],
            "changes": {
                "CrossReading": disputing,
                "SectionText": inventing,
                "Corrections": never_mending,
                "ReadersReport": reviewing,
            },
            "CITEBOUND_COMPLETE_AT": "50",
        },
    }
    rows = []
    for name, scenario in scenarios.items():
        finished, models = run(data, scratch, name, **scenario)
        usage = finished.data["usage"]
        rows.append(
            [
                name,
                finished.data["iterations"],
                finished.data["revisions"],
                usage["model_calls"],
                f"{tokens(finished):,}",
                f"${usage['cost_usd']:.2f}",
                f"{finished.data['share_read']:.0%}",
            ]
        )
        if name == "No loop":
            key_findings(models.prompts("Extraction"))
            table(
                ["Agent", "Calls", "In", "Out"],
                [
                    [k, v["model_calls"], v["input_tokens"], v["output_tokens"]]
                    for k, v in usage["by_agent"].items()
                ],
            )
    table(["Run", "Iterations", "Revisions", "Calls", "Tokens", "List price", "Text read"], rows)


def key_findings(prompts):
    def squeezed(text):
        return re.sub(r"[^\w.%]", "", text.lower())

    shown = [squeezed(text) for prompt in prompts for _, text in script.numbered(prompt)]
    with Path(__file__).with_name("key_findings.tsv").open(encoding="utf-8") as file:
        findings = list(csv.reader(file, delimiter="\t"))[1:]
    reached = [
        (where, any(all(squeezed(word) in line for word in words.split("|")) for line in shown))
        for _, where, _, words in findings
    ]
    parts = {
        place: [ok for where, ok in reached if place in (where, "all")]
        for place in ("all", "abstract", "body")
    }
    table(
        ["Key findings", "Reached the model"],
        [[place, share(sum(each), len(each))] for place, each in parts.items()],
    )


def chain(calls):
    """The longest run of calls of which each began after the one before had ended."""
    length, free = 0, 0
    for call in sorted(calls, key=lambda each: each.at):
        if call.at >= free:
            length, free = length + 1, call.at + SECONDS_PER_CALL
    return length


def time_beside(data, scratch, their_python):
    finished, models = run(data, scratch, "timed", ["--depth", "1"], delay=SECONDS_PER_CALL)
    length, span = chain(models.calls), models.calls[-1].at + SECONDS_PER_CALL - models.calls[0].at
    print(
        f"Chain: {length} calls"
        f" ({', '.join(dict.fromkeys(asked(call).task for call in models.calls))})"
    )
    print(
        f"First call to last reply: {span:.1f} s, {span / length / SECONDS_PER_CALL:.2f} times the"
        " chain\n"
    )
    rows = [
        [
            "Citebound",
            f"{finished.seconds:.1f}",
            len(models.calls),
            f"{tokens(finished):,}",
            f"{finished.megabytes:.0f}",
        ]
    ]
    if their_python:
        rows.append(rival.gpt_researcher(data, scratch, their_python, SECONDS_PER_CALL))
    table(["Tool", "Seconds", "Calls", "Tokens", "Peak MB"], rows)


if __name__ == "__main__":
    options = arguments(__doc__, gpt_researcher="")
    with scratch_folder() as scratch:
        loops(options.data, scratch)
        time_beside(options.data, scratch, options.gpt_researcher)
