"""The shape of a `model` block, one module a provider."""
