"""Shows an evaluation: in the terminal, as JUnit XML and as a page."""
