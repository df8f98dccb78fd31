"""The HTTP layer. Nothing here connects to anything but the test's own servers."""

import gzip
from itertools import pairwise

import pytest

from tests.doubles.server import Pages, Response
from tests.samples import papers
from tools import limits
from tools.budget import Meter
from tools.concurrency import Limiters
from tools.indexes import INDEXES
from tools.indexes.query import Query
from tools.journal import Journal
from tools.net.addresses import is_public
from tools.net.failure import ServiceFailure
from tools.net.http import Http
from tools.net.publishers import publisher_of
from tools.settings import load_settings
from tools.storage import MemoryStore

QUERY = Query(concepts=[["street trees", "canopy"], ["summer heat"]], excluded=["palm"], since=2015)


async def http(**flags):
    settings, store = load_settings(**flags), MemoryStore()
    return Http(settings, Limiters(), store, await Meter.open(settings, store, Journal()))


def test_which_addresses_are_public():
    """A pure function of the text: none of these is contacted."""
    private = (
        "127.0.0.1 10.1.2.3 192.168.0.1 169.254.0.1 100.64.0.1 0.0.0.0 224.0.0.1 ::1 fe80::1%1"
        " ::ffff:10.0.0.1 64:ff9b::a00:1"
    )
    assert not any(map(is_public, private.split()))
    assert is_public("93.184.216.34")


async def test_a_private_address_is_refused_unless_allowed():
    with Pages() as server:
        server.pages["/a"] = Response("text")
        with pytest.raises(ServiceFailure, match="not a public address"):
            await (await http()).download(f"{server.url}/a")
        assert server.calls == []
        assert (
            await (await http(allow_private_addresses=True)).download(f"{server.url}/a") == b"text"
        )


async def test_the_guard_holds_after_a_redirect(site):
    with Pages() as other:
        site.pages["/a"] = Response("", 302, {"location": f"{other.url}/secret"})
        with pytest.raises(ServiceFailure, match="not a public address"):
            await (await http()).download(f"{site.url}/a")
        assert (len(site.calls), other.calls) == (1, [])


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (Response("", 302, {"location": "/a"}), "redirects more than 5"),
        (Response("", 302, {"location": "ftp://127.0.0.1/a"}), "not a web address"),
        (Response(b"x" * 2000), "is over"),
        (Response(gzip.compress(b"x" * 10**5), headers={"content-encoding": "gzip"}), "is over"),
        (Response("", delay=30), "took more than"),
    ],
)
async def test_a_download_has_limits(site, monkeypatch, reply, reason):
    monkeypatch.setattr(limits, "DOWNLOAD_BYTES", 1000)
    site.pages["/a"] = reply
    with pytest.raises(ServiceFailure, match=reason):
        await (await http(timeout=0.3 if reply.delay else 30)).download(f"{site.url}/a")


@pytest.mark.parametrize("name", INDEXES)
async def test_each_index_pages_caches_and_reads_its_records(services, name):
    services.papers = papers(130)
    index = INDEXES[name](await http())
    for _ in range(2):
        hits = await index.search(QUERY, 200)
    assert (hits.total, len({work.key for work in hits.works}), len(services.calls)) == (
        130,
        130,
        2,
    )
    work, paper = hits.works[0], services.papers[0]
    assert (work.title, work.abstract, work.year, work.authors[0].family) == (
        paper.title,
        paper.abstract,
        2025,
        "Alderson",
    )


@pytest.mark.parametrize("name", INDEXES)
@pytest.mark.parametrize(
    "reply",
    [
        Response("Rate exceeded."),
        Response({"other": 1}),
        Response("<html></html>"),
        Response("", 429, {"retry-after": 9999}),
    ],
)
async def test_an_odd_reply_is_a_failure_and_not_an_empty_result(services, name, reply):
    services.fault = lambda call: reply
    with pytest.raises(ServiceFailure):
        await INDEXES[name](await http()).search(QUERY)


async def test_each_index_gets_the_query_in_its_own_syntax():
    client = await http()
    assert {name: index(client).syntax(QUERY) for name, index in INDEXES.items()} == {
        "OpenAlex": (
            'title_and_abstract.search:("street trees" OR "canopy") AND ("summer heat") NOT'
            ' "palm",from_publication_date:2015-01-01'
        ),
        "Europe PMC": (
            '((TITLE_ABS:"street trees" OR TITLE_ABS:"canopy") AND (TITLE_ABS:"summer heat") NOT'
            ' TITLE_ABS:"palm") AND PUB_YEAR:[2015 TO 2999]'
        ),
        "arXiv": (
            '((all:"street trees" OR all:"canopy") AND (all:"summer heat") ANDNOT all:"palm") AND'
            " submittedDate:[201501010000 TO 209912312359]"
        ),
        "Semantic Scholar": "street trees canopy summer heat",
        "Crossref": "street trees canopy summer heat",
        "ERIC": (
            '("street trees" OR "canopy") AND ("summer heat") AND NOT "palm" AND'
            " publicationdateyear:[2015 TO 2999]"
        ),
    }


async def test_requests_keep_to_the_services_rate(services):
    services.papers = papers(250)
    await INDEXES["arXiv"](await http(pace=0.1)).search(QUERY, 300)
    assert [later.at - earlier.at > 0.15 for earlier, later in pairwise(services.calls)][1:] == [
        True
    ]


def test_publishers_are_registered_domains_and_never_a_resolver():
    urls = ("https://a.news.example.co.uk/x", "https://other.co.uk", "https://doi.org/10.5555/x")
    assert list(map(publisher_of, urls)) == ["example.co.uk", "other.co.uk", "DOI prefix 10.5555"]
