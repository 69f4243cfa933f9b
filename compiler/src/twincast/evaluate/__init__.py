"""Runs a data set on the installed packages against the real model, and grades the answers."""
