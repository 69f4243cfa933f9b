"""Runs the workflows that are graphs."""
