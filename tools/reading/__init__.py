"""Turns a file into a document: sentences with their page and section."""
