"""The ways in which a search can fail, by fault code."""

FAULTS: dict[str, str] = {}
