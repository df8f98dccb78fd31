"""Reading files as people save them, and writing them so that a crash leaves no half."""

import codecs
import os
import re
import uuid
from pathlib import Path

from tools import limits
from tools.errors import BadInput

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > limits.FILE_BYTES:
            raise BadInput(
                f"{path} is over the limit of {limits.FILE_BYTES // 10**6} MB. Split it."
            )
        return path.read_bytes()
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}. Check the path.") from error


def read_text(path: Path) -> str:
    return decode(read_bytes(path))


def decode(data: bytes) -> str:
    """Text with plain newlines, from any common encoding."""
    text = _decode(data).replace("\ufeff", "").rstrip("\x1a\x00")
    return re.sub(r"\r+\n|\r", "\n", text)


def _decode(data: bytes) -> str:
    for mark, encoding in _BOMS:
        if data.startswith(mark):
            return data.decode(encoding, "replace")
    head = data[:400]
    for offset, encoding in ((1, "utf-16-le"), (0, "utf-16-be")):
        if head[offset::2].count(0) > len(head) * 0.4 and not head[1 - offset :: 2].count(0):
            return data.decode(encoding, "replace")
    text = data.decode("utf-8", "replace")
    broken = text.count("\ufffd")
    if broken * 10 <= len(re.findall(r"[^\x00-\x7f\ufffd]", text)) or not broken:
        return text
    # Western text has its accents one at a time, and detectors often misname its code page.
    if len(re.findall(rb"[\x80-\xff]{3}", data)) * 20 < broken:
        return data.decode("cp1252", "replace")
    from charset_normalizer import from_bytes

    guess = from_bytes(data).best()
    return str(guess) if guess else data.decode("cp1252", "replace")


def write_atomically(path: Path, content: str | bytes) -> None:
    temporary = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with temporary.open("wb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(path)
    except OSError as error:
        if temporary.is_file():
            temporary.unlink()
        raise BadInput(
            f"Cannot write {path}: {error.strerror}. Free some space or choose another folder."
        ) from error
