"""`doctor`: could this package run here? Every check is made, so one pass finds all problems."""

from __future__ import annotations

import asyncio
import os
from typing import Any

from ...errors import UsageError
from ...pipeline import Pipeline
from ...protocol.wording import Wording
from ...spec import VariableContract, languages_of
from ...values.json import Json, canonical
from ...world.connections import Connections
from ...world.variables import resolve_variables
from ..base.console import print_line
from ..base.layout import columns
from ..base.status import COMPLETED, STOPPED
from ..cli.arguments import Invocation
from .probes import Finding, Probes
from .targets import endpoints_of, servers_of


async def doctor(pipeline: Pipeline[Any, Any], invocation: Invocation, stop: asyncio.Event) -> int:
    examining = asyncio.create_task(_examine(pipeline, "--code" in invocation.options))
    stopping = asyncio.create_task(stop.wait())
    stopping.add_done_callback(lambda _: examining.cancel())
    await asyncio.wait([examining])
    stopping.cancel()
    if examining.cancelled():
        return STOPPED
    findings = examining.result()
    failures = sum(finding.status == "failed" for finding in findings)
    if "--json" in invocation.options:
        rows: list[Json] = [dict(finding._asdict()) for finding in findings]
        text = canonical({"ok": failures == 0, "findings": rows})
    else:
        text = _describe(findings, failures)
    return COMPLETED if print_line(text) and failures == 0 else STOPPED


async def _examine(pipeline: Pipeline[Any, Any], only_code: bool) -> list[Finding]:
    spec = pipeline.spec
    values: dict[str, str] = {}
    variables = [] if only_code else spec["variables"]
    findings = [_check_variable(contract, values) for contract in variables]
    try:
        connections = Connections(os.environ, interpreters=pipeline.interpreters)
    except UsageError as error:
        return [*findings, Finding("failed", "settings", "network", str(error))]
    absent = {finding.name for finding in findings if finding.status != "ok"}
    secret = [contract["name"] for contract in spec["variables"] if contract["secret"]]
    secrets = connections.secrets([values[name] for name in secret if name in values])
    probes = Probes(connections, values, absent, secrets, Wording(spec))
    try:
        endpoints = [probes.endpoint(endpoint) for endpoint in endpoints_of(spec) if not only_code]
        servers = [probes.server(calls) for calls in servers_of(spec) if not only_code]
        interpreters = [probes.interpreter(language) for language in languages_of(spec)]
        with connections.debugging("doctor", secrets):
            return [*findings, *await asyncio.gather(*endpoints, *servers, *interpreters)]
    finally:
        await connections.close()


def _check_variable(contract: VariableContract, values: dict[str, str]) -> Finding:
    """A usable value is added to `values`."""
    name = contract["name"]
    try:
        values.update(resolve_variables([contract], os.environ, {}))
    except UsageError as error:
        if contract["scope"] == "caller":
            return Finding("skipped", "variable", name, "Each run brings its own.")
        return Finding("failed", "variable", name, str(error).partition("\n  ")[2])
    return Finding("ok", "variable", name, "Set." if name in values else "Optional, and not set.")


def _describe(findings: list[Finding], failures: int) -> str:
    summary = f"{failures} of {len(findings)} checks failed." if failures else "No check failed."
    return f"{columns([list(finding) for finding in findings])}\n{summary}" if findings else summary
