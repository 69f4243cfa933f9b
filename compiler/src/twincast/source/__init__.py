"""Reads what the author wrote: YAML with positions, the shape of each section, and templates."""
