"""Decides whether a run passes its case, by one standard for all the versions that are compared."""

from .grader import Grader
from .standard import Standard, read_standard, same_judge, standard_of

__all__ = ["Grader", "Standard", "read_standard", "same_judge", "standard_of"]
