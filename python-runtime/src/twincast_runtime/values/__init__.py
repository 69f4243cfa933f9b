"""Values that mean the same in Python and JavaScript."""
