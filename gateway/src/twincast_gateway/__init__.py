"""Hosts released workflows. The `twincast-gateway` command and its routes are the interface."""
