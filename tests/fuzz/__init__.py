"""The differential fuzzer. `run.py` says how its parts fit."""
