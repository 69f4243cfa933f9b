"""What a workflow looks like as boxes and arrows. Where they go is for a layout engine to say."""

from .flowchart import mermaid
from .workflows import diagrams

__all__ = ["diagrams", "mermaid"]
