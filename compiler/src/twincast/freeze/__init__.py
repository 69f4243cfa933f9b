"""Turns a checked workflow into a snapshot."""
