"""What happens to packages once they are built: comparing, publishing and bundling them."""
