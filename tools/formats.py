"""Parsers for JSON, YAML, XML and zip files that refuse input built to exhaust memory."""

import io
import json
import re
import zipfile
from typing import Any

import yaml
from lxml import etree

from tools import limits
from tools.errors import BadInput

Element = etree._Element
_TOO_DEEP = f"it is nested more than {limits.NESTING} levels deep"


def parse_json(text: str) -> Any:
    try:
        value = json.loads(text, strict=False)
    except RecursionError as error:
        raise BadInput(_TOO_DEEP) from error
    except ValueError as error:
        raise BadInput(f"it is not valid JSON ({error})") from error
    level = [value]
    for _ in range(limits.NESTING):
        inner = (
            v.values() if isinstance(v, dict) else v for v in level if isinstance(v, dict | list)
        )
        if not (level := [child for children in inner for child in children]):
            return value
    raise BadInput(_TOO_DEEP)


def parse_yaml(text: str) -> Any:
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    try:
        _measure_yaml(text, loader)
        documents = [each for each in yaml.load_all(text, loader) if each is not None]
    except (yaml.YAMLError, ValueError) as error:
        raise BadInput(f"it is not valid YAML ({' '.join(str(error).split())})") from error
    if len(documents) > 1:
        raise BadInput("it holds several YAML documents; keep one to a file")
    return documents[0] if documents else None


def _measure_yaml(text: str, loader: Any) -> None:
    """Count the nodes that aliases would expand to, before anything is built."""
    total = 0
    sizes: dict[str | None, int] = {}
    opened: list[tuple[str | None, int]] = []
    for event in yaml.parse(text, loader):
        total += sizes.get(event.anchor, 1) if isinstance(event, yaml.AliasEvent) else 1
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, total))
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = opened.pop()
            sizes[anchor] = total - before
        if len(opened) > limits.NESTING:
            raise BadInput(_TOO_DEEP)
        if total > limits.YAML_NODES:
            raise BadInput(f"its aliases expand to more than {limits.YAML_NODES:,} values")


def parse_xml(text: str) -> Element:
    if "<!ENTITY" in text:
        raise BadInput("it declares XML entities, which are not read; export it again without them")
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True)
    try:
        return etree.fromstring(re.sub(r"^\s*<\?xml[^>]*>", "", text).strip(), parser)
    except etree.XMLSyntaxError as error:
        raise BadInput(f"it is not valid XML ({error.msg})") from error


def text_of(element: Element | None) -> str:
    """All of an element's text, on one line."""
    return "" if element is None else " ".join("".join(element.itertext()).split())


def open_zip(data: bytes) -> zipfile.ZipFile:
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except zipfile.BadZipFile as error:
        raise BadInput("it is a damaged zip container; save it again") from error
    if sum(member.file_size for member in archive.infolist()) > limits.UNPACKED_BYTES:
        raise BadInput(f"it unpacks to more than {limits.UNPACKED_BYTES // 10**6} MB")
    return archive
