"""The stage loop. It is pure: all that is outside comes through the World."""
