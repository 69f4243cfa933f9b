"""All that replicas share. Each function takes a connection that is inside a transaction."""
