"""Proves that a workflow's two packages agree: installs both, plays scenarios and compares."""
