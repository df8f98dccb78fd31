"""The flags that several commands share."""

from pathlib import Path
from typing import Annotated, Any

import typer


def flag(name: str, text: str, metavar: str | None = None) -> Any:
    return typer.Option(name, help=text, metavar=metavar, show_default=False)


Json = Annotated[bool, flag("--json", "Print one JSON object, and nothing else.")]
Corpus = Annotated[
    list[str] | None, flag("--corpus", "A file or folder of papers or exports. Repeatable.", "PATH")
]
CorpusOnly = Annotated[bool, flag("--corpus-only", "Use the corpus alone: no search, no look-ups.")]
Model = Annotated[
    str | None,
    flag(
        "--model", "gemini:NAME, openai:NAME or none. By default Gemini, if it has a key.", "MODEL"
    ),
]
Out = Annotated[
    Path | None, flag("--out", "The folder to write. By default a new one in runs/.", "DIR")
]
Since = Annotated[
    int | None,
    flag("--since", "The earliest year. By default ten years ago, and seminal works.", "YEAR"),
]
Until = Annotated[int | None, flag("--until", "The latest year.", "YEAR")]
Brief = Annotated[
    Path | None, flag("--brief", "A Paper Configuration Record. Flags beat it.", "FILE")
]
Discipline = Annotated[
    str | None, flag("--discipline", "Such as medicine or education. It chooses the indexes.")
]
PaperType = Annotated[
    str | None,
    flag(
        "--paper-type",
        "imrad, literature-review, theoretical, case-study, policy-brief or conference.",
    ),
]
SourceLanguages = Annotated[str | None, flag("--source-languages", "en, zh or bilingual.")]
Criterion = Annotated[
    list[str] | None, flag("--criterion", "An inclusion criterion of your own. Repeatable.")
]
ExcludeTerm = Annotated[
    list[str] | None, flag("--exclude-term", "A term that rules a source out. Repeatable.")
]
Profile = Annotated[
    str | None, flag("--profile", "cs_ml, general_social_science or humanities_interpretive.")
]
MaxCost = Annotated[float | None, flag("--max-cost", "The most to spend on models.", "USD")]
MaxTokens = Annotated[int | None, flag("--max-tokens", "The most tokens to use.", "N")]
MaxSearches = Annotated[int | None, flag("--max-searches", "The most searches to make.", "N")]
FreeTier = Annotated[bool, flag("--free-tier", "Keep to the rate of Gemini's free tier.")]
AllowPrivate = Annotated[
    bool, flag("--allow-private-addresses", "Download from addresses that are not public.")
]
Style = Annotated[
    str | None, flag("--style", "numbered, apa, chicago, mla, ieee, vancouver, or a .csl file.")
]
Language = Annotated[
    str | None, flag("--language", "The report's language, such as en or de.", "CODE")
]
