"""What publishing needs from a registry, whether it speaks to twine or to npm."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol
from urllib.parse import urlsplit

from packaging.version import Version

from twincast_runtime.host import UsageError
from twincast_runtime.host.world import Secrets

_CREDENTIAL_VARIABLE = re.compile(r"TOKEN|PASSWORD|SECRET|_AUTH$|_OTP$", re.IGNORECASE)
_USER_IN_URL = re.compile(r"(?<=://)[^/\s]*@")


class PublishError(Exception):
    """A check failed, or a registry did. The message names the cause and the fix."""


class NotAllowedError(PublishError):
    """A registry turned the credentials down, so the upload has surely not arrived."""


class AcceptedEarlierError(PublishError):
    """A registry has this version already, and holds it back for now."""


@dataclass(frozen=True)
class ListedFile:
    """A file that a registry holds. `locator` is what the registry needs to download it."""

    file: str
    version: Version
    locator: str


class Registry(Protocol):
    """A package registry that files can be listed in, downloaded from and uploaded to.

    Each method raises PublishError, with no credential in its message.
    """

    kind: str
    address: str

    def files(self, name: str) -> list[ListedFile]:
        """A package's files. Empty only if the registry answers that it has no such package."""

    def download(self, listed: ListedFile) -> bytes: ...

    def sign_in(self) -> bool:
        """Finds and tries the credentials, as far as that can be done without uploading.

        False if the registry seems to turn them down.
        """

    def upload(self, path: Path, tag: str) -> None:
        """Uploads a file. `tag` is for a registry that has tags."""


def title(registry: Registry) -> str:
    return f"{registry.kind} at {registry.address}"


def checked_url(option: str, url: str | None) -> str | None:
    """The option's URL, if it is valid and holds no credential.

    An empty one is refused, or an unset shell variable would mean the public registry.
    """
    if url is None:
        return None
    try:
        parts = urlsplit(url)
        is_address = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_address = False
    if not is_address or not re.fullmatch(r"[^\s?#]+", url):
        raise UsageError(f"{option} takes an http(s) address, such as https://packages.example/.")
    if "@" in parts.netloc:
        raise UsageError(
            f"{option} holds a credential, which other processes can read there. Remove it, and "
            "use TWINE_USERNAME and TWINE_PASSWORD, or .npmrc."
        )
    return url


def without_credentials(text: str, *known: str | None) -> str:
    """Scrubs what a registry or its client said, which may repeat what it was sent."""
    variables = [value for name, value in os.environ.items() if _CREDENTIAL_VARIABLE.search(name)]
    return Secrets([*variables, *filter(None, known)]).scrub(_USER_IN_URL.sub("", text))
