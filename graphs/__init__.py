"""Citebound."""
