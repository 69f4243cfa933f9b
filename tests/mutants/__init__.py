"""Random mutants of the engines, and the share of them that the comparison of the twins catches."""
