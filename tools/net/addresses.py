"""Keeps downloads away from addresses that are not public."""

import asyncio
import ipaddress
import socket

import httpx

from tools.net.failure import ServiceFailure
from tools.settings import Settings

_NAT64 = ipaddress.ip_network("64:ff9b::/96")


def is_public(address: str) -> bool:
    ip = ipaddress.ip_address(address.partition("%")[0])
    if isinstance(ip, ipaddress.IPv6Address):  # It may only be wrapping an IPv4 address.
        ip = (
            ip.ipv4_mapped
            or ip.sixtofour
            or (ipaddress.IPv4Address(ip.packed[-4:]) if ip in _NAT64 else ip)
        )
    return ip.is_global and not ip.is_multicast and not ip.is_reserved


async def vetted_address(url: httpx.URL, settings: Settings) -> str:
    """The address to connect to. Using this very one leaves a name no second answer to give."""
    if url.scheme not in ("http", "https") or not url.host:
        raise ServiceFailure("it is not a web address")
    try:
        found = await asyncio.get_running_loop().getaddrinfo(
            url.raw_host.decode(), None, type=socket.SOCK_STREAM
        )
    except (OSError, UnicodeError) as error:
        raise ServiceFailure(f"the host {url.host} could not be found") from error
    addresses = [str(each[4][0]) for each in found]
    allowed = {url.host, f"{url.host}:{url.port}"}.intersection(settings.allowed_private_hosts)
    if not (settings.allow_private_addresses or allowed or all(map(is_public, addresses))):
        raise ServiceFailure(
            f"{url.host} is not a public address; --allow-private-addresses permits it"
        )
    return min(addresses, key=lambda address: ":" in address)
