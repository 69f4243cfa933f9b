"""The fuzzer that runs installed packages over real sockets."""
