"""Both engines accept the same TLS servers, and name the same cause when they refuse one."""

import datetime
import ipaddress
import ssl
import warnings
from functools import cache

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID
from support.exchanges import fault, ok, response, tool

HOST = "api.corp.test"
PEM = serialization.Encoding.PEM


@cache
def key(name):
    if name.startswith("rsa"):
        return rsa.generate_private_key(65537, int(name.removeprefix("rsa")))
    return ec.generate_private_key(ec.SECP256R1())


def named(text):
    return x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, text)])


def issue(subject, holder, issuer, extensions, days=(-1, 1)):
    """As a hand-made CA would: with no key identifiers or key usage, which strict checks demand."""
    start, end = (datetime.datetime.now(datetime.UTC) + datetime.timedelta(each) for each in days)
    serial = x509.random_serial_number()
    builder = x509.CertificateBuilder(
        named(issuer or subject), named(subject), key(holder).public_key(), serial, start, end
    )
    for extension in extensions:
        builder = builder.add_extension(extension, critical=False)
    return builder.sign(key(issuer or holder), hashes.SHA256()).public_bytes(PEM)


def authority(name, issuer=None, **options):
    return issue(name, name, issuer, [x509.BasicConstraints(True, None)], **options)


def leaf(*names, subject="leaf", holder="leaf", issuer="root", purpose=None, **options):
    alternatives = [
        x509.DNSName(name) if isinstance(name, str) else x509.IPAddress(name) for name in names
    ]
    extensions = [x509.SubjectAlternativeName(alternatives)] if names else []
    extensions += [x509.ExtendedKeyUsage([purpose])] if purpose else []
    return holder, issue(subject, holder, issuer, extensions, **options)


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    path = tmp_path_factory.mktemp("root") / "root.pem"
    path.write_bytes(authority("root"))
    return path


@pytest.fixture
def server(tmp_path):
    def make(served, chain=b"", ciphers="ALL", newest=ssl.TLSVersion.TLSv1_3):
        holder, certificate = served
        private = key(holder).private_bytes(
            PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
        )
        (tmp_path / "server.pem").write_bytes(private + certificate + chain)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.set_ciphers(f"{ciphers}:@SECLEVEL=0")
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            context.minimum_version, context.maximum_version = ssl.TLSVersion.TLSv1, newest
        context.load_cert_chain(tmp_path / "server.pem")
        return context

    return make


@pytest.fixture
def write(run, service, root):
    """Sends a write. A server that is refused gets nothing of it, and the fault has no `sent`."""

    def send(context, host=HOST, trusted=root):
        options = {"environ": {"SSL_CERT_FILE": str(trusted)}, "names": {host: ["127.0.0.1"]}}
        base = f"https://{host}:{service.port}"
        reply = run(tool("POST", reach="operator"), response(), base=base, tls=context, **options)
        assert len(service.requests) == ("fault" not in reply)
        return reply

    return send


LOOPBACK = ipaddress.ip_address("127.0.0.1")


@pytest.mark.parametrize(
    ("host", "names", "subject", "is_named"),
    [
        (HOST, ["other.test", "API.Corp.test"], "leaf", True),
        (HOST, ["*.corp.test"], "leaf", True),
        ("order_api.corp.test", ["*.corp.test"], "leaf", True),
        ("order_api.corp.test", ["order_api.corp.test"], "leaf", True),
        ("api.my_corp.test", ["*.my_corp.test"], "leaf", True),
        ("xn--9t4b11yi5a.corp.test", ["*.corp.test"], "leaf", True),
        (f"{HOST}.", [HOST], "leaf", True),
        (HOST, [f"{HOST}."], "leaf", True),
        (HOST, [], HOST, True),
        (HOST, [LOOPBACK], "*.corp.test", True),
        ("127.0.0.1", [ipaddress.ip_address("::1"), LOOPBACK], "leaf", True),
        (HOST, ["other.test"], HOST, False),
        (HOST, [f"other.test, DNS:{HOST}, DNS:x"], "leaf", False),
        (HOST, [f"{HOST}\0.other.test"], "leaf", False),
        (f"eu.{HOST}", ["*.corp.test"], "leaf", False),
        ("corp.test", ["*.corp.test"], "leaf", False),
        ("corp.test", ["*.test"], "leaf", False),
        (HOST, ["a*.corp.test", "api.*.test"], "leaf", False),
        ("127.0.0.1", ["127.0.0.1", "*.0.0.1"], "127.0.0.1", False),
        ("127.0.0.1", [], "127.0.0.1", False),
    ],
)
def test_a_certificate_must_name_the_host(write, server, host, names, subject, is_named):
    expected = ok() if is_named else fault("certificate", cause="wrong_name")
    assert write(server(leaf(*names, subject=subject)), host) == expected


PAST = {"days": (-2, -1)}
CHAINS = {
    "through an intermediate": ({"issuer": "middle"}, ("middle", "root", {}), None),
    "without its intermediate": ({"issuer": "middle"}, None, "untrusted"),
    "of another CA": ({"issuer": "other"}, ("other", None, {}), "untrusted"),
    "signed by itself": ({"issuer": None}, None, "untrusted"),
    "signed by itself and expired": ({"issuer": None, **PAST}, None, "untrusted"),
    "expired": (PAST, None, "expired"),
    "with an expired intermediate": ({"issuer": "middle"}, ("middle", "root", PAST), "expired"),
    "from tomorrow": ({"days": (1, 2)}, None, "not_yet_valid"),
    "of RSA-2048": ({"holder": "rsa2048"}, None, None),
    "of RSA-1024": ({"holder": "rsa1024"}, None, "weak"),
    "of RSA-1024 and expired": ({"holder": "rsa1024", "issuer": None, **PAST}, None, "weak"),
    "with a weak intermediate": ({"issuer": "rsa1024"}, ("rsa1024", "root", {}), "weak"),
    "for clients": ({"purpose": ExtendedKeyUsageOID.CLIENT_AUTH}, None, "invalid"),
}


@pytest.mark.parametrize("name", CHAINS)
def test_a_refused_chain_is_refused_for_its_cause(write, server, name):
    options, middle, cause = CHAINS[name]
    chain = authority(*middle[:2], **middle[2]) if middle else b""
    expected = fault("certificate", cause=cause) if cause else ok()
    assert write(server(leaf(HOST, **options), chain)) == expected


def test_the_file_of_cas_may_hold_the_server_s_own_certificate_but_no_damaged_one(
    write, server, tmp_path
):
    served, trusted = leaf(HOST, issuer=None), tmp_path / "trusted.pem"
    trusted.write_bytes(served[1])
    assert write(server(served), trusted=trusted) == ok()
    trusted.write_bytes(served[1] + served[1].replace(b"\nMI", b"\nAA", 1))
    assert write(server(served), trusted=trusted) == fault("certificate", cause="file")


@pytest.mark.parametrize(
    ("ciphers", "newest", "cause"),
    [
        ("ECDHE-RSA-CHACHA20-POLY1305", "TLSv1_2", None),
        ("ECDHE-RSA-AES128-SHA", "TLSv1_2", None),
        ("AES256-GCM-SHA384", "TLSv1_2", None),
        ("AES128-SHA", "TLSv1_2", None),
        ("AES128-CCM", "TLSv1_2", "tls_cipher"),
        ("eNULL", "TLSv1_2", "tls_cipher"),
        ("ALL", "TLSv1_1", "tls_version"),
    ],
)
def test_versions_and_cipher_suites(write, server, ciphers, newest, cause):
    context = server(leaf(HOST, holder="rsa2048"), ciphers=ciphers, newest=ssl.TLSVersion[newest])
    assert write(context) == (fault("unreachable", cause=cause) if cause else ok())


@pytest.mark.parametrize(
    ("newest", "cause"), [("TLSv1_3", "tls_client_certificate"), ("TLSv1_2", "tls_cipher")]
)
def test_a_demand_for_a_client_certificate_is_named(write, server, newest, cause):
    context = server(leaf(HOST), newest=ssl.TLSVersion[newest])
    context.verify_mode = ssl.CERT_REQUIRED
    assert write(context) == fault("unreachable", cause=cause)


def test_a_server_that_does_not_know_the_name_says_so(write, server):
    context = server(leaf(HOST))
    context.sni_callback = lambda *_: ssl.ALERT_DESCRIPTION_UNRECOGNIZED_NAME
    assert write(context) == fault("unreachable", cause="tls_name")


class NoTls:
    """In place of a context: it answers the client's first bytes with `answer`, and closes."""

    def __init__(self, answer):
        self.answer = answer

    def wrap_socket(self, connection, server_side):
        connection.recv(65536)
        connection.sendall(self.answer)
        raise ConnectionAbortedError


@pytest.mark.parametrize(
    ("answer", "cause"),
    [(response(status=400), "not_tls"), (b"", "tls_closed")],
    ids=["HTTP", "nothing"],
)
def test_a_server_without_tls_is_named(write, answer, cause):
    assert write(NoTls(answer)) == fault("unreachable", cause=cause)


def test_the_default_list_does_not_trust_a_private_ca(run, service):
    base = f"https://orders.test:{service.port}"
    assert run(tool(), base=base, tls=True) == fault("certificate", cause="untrusted")
