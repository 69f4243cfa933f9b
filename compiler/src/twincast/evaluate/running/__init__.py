"""Runs a case on one installed package, and replays its journal on the other."""
