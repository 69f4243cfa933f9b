"""Writing `twincast.lock`: the one place where the compiler asks a server anything."""
