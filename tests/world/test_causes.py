"""A fault's cause has a sentence of its own, and an older snapshot words the fault as before."""

import json
from pathlib import Path

from support.exchanges import fault

from twincast.snapshot import load_snapshot

FIXTURES = Path(__file__).parents[2] / "shared-fixtures"
FAULTS = [
    fault("certificate", cause="wrong_name"),
    fault("undecodable", cause="charset", charset="utf-7"),
    fault("connection_lost", cause="of a later engine"),
]
LOST = "The connection broke before the reply was complete."


def test_a_new_snapshot_names_the_cause(python_world, node_world):
    spec = load_snapshot(FIXTURES / "workflows" / "http-tools").spec
    assert (
        python_world("say", spec, FAULTS)
        == node_world("say", spec, FAULTS)
        == [
            "The service's TLS certificate is for another host. Check the service's address.",
            "The reply declares the charset utf-7, which is not supported.",
            LOST,
        ]
    )


def test_an_old_snapshot_tells_a_model_what_it_always_did(python_world, node_world):
    spec = json.loads((FIXTURES / "releases/0.1.0/built/spec.json").read_text("utf-8"))
    assert (
        python_world("say", spec, FAULTS)
        == node_world("say", spec, FAULTS)
        == [
            "The service's TLS certificate was not accepted. For a private CA, set SSL_CERT_FILE.",
            "The reply is not in the encoding that it declares.",
            LOST,
        ]
    )
