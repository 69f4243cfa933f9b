"""The child processes that do all computing, so that one caller's cannot hold up another's."""
