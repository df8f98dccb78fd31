"""A Boolean query, before it is put into any index's syntax."""

import re
from collections.abc import Callable

from tools.records.base import Record

_MOST_WORDS_PER_TERM = 6
_MOST_SYNONYMS = 8


class Query(Record):
    concepts: tuple[tuple[str, ...], ...]
    """All must match, each by any of its terms."""
    excluded: tuple[str, ...] = ()
    since: int | None = None
    until: int | None = None
    exact: bool = True
    """Whether a term of several words must stand as a phrase."""
    in_title: bool = False
    """Whether the first concept must be in the title."""

    def boolean(
        self, field: Callable[[str, bool], str] = lambda term, title: term, negation: str = "NOT"
    ) -> str:
        """`field` puts one term into the index's field for the title, or for title and abstract."""

        def term(text: str, title: bool) -> str:
            words = _words(text)
            if self.exact or len(words) == 1:
                return field(f'"{" ".join(words)}"', title)
            return "(" + " AND ".join(field(f'"{word}"', title) for word in words) + ")"

        groups = [
            "(" + " OR ".join(term(each, self.in_title and not number) for each in terms) + ")"
            for number, concept in enumerate(self.concepts)
            if (terms := [each for each in concept[:_MOST_SYNONYMS] if _words(each)])
        ]
        return " AND ".join(groups) + "".join(
            f" {negation} {term(each, False)}" for each in self.excluded if _words(each)
        )

    def keywords(self) -> str:
        """For an index that ranks by relevance and knows no operators."""
        return " ".join(
            word
            for concept in self.concepts
            for term in concept[:2]
            for word in _words(term.replace("-", " "))
        )


def _words(term: str) -> list[str]:
    """Without the punctuation that is an operator in one syntax or another."""
    return [word[:40] for word in re.findall(r"\w+(?:[-'’.]\w+)*", term)[:_MOST_WORDS_PER_TERM]]
