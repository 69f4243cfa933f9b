"""One module for each `call_kind`."""
