"""Plays recorded cases on one engine, with no socket and no interpreter of code.

Each module has a twin in TypeScript. A player gives a text, which is equal for both engines.
"""
