"""Cleans what a model wrote. Links, DOIs and citations in a report come from code alone."""

import re

from tools.claims.wording import without_citations

_LINK = re.compile(r"!?\[([^\]]*)\]\([^)]*\)")
_ADDRESS = re.compile(
    r"\s*[(<]?\b(?:(?:see|at|doi):?\s*)?(?:[a-z]+://|www\.|doi\.org/|"
    r"10\.\d{4,9}/)\S*[^\s.,;)>][)>]?",
    re.I,
)
_OWN_CITATION = re.compile(r"\s*[\[(](?:(?:[Ff]acts? ?|[FS]|#)\d+[,;\s]*(?:\d+[,;\s]*)*)+[\])]")


def prose(text: str) -> str:
    text = _ADDRESS.sub(
        "", _LINK.sub(r"\1", text.partition("\\n")[0])
    )  # After an escaped line break comes prompt.
    text = without_citations(_OWN_CITATION.sub("", text))
    return " ".join(text.replace("**", "").encode(errors="ignore").decode().split()).lstrip("#• ")


def heading(text: str) -> str:
    return prose(text).rstrip(".:")[:300]
