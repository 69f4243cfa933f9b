"""What changed between two snapshots, and whether the newer one's version admits it."""

from dataclasses import dataclass

from packaging.version import Version

from twincast_runtime.spec import Spec

from ..versions import BUMPS, Bump, fits, greatest, next_version
from .authored import as_authored
from .rules import SNAPSHOT
from .sentences import Change, changes_of
from .walk import Comparison


@dataclass(frozen=True)
class Difference:
    """Two snapshots' versions and the changes between them, the most serious first."""

    old_version: str
    new_version: str
    changes: list[Change]

    @property
    def bump(self) -> Bump:
        return greatest(change.bump for change in self.changes)

    @property
    def fits(self) -> bool:
        return fits(Version(self.old_version), Version(self.new_version), self.bump)

    @property
    def next_version(self) -> str:
        return str(next_version(Version(self.old_version), self.bump))

    @property
    def verdict(self) -> str:
        old, new = self.old_version, self.new_version
        if not self.changes:
            return "Nothing changed" + ("." if self.fits else f", but {new} is below {old}.")
        if self.fits:
            return f"This is a {self.bump} change, and {new} after {old} is enough."
        return (
            f"This is a {self.bump} change, and {new} after {old} is too small. "
            f"Set `version` to {self.next_version}."
        )

    def __str__(self) -> str:
        return "\n".join([*map(str, self.changes), self.verdict])


def compare(old: Spec, new: Spec) -> Difference:
    before, after = as_authored(old), as_authored(new) | {"version": old["version"]}
    changes = changes_of(SNAPSHOT(Comparison(before, after), before, after))
    changes.sort(key=lambda change: -BUMPS.index(change.bump))
    return Difference(old["version"], new["version"], changes)
