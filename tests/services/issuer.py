"""A real OAuth issuer, `oidc-provider`, on loopback.

    with running_issuer({"desk": "a secret"}, audience="https://api.test", jwt=True) as issuer:
        token = issuer.token("desk")

A JWT is signed with RS256 and has its client's id as `sub`. Only opaque tokens can be
introspected and revoked. With a `console`, people can sign in under any name.
"""

import http.client
import json
from base64 import b64encode
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

from . import downloads
from .programs import SetupError
from .servers import HOST, answers_ok, free_port, serving

CONSOLES = {"public-console": None, "private-console": "a secret: of the console"}


@dataclass(frozen=True)
class Issuer:
    port: int
    clients: Mapping[str, str]
    takes_form: bool

    @property
    def url(self) -> str:
        """Tokens are at `/token`, keys at `/jwks`, and the metadata under `/.well-known`."""
        return f"http://{HOST}:{self.port}"

    def token(self, client: str, **fields: str) -> str:
        """`scope` asks for scopes, and `resource` for another audience."""
        granted = self._post("/token", client, grant_type="client_credentials", **fields)
        return str(granted["access_token"])

    def introspect(self, client: str, token: str) -> Any:
        return self._post("/token/introspection", client, token=token)

    def revoke(self, client: str, token: str) -> None:
        self._post("/token/revocation", client, token=token)

    def revoke_for_console(self, token: str) -> None:
        self._post("/token/revocation", "public-console", token=token)

    def _post(self, path: str, client: str, **fields: str) -> Any:
        headers = {"content-type": "application/x-www-form-urlencoded"}
        if client in CONSOLES:
            fields |= {"client_id": client}
        elif self.takes_form:
            fields |= {"client_id": client, "client_secret": self.clients[client]}
        else:
            pair = f"{quote(client, safe='')}:{quote(self.clients[client], safe='')}"
            headers["authorization"] = f"Basic {b64encode(pair.encode()).decode()}"
        with closing(http.client.HTTPConnection(HOST, self.port, timeout=60)) as connection:
            connection.request("POST", path, urlencode(fields), headers)
            response = connection.getresponse()
            body = response.read().decode()
        if response.status != 200:
            raise SetupError(f"oidc-provider answered {path} with HTTP {response.status}: {body}")
        return json.loads(body or "null")


@contextmanager
def running_issuer(
    clients: Mapping[str, str],
    *,
    scope: str = "",
    audience: str = "https://api.test",
    lifetime: int = 600,
    lifetimes: Mapping[str, int] | None = None,
    jwt: bool = False,
    takes_form: bool = False,
    port: int | None = None,
    console: str | None = None,
) -> Iterator[Issuer]:
    """`clients` maps ids to secrets. `scope` is all that may be granted; `lifetime` is seconds.

    `lifetimes` gives some callers another. Each start makes a new signing key, so starting again
    on the same `port` rotates it. It takes a secret only in a Basic header, or with `takes_form`
    only in the form. `console` is the address to which the clients in `CONSOLES` send people back.
    """
    folder = downloads.oidc_provider()
    port = port or free_port()
    settings = {
        "host": HOST,
        "port": port,
        "clients": dict(clients),
        "scope": scope,
        "audience": audience,
        "lifetime": lifetime,
        "lifetimes": dict(lifetimes or {}),
        "jwt": jwt,
        "consoles": CONSOLES if console else {},
        "redirect": console,
        "method": "client_secret_post" if takes_form else "client_secret_basic",
    }
    script = Path(__file__).with_suffix(".mjs")
    with serving(
        "oidc-provider",
        ["node", script, folder, json.dumps(settings)],
        ready=lambda: answers_ok(port, "/jwks"),
    ):
        yield Issuer(port, clients, takes_form)
