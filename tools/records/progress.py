"""One event in a run's progress."""

from tools.records.base import Record
from tools.records.usage import Spend


class Progress(Record):
    step: str
    """The name of the graph's node."""
    detail: str = ""
    sources: int = 0
    findings: int = 0
    usage: Spend = Spend()
