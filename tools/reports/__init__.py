"""Reads a report that another tool or a person wrote: its sentences, markers and references."""
