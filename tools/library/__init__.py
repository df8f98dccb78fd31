"""Reads the user's library: documents, and the exports of reference managers."""
