"""The exceptions of building packages and of reading a built folder."""

from contextlib import suppress
from pathlib import Path

from packaging.version import InvalidVersion, Version

from twincast_runtime.host import VERSION, UsageError


class EmitError(UsageError):
    """The packages cannot be written or read. The message names the cause and the fix."""


class TooNewError(EmitError):
    """A later twincast wrote this, in a form that this one cannot read."""


def refuse_later(path: Path, version: object) -> None:
    """Blames what could not be read on the age of this twincast, if a later one wrote it."""
    with suppress(InvalidVersion):
        if Version(str(version)) > Version(VERSION):
            raise TooNewError(
                f"{path} was built by twincast {version}, and twincast {VERSION} cannot read it. "
                "Upgrade twincast."
            ) from None
