"""What tests in any folder may import, as `support.NAME`."""
