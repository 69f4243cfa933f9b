"""Decides whether a run passes its case."""
