"""The planner turns a question into themes, questions and search concepts."""

from typing import Protocol

from tools.records.plan import Plan
from tools.records.request import Request


class Planner(Protocol):
    async def plan(self, request: Request) -> Plan: ...
