"""What `twincast verify` does from start to end, and the forms in which it gives its findings."""
