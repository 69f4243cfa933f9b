"""Plants differences between the engines, to see whether the tests notice."""
