"""Compiles one agent workflow into a wheel and an npm tarball that make the same decisions."""
