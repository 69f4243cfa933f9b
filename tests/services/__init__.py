"""Real programs for tests: finding or installing them, and serving them on loopback."""
