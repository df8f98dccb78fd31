"""Who publishes an address, and what kind of publisher that is."""

import re
from functools import cache
from typing import Literal

import tldextract

PublisherKind = Literal["institutional", "consulting", "academic", "media", "blog", "other"]

# The bundled suffix list is used as it is: nothing is fetched.
_EXTRACT = tldextract.TLDExtract(
    suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True
)
_EXTRACT("example.org")  # Loads the list now, outside any event loop.
_NAMES: dict[PublisherKind, str] = {
    "institutional": (
        "europa oecd worldbank imf un unesco unicef iea irena ipcc weforum bund bundestag"
        " bundesregierung bundesnetzagentur bundesbank bmwk bmwe destatis umweltbundesamt bdew vku"
        " bitkom dena kfw vde vdma zvei iso ilo rand brookings pewresearch agora-energiewende"
        " gesetze-im-internet entsoe eurelectric"
    ),
    "consulting": (
        "mckinsey bcg bain deloitte pwc ey kpmg accenture capgemini gartner forrester idc"
        " rolandberger kearney oliverwyman bearingpoint statista marketsandmarkets"
        " grandviewresearch mordorintelligence woodmac bnef"
    ),
    "academic": (
        "nature science sciencedirect springer wiley tandfonline sagepub oup cambridge ieee acm"
        " arxiv mdpi frontiersin plos bmj thelancet nejm jamanetwork jstor ssrn researchgate"
        " semanticscholar europepmc biomedcentral fraunhofer"
    ),
    "media": (
        "reuters bloomberg ft wsj nytimes theguardian bbc cnn cnbc forbes economist apnews"
        " washingtonpost wired techcrunch handelsblatt faz spiegel zeit sueddeutsche welt heise"
        " tagesschau wiwo zfk golem pv-magazine utilitydive"
    ),
    "blog": (
        "medium substack wordpress blogspot tumblr reddit quora linkedin facebook x youtube"
        " wikipedia"
    ),
}
_KIND_BY_NAME = {name: kind for kind, names in _NAMES.items() for name in names.split()}


@cache
def publisher_of(url: str) -> str:
    """The registered domain.

    A DOI resolver is no publisher, so there the DOI's prefix stands in.
    """
    parts = _EXTRACT(url)
    domain = (
        parts.top_domain_under_public_suffix
        or ".".join(filter(None, (parts.subdomain.rpartition(".")[2], parts.domain)))
    ).lower()
    if domain == "doi.org" and (prefix := re.search(r"10\.\d{4,9}", url)):
        return f"DOI prefix {prefix[0]}"
    return domain


def kind_of_publisher(url: str) -> PublisherKind:
    parts, domain = _EXTRACT(url), publisher_of(url)
    suffix = set(parts.suffix.split("."))
    if (
        domain.startswith(("DOI", "uni-", "tu-"))
        or suffix & {"edu", "ac"}
        or "ncbi" in parts.subdomain
    ):
        return "academic"
    if suffix & {"gov", "int", "gouv", "mil", "gv"} or parts.domain == "gov":
        return "institutional"
    return _KIND_BY_NAME.get(
        parts.domain.lower(), "blog" if suffix & {"blogspot", "wordpress"} else "other"
    )
