"""From a snapshot to the two packages. Nothing here decides how a workflow behaves."""
