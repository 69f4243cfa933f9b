"""Reads what other programs saved, such as tables. Corpora and data sets share it."""
