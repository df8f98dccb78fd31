"""What is known about the user's library, beyond its works."""

from tools.records.base import Record


class Skipped(Record):
    where: str
    reason: str


class Provenance(Record):
    """What a Material Passport says about how one entry was obtained."""

    key: str
    obtained_via: str | None = None
    obtained_at: str | None = None
    verified: bool = False
    problems: tuple[str, ...] = ()
