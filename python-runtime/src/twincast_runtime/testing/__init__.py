"""The test double: a pipeline whose models and tools answer from a script."""
