"""What the tree of a pattern says about the text that it consumes."""

from collections.abc import Iterator

from twincast_runtime.values.patterns.syntax import Alternation, Assertion, PatternNode, Repeat


def repeats(node: PatternNode | None) -> Iterator[Repeat]:
    """Every repeat under a node, inner ones first."""
    if isinstance(node, Alternation):
        for branch in node.branches:
            for term in branch:
                yield from repeats(term)
    elif isinstance(node, Assertion | Repeat):
        yield from repeats(node.body)
    if isinstance(node, Repeat):
        yield node


def can_be_empty(node: PatternNode, at_anchor: bool = True) -> bool:
    """Tell whether a node can consume nothing, at a place where anchors hold or where none does."""
    if isinstance(node, Alternation):
        return any(all(can_be_empty(term, at_anchor) for term in terms) for terms in node.branches)
    if isinstance(node, Repeat):
        return node.least == 0 or can_be_empty(node.body, at_anchor)
    return isinstance(node, Assertion) and (at_anchor or node.body is not None)
