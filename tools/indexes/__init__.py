"""The open scholarly indexes. A new one is a file here and a line in `INDEXES`."""

from tools.indexes.arxiv import Arxiv
from tools.indexes.crossref import Crossref
from tools.indexes.eric import Eric
from tools.indexes.europepmc import EuropePmc
from tools.indexes.index import Index
from tools.indexes.openalex import OpenAlex
from tools.indexes.semanticscholar import SemanticScholar

INDEXES: dict[str, type[Index]] = {
    "OpenAlex": OpenAlex,
    "Europe PMC": EuropePmc,
    "arXiv": Arxiv,
    "Semantic Scholar": SemanticScholar,
    "Crossref": Crossref,
    "ERIC": Eric,
}
