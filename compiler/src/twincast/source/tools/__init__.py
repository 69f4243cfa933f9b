"""The shape of each kind of entry under `tools`, one module a kind."""
