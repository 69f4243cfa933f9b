"""All that touches the outside, and the journal that records it."""
