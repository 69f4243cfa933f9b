"""Starts a runner. Only a gateway does that."""

# Loaded now, so that the first run does not wait for it.
from . import engine  # noqa: F401
from .program import main

if __name__ == "__main__":
    main()
