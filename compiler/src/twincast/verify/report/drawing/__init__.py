"""Turns a diagram into a drawing, in which everything has its place."""
