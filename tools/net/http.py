"""Every request to an index, and every download: limits, retries and caching."""

import asyncio
import ssl
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any
from urllib.request import getproxies, proxy_bypass

import httpx

from tools import limits
from tools.budget import Meter
from tools.concurrency import Limiters
from tools.errors import BadInput
from tools.formats import parse_json
from tools.net.addresses import vetted_address
from tools.net.failure import ServiceFailure
from tools.settings import Settings
from tools.storage import Store, fingerprint

_MOST_ATTEMPTS = 3
_LONGEST_WAIT = 30
_HEADERS = {"User-Agent": "Citebound (literature review tool)", "Accept-Encoding": "gzip"}


@dataclass(frozen=True)
class Service:
    name: str
    base_url: str
    interval: float
    """The least time between two requests, in seconds."""
    concurrency: int = 1
    credentials: Mapping[str, str] = field(default_factory=dict, repr=False)
    """Parameters that say who asks. They are kept out of the cache."""
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    lane: str = ""
    """Requests of one service that have their own rate and quota, and fail apart."""
    refusals: tuple[int, ...] = ()
    """Server errors that mean "not this item", and not that the service is down."""

    @property
    def key(self) -> str:
        return f"{self.name} {self.lane}"


@cache
def _tls() -> ssl.SSLContext:
    return httpx.create_ssl_context()


def _client(timeout: float) -> httpx.AsyncClient:
    return httpx.AsyncClient(verify=_tls(), timeout=timeout, headers=_HEADERS)


@dataclass
class Http:
    settings: Settings
    limiters: Limiters
    store: Store
    meter: Meter
    _down: dict[str, ServiceFailure] = field(default_factory=dict, init=False)

    async def json(
        self, service: Service, path: str, params: Mapping[str, Any], search_by: str = ""
    ) -> Any:
        return parse_json(await self.text(service, path, params, search_by, "{"))

    async def text(
        self,
        service: Service,
        path: str,
        params: Mapping[str, Any],
        search_by: str = "",
        opens: str = "<",
    ) -> str:
        """`search_by` names the agent whose search this is. A look-up is not a search."""
        url = service.base_url.rstrip("/") + path
        key = fingerprint(url, params)
        if stored := await self.store.get("requests", key):
            return str(stored["text"])
        if search_by and service.key not in self._down:
            await self.meter.count_search(search_by)
        text = await self._with_retries(service, url, params, opens)
        await self.store.put("requests", key, {"text": text})
        return text

    async def _with_retries(
        self, service: Service, url: str, params: Mapping[str, Any], opens: str
    ) -> str:
        limiter = self.limiters.of(
            service.key, service.concurrency, service.interval * self.settings.pace
        )
        attempts = min(_MOST_ATTEMPTS, self.settings.attempts)
        for attempt in range(1, attempts + 1):
            wait, status = self.settings.retry_wait * 2 ** (attempt - 1), None
            async with limiter.slot():
                if service.key in self._down:
                    raise self._down[service.key]
                try:
                    async with await asyncio.to_thread(
                        _client, min(30, self.settings.timeout)
                    ) as client:
                        reply = await client.get(
                            url,
                            params={**params, **service.credentials},
                            headers=service.headers,
                            follow_redirects=True,
                        )
                except httpx.HTTPError as error:
                    cause = f"could not be reached ({type(error).__name__})"
                else:
                    status, cause = reply.status_code, f"answered {reply.status_code}"
                    if status == 200 and _is_whole(reply.text, opens):
                        return reply.text
                    if status == 200:
                        cause = "sent a malformed reply"
                    elif status in (401, 403):
                        cause += "; check its key"
                        break
                    elif (status < 500 and status not in (408, 429)) or status in service.refusals:
                        raise ServiceFailure(f"{service.name} {cause}", status)
                    cause += " (rate limit or quota)" * (status == 429)
                    if (asked := reply.headers.get("retry-after", "")).isdecimal():
                        wait = float(asked)
            if wait > _LONGEST_WAIT or attempt == attempts:
                break
            limiter.pause(wait)
        # For the rest of this step it is not asked again, so that the others are not held up.
        self._down[service.key] = ServiceFailure(f"{service.name} {cause}", status)
        raise self._down[service.key]

    async def download(self, address: str) -> bytes:
        """A file from an address that a source supplied, and that is therefore not trusted."""
        seconds = min(limits.DOWNLOAD_SECONDS, self.settings.timeout)
        try:
            url = httpx.URL(address)
            client = await asyncio.to_thread(_client, seconds)
            async with client, self.limiters.of("downloads", 8).slot(), asyncio.timeout(seconds):
                for _ in range(limits.REDIRECTS + 1):
                    if isinstance(result := await self._hop(client, url), bytes):
                        return result
                    url = url.join(result)
        except (TimeoutError, httpx.TimeoutException) as error:
            raise ServiceFailure(f"it took more than {seconds:g} s") from error
        except (
            httpx.HTTPError,
            httpx.InvalidURL,
            zlib.error,
            UnicodeError,
            OverflowError,
        ) as error:
            raise ServiceFailure(f"it could not be fetched ({type(error).__name__})") from error
        raise ServiceFailure(f"it redirects more than {limits.REDIRECTS} times")

    async def _hop(self, client: httpx.AsyncClient, url: httpx.URL) -> bytes | str:
        """The content, or where the server redirects to."""
        address = await vetted_address(url, self.settings)
        proxied = url.scheme in getproxies() and not proxy_bypass(
            url.host
        )  # A proxy resolves names.
        target = url if proxied else url.copy_with(host=address)
        headers, extensions = {"Host": url.netloc.decode()}, {"sni_hostname": url.raw_host.decode()}
        async with client.stream("GET", target, headers=headers, extensions=extensions) as reply:
            if reply.has_redirect_location:
                return str(reply.headers["location"])
            if reply.status_code != 200:
                raise ServiceFailure(f"the server answered {reply.status_code}", reply.status_code)
            unzip = (
                zlib.decompressobj(47)
                if "gzip" in reply.headers.get("content-encoding", "")
                else None
            )
            data = bytearray()
            async for chunk in reply.aiter_raw():
                data += unzip.decompress(chunk, limits.DOWNLOAD_BYTES + 1) if unzip else chunk
                if len(data) > limits.DOWNLOAD_BYTES:
                    raise ServiceFailure(f"it is over {limits.DOWNLOAD_BYTES // 10**6} MB")
            return bytes(data)


def _is_whole(text: str, opens: str) -> bool:
    """So that an error page, or half a reply, is neither believed nor cached."""
    if opens == "<":
        return text.lstrip().startswith("<") and text.rstrip().endswith(">")
    try:
        return isinstance(data := parse_json(text), dict) and "error" not in data
    except BadInput:
        return False
