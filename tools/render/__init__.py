"""Turns a checked draft into files."""
