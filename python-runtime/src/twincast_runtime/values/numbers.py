"""The operations on lists of numbers whose built-in forms differ between the languages."""

from collections.abc import Callable, Iterable
from typing import TypeVar

Item = TypeVar("Item")


def total(numbers: Iterable[float]) -> float:
    """Add from the left. From Python 3.12 on, `sum` corrects its rounding."""
    result: float = 0
    for number in numbers:
        result += number
    return result


def ascending(items: Iterable[Item], number_of: Callable[[Item], float]) -> list[Item]:
    """Sort by value. Items with equal numbers keep their order."""
    return sorted(items, key=number_of)
