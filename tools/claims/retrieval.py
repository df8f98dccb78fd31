"""Finds the passages of a source that bear on a claim."""

from tools.claims.figures import figures
from tools.ranking.lexical import Bm25, terms
from tools.records.document import Document, Span

_NEAREST = 3
_SEARCHED_FOR_FIGURES = 60


class Retriever:
    def __init__(self, document: Document) -> None:
        self.document = document
        self._index = Bm25([document.quote(span) for span in document.spans])

    def nearest(self, claim: str) -> list[tuple[float, Span]]:
        """The best sentences with their scores, and one for each figure that those lack."""
        document, scores = self.document, self._index.scores(terms(claim))
        order = [int(number) for number in (-scores).argsort(kind="stable")[:_SEARCHED_FOR_FIGURES]]
        chosen = order[:_NEAREST]
        for figure in figures(claim):
            having = (
                n
                for n in order
                if any(map(figure.agrees_with, figures(document.quote(document.spans[n]))))
            )
            if (
                not figure.incidental
                and (number := next(having, None)) is not None
                and number not in chosen
            ):
                chosen.append(number)
        return [(float(scores[number]), document.spans[number]) for number in chosen]
