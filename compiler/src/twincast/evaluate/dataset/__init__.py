"""Reads a data set into cases, and names each mistake with its row."""
