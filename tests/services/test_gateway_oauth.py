"""The gateway as an OAuth resource server, with oidc-provider as the issuer."""

import time
from contextlib import contextmanager

import jwt
import pytest
from support.bank import running_bank, write_bank
from support.gateway import Site, eventually

from services.issuer import running_issuer

URL = "https://gateway.test"
CLIENTS = {name: f"secret of {name}" for name in ("alice", "bob", "fleeting", "gateway")}
HELLO = {"input": "Hi"}


@pytest.fixture(scope="module")
def bank():
    with running_bank() as bank:
        yield bank


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("site"), {"url": URL})
    for name in ("bank", "vault"):
        site.deploy(write_bank(site.folder, name=name))
    return site


@pytest.fixture(scope="module")
def gateway(site):
    with site.serving() as gateway:
        yield gateway


@pytest.fixture
def trusting(gateway, bank):
    @contextmanager
    def trust(*, signed, port=None):
        options = {"audience": URL, "scope": "vault", "lifetimes": {"fleeting": 1}, "port": port}
        with running_issuer(CLIENTS, jwt=signed, **options) as issuer:
            grants = {"bank": {"callers": list(CLIENTS)}, "vault": {"scopes": ["vault"]}}
            oauth = {"issuer": issuer.url, "grants": grants}
            if not signed:
                oauth["introspection"] = {
                    "client_id": "gateway",
                    "client_secret": CLIENTS["gateway"],
                }
            workflows = dict.fromkeys(grants, bank.settings(*CLIENTS))
            gateway.reconfigured({"url": URL, "oauth": oauth, "workflows": workflows})
            yield issuer

    return trust


def refusal(gateway, token, workflow="bank"):
    response = gateway.caller(token, workflow).post(HELLO)
    assert response.status_code == 401, response.text
    return response.json()["error"]["message"]


@pytest.mark.parametrize("signed", [True, False], ids=["signed", "introspected"])
def test_only_a_current_token_for_this_gateway_opens_what_it_grants(
    gateway, bank, trusting, signed
):
    with trusting(signed=signed) as issuer:
        fleeting, expiry = issuer.token("fleeting"), time.time() + 1
        alice, bob = (gateway.caller(issuer.token(name), "bank") for name in ("alice", "bob"))
        assert alice.call(input="balance")["final_output"].endswith('{"owner":"alice"}')
        assert not any(alice.token in text for text in [*bank.requests, gateway.output()])

        run_id = alice.call(input="pay:100:private")["run_id"]
        assert bob.call(run_id=run_id)["error"]["code"] == "not_found"
        assert gateway.caller(alice.token, "vault").post(HELLO).status_code == 403
        scoped = issuer.token("alice", scope="vault", resource=f"{URL}/w/vault/mcp")
        assert gateway.caller(scoped, "vault").call(**HELLO)["stop_reason"] == "completed"

        assert "another audience" in refusal(gateway, scoped, "bank")
        assert "another audience" in refusal(
            gateway, issuer.token("alice", resource="https://a.test")
        )
        assert "needs a token" in refusal(gateway, None)
        claims = {"iss": issuer.url, "aud": URL, "sub": "alice", "exp": time.time() + 600}
        refusal(gateway, jwt.encode(claims, None, "none"))
        refusal(gateway, jwt.encode(claims, "a secret of the sender's own choosing", "HS256"))
        refusal(gateway, alice.token[:-8] + "A" * 8)
        time.sleep(max(expiry - time.time(), 0))
        assert "expired" in refusal(gateway, fleeting)

        assert alice.post(HELLO, {"origin": "https://elsewhere.test"}).status_code == 403
        assert alice.post({"input": "x" * 8 * 2**20}).status_code == 413
        if not signed:
            issuer.revoke("alice", alice.token)
            assert "revoked" in refusal(gateway, alice.token)

    # A signature can be checked while the issuer is away. Introspection lets nobody in.
    assert bob.post(HELLO).status_code == (200 if signed else 503)


def test_a_challenge_leads_to_the_issuer_and_a_new_key_needs_no_restart(site, gateway, trusting):
    with trusting(signed=True) as issuer:
        challenge = gateway.caller(None, "vault").post(HELLO).headers["www-authenticate"]
        path = "/.well-known/oauth-protected-resource/w/vault/mcp"
        assert challenge == f'Bearer resource_metadata="{URL}{path}"'
        assert gateway.http.get(gateway.url + path, headers={"host": "gateway.test"}).json() == {
            "resource": f"{URL}/w/vault/mcp",
            "authorization_servers": [issuer.url],
            "bearer_methods_supported": ["header"],
            "scopes_supported": ["vault"],
        }
        old = issuer.token("alice")
        for token in (old, site.token("alice", "bank")):
            assert gateway.caller(token, "bank").post(HELLO).status_code == 200

    with trusting(signed=True, port=issuer.port) as rotated:
        new = gateway.caller(rotated.token("alice"), "bank")
        eventually(lambda: new.post(HELLO).status_code == 200)
        assert "not signed by" in refusal(gateway, old)
