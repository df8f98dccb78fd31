"""Aegra loads graphs from a file. This one hands it the installed package's."""

from graphs.research.graph import chat, graph

__all__ = ["chat", "graph"]
