"""A Python package index: written through twine, and read through its simple API (PEP 503).

Reading uses httpx. twine uploads with requests, whose errors are therefore explained here too.
"""

import argparse
import io
import logging
import os
import re
import ssl
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, redirect_stdout, suppress
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit

import httpx
import requests
from packaging.utils import canonicalize_name, parse_sdist_filename, parse_wheel_filename
from twine.commands.upload import upload
from twine.exceptions import NonInteractive, TwineException
from twine.settings import Settings

from twincast_runtime.host import UsageError, debugging, log_cause

from ...emit.reading import MAX_PACKAGE_BYTES
from ...emit.release import attestations
from .index_client import SECONDS, index_client
from .registry import (
    ListedFile,
    NotAllowedError,
    PublishError,
    checked_url,
    title,
    without_credentials,
)

_SHOWN_CHARACTERS = 500
_MARKUP = re.compile(r"<head>.*?</head>|<[^<>]*>", re.DOTALL)
_FAILURES = (
    httpx.HTTPError,
    httpx.InvalidURL,
    requests.RequestException,
    TwineException,
    UnicodeError,
)
_NOT_ALLOWED = (401, 403)
_CREDENTIALS = "Check TWINE_USERNAME and TWINE_PASSWORD, or ~/.pypirc."

# Its warnings advise options that only its own command has.
logging.getLogger("twine").addHandler(logging.NullHandler())


class PythonIndex:
    """The `Registry` for wheels. `url` is where twine uploads, and `index` where pip reads."""

    kind = "PyPI"

    def __init__(self, url: str | None, index: str | None) -> None:
        url = checked_url("--pypi", url)
        options = ["--repository-url", url] if url else []
        self._quiet = _settings([*options, "--non-interactive"])
        self._settings = _settings(options) if sys.stdin.isatty() else self._quiet
        self._password: str | None = None
        self._url = str(self._quiet.repository_config["repository"])
        self.is_public = self._quiet.auth.is_pypi()
        self._is_guessed = index is None and not self.is_public
        self.address = without_credentials(self._url)
        self.index = (checked_url("--pypi-index", index) or self._usual_index()).rstrip("/") + "/"

    def files(self, name: str) -> list[ListedFile]:
        page = f"{self.index}{canonicalize_name(name)}/"
        with self._reading("GET", page, follow=not self._is_guessed) as response:
            # A private index may redirect to a public one for what it does not hold itself.
            if response.status_code == 404 or response.has_redirect_location:
                self._confirm_guess()
                return []
            links = _Links(str(response.url))
            links.feed(_content(response).decode(errors="replace"))
        return list(_distributions(links.targets))

    def download(self, listed: ListedFile) -> bytes:
        with self._reading("GET", listed.locator, follow=True) as response:
            return _content(response)

    def sign_in(self) -> bool:
        """Sends an upload with no file. An index looks at the credentials before it misses one."""
        with self._explained("cannot be signed in to"), redirect_stdout(sys.stderr):
            repository = self._settings.create_repository()
            self._password = self._settings.password
        form = {":action": (None, "file_upload"), "protocol_version": (None, "1")}
        with closing(repository), suppress(*_FAILURES):
            answer = repository.session.post(
                repository.url, files=form, allow_redirects=False, timeout=SECONDS
            )
            return answer.status_code not in _NOT_ALLOWED
        return True

    def upload(self, path: Path, tag: str) -> None:
        signed = list(map(str, attestations(path)))
        self._settings.attestations = bool(signed)
        with self._explained(f"did not take {path.name}"), redirect_stdout(io.StringIO()):
            upload(self._settings, [str(path), *signed])

    def _usual_index(self) -> str:
        root = self._url.rstrip("/").removesuffix("/legacy")
        # The public index takes uploads on a host of their own.
        return f"{root.replace('://upload.', '://') if self.is_public else root}/simple"

    def _confirm_guess(self) -> None:
        """Checks that a guessed index exists. At a wrong address, every version would look free."""
        if not self._is_guessed:
            return
        with self._reading("HEAD", self.index, follow=False) as response:
            if response.status_code in _NOT_ALLOWED:
                response.raise_for_status()
            if response.status_code != 200:
                raise PublishError(
                    f"There is no package index at {without_credentials(self.index)}. Give "
                    "--pypi the address that twine uploads to, and --pypi-index the one that pip "
                    "installs from."
                )

    @contextmanager
    def _reading(self, method: str, url: str, *, follow: bool) -> Iterator[httpx.Response]:
        with (
            self._explained("cannot be read"),
            index_client(self._quiet, self._login_for(url)) as client,
            client.stream(method, url, follow_redirects=follow) as response,
        ):
            yield response

    def _login_for(self, url: str) -> tuple[str, str] | None:
        """The user and password with which to read `url`, if any.

        The upload's credentials go to its own origin alone, and the public index needs none.
        """
        if self.is_public or urlsplit(url)[:2] != urlsplit(self._url)[:2]:
            return None
        with suppress(NonInteractive):
            user, password = self._quiet.username, self._quiet.password
            self._password = self._password or password
            if user and password:
                return user, password
        return None

    @contextmanager
    def _explained(self, what: str) -> Iterator[None]:
        try:
            yield
        except _FAILURES as error:
            with debugging(
                os.environ, "publish", lambda text: without_credentials(text, self._password)
            ):
                log_cause(f"{title(self)} {what}", error)
            cause = without_credentials(_cause(error), self._password)[:_SHOWN_CHARACTERS]
            status = getattr(getattr(error, "response", None), "status_code", None)
            failure = NotAllowedError if status in _NOT_ALLOWED else PublishError
            raise failure(f"{title(self)} {what}: {cause}") from None


def _settings(options: list[str]) -> Settings:
    """twine's settings, through its own parser, which is what reads its variables."""
    parser = argparse.ArgumentParser()
    Settings.register_argparse_arguments(parser)
    try:
        return Settings.from_argparse(parser.parse_args([*options, "--disable-progress-bar"]))
    except (TwineException, KeyError) as error:
        raise UsageError(without_credentials(f"twine's settings are wrong: {error}")) from None


def _cause(error: Exception) -> str:
    match error:
        case httpx.HTTPStatusError(response=read):
            return _refusal(read.status_code, read.reason_phrase, "")
        case requests.HTTPError(response=requests.Response() as response):
            page = response.text if response.request.method == "POST" else ""
            return _refusal(response.status_code, response.reason, page)
        case _ if _is_about_tls(error):
            return "its certificate was refused. Name its authority in TWINE_CERT."
        case requests.Timeout() | httpx.TimeoutException():
            return f"it did not answer in {SECONDS} seconds."
        case requests.RequestException() | httpx.HTTPError() | httpx.InvalidURL():
            return "the connection failed. Check the address, and that it is running."
        case NonInteractive():
            return f"there are no credentials. {_CREDENTIALS}"
        case UnicodeError():
            return f"the credentials hold a character that HTTP cannot carry. {_CREDENTIALS}"
    return str(error)


def _refusal(status: int, reason: str, page: str) -> str:
    said = [_CREDENTIALS] if status in _NOT_ALLOWED else _MARKUP.sub(" ", page).split()
    return " ".join([f"HTTP {status} {reason}.", *said])


def _is_about_tls(error: BaseException | None) -> bool:
    """Whether TLS caused the error. httpx has no class for that, so its causes are searched."""
    if error is None or isinstance(error, TwineException):
        return False
    is_tls = isinstance(error, ssl.SSLError | requests.exceptions.SSLError)
    return is_tls or _is_about_tls(error.__cause__ or error.__context__)


def _content(response: httpx.Response) -> bytes:
    response.raise_for_status()
    content = bytearray()
    for chunk in response.iter_bytes():
        content += chunk
        if len(content) > MAX_PACKAGE_BYTES:
            raise TwineException(f"it sent more than {MAX_PACKAGE_BYTES >> 20} MiB.")
    return bytes(content)


def _distributions(urls: list[str]) -> Iterator[ListedFile]:
    for url in urls:
        file = unquote(urlsplit(url).path.rpartition("/")[2])
        parse = parse_wheel_filename if file.endswith(".whl") else parse_sdist_filename
        with suppress(ValueError):  # No installer would take it either.
            yield ListedFile(file, parse(file)[1], url)


class _Links(HTMLParser):
    """Collects the links of an index page, as whole URLs."""

    def __init__(self, page: str) -> None:
        super().__init__()
        self.page = page
        self.targets: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "a" and (target := dict(attrs).get("href")):
            self.targets.append(urljoin(self.page, target))
