"""Checks a run against its scenario's `expect`."""

from __future__ import annotations

import json
from base64 import b64decode
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from twincast_runtime.values.json import equal

from ..mock.playback import Received
from ..scenario import Expectation, ExpectedArtifact, ExpectedRequest, ExpectedTool
from ..scenario.variables import fill
from .compare import show_body, show_json
from .observation import Observation, PhraseSides, Problem, Sides

ABOUT_A_PHRASE = "this text."
"""How the message of a failed `contains` or `lacks` ends."""


class _Claim(NamedTuple):
    """One expected value beside the actual one. `key` names it in a message."""

    key: str
    expected: Any
    actual: Any


class Finding(NamedTuple):
    """What became of one claim of an `expect`. Only one that is not met has a `problem`."""

    subject: str
    problem: str | None = None
    step: str | None = None
    sides: Sides | None = None


def unmet_expectations(
    expect: Expectation, observation: Observation, values: Mapping[str, str]
) -> Iterator[Problem]:
    for _, problem, step, sides in check_expectations(expect, observation, values):
        if problem:
            yield Problem("expectation", observation.route, problem, step, sides)


def check_expectations(
    expect: Expectation, observation: Observation, values: Mapping[str, str]
) -> Iterator[Finding]:
    if observation.result is None:
        return
    yield from map(_check, _result_claims(expect, observation.result, values))
    if expect.approvals is not None:
        yield _check(_Claim("approvals", expect.approvals, _asked(observation)))
    for step, expected in expect.requests.items():
        attempts = observation.requests.get(step, [])
        if not attempts and expected.attempts != 0:
            sent = ", ".join(observation.requests) or "none"
            message = f"No request was sent at step {step}. The steps were: {sent}."
            yield Finding(f"The request of step {step}", message, step)
            continue
        for claim in _request_claims(expected, attempts, values):
            yield _check(claim, step)
        if attempts:
            yield from _check_phrases(expected, attempts[-1], values, step)


def _asked(observation: Observation) -> list[Any]:
    """The calls that a person was asked about, and the one that is still waiting for somebody."""
    calls = [approval.call for approval in observation.approvals]
    pending = (observation.result or {}).get("pending")
    return [*calls, {pending["tool"]: pending["args"]}] if pending else calls


def _check(claim: _Claim, step: str | None = None) -> Finding:
    subject = claim.key if step is None else f"The {claim.key} of step {step}"
    if equal(claim.expected, claim.actual):
        return Finding(subject)
    sides = sides_of(claim.expected, claim.actual)
    return Finding(subject, f"{subject} is not as expected.", step, sides)


def sides_of(expected: Any, actual: Any) -> Sides:
    show = str if isinstance(expected, str) and isinstance(actual, str) else show_json
    return Sides(show(expected), show(actual))


def _result_claims(
    expect: Expectation, result: dict[str, Any], values: Mapping[str, str]
) -> Iterator[_Claim]:
    if expect.stop_reason is not None:
        yield _Claim("stop_reason", expect.stop_reason, result["stop_reason"])
    if expect.has("error"):
        yield _Claim("error", expect.error, (result["error"] or {}).get("code"))
    if expect.tools_used is not None:
        yield _tools_claim(expect.tools_used, result["tools_used"])
    if expect.criteria:
        verdicts = last_verdicts(result["criteria_applied"])
        actual = {name: verdicts.get(name, "not applied") for name in expect.criteria}
        yield _Claim("criteria", expect.criteria, actual)
    if expect.has("final_output"):
        yield _Claim("final_output", fill(expect.final_output, values), result["final_output"])
    if expect.state is not None:
        yield _Claim("state", fill(expect.state, values), result.get("state"))
    if expect.artifacts is not None:
        yield from _artifact_claims(expect.artifacts, result.get("artifacts", []), values)


def _artifact_claims(
    expected: list[ExpectedArtifact], made: list[dict[str, str]], values: Mapping[str, str]
) -> Iterator[_Claim]:
    yield _Claim("The number of artifacts", len(expected), len(made))
    for number, (wanted, artifact) in enumerate(zip(expected, made, strict=False), start=1):
        if wanted.title is not None:
            yield _Claim(f"The title of artifact {number}", wanted.title, artifact["title"])
        if wanted.media_type is not None:
            yield _Claim(
                f"The type of artifact {number}", wanted.media_type, artifact["media_type"]
            )
        content = artifact["content"]
        if artifact.get("encoding"):
            content = show_body(b64decode(content))
        if wanted.file is not None:
            exact = show_body(wanted.file.content())
            yield _Claim(f"The content of artifact {number}", exact, content)
        for present, phrases in ((True, wanted.contains), (False, wanted.lacks)):
            for phrase in fill([phrases] if isinstance(phrases, str) else phrases, values):
                found = phrase in content
                yield _Claim(f"Whether artifact {number} holds {phrase!r}", present, found)


def _tools_claim(expected: list[ExpectedTool], used: list[dict[str, str]]) -> _Claim:
    wanted = []
    for index, tool in enumerate(expected):
        actual = used[index]["status"] if index < len(used) else "any"
        # A bare name accepts any status. `error` accepts `unknown`, which 0.1.0 counted under it.
        accepts = tool.status is None or (tool.status, actual) == ("error", "unknown")
        wanted.append(f"{tool.name} ({actual if accepts else tool.status})")
    return _Claim("tools_used", wanted, [f"{tool['name']} ({tool['status']})" for tool in used])


def last_verdicts(applied: list[dict[str, Any]]) -> dict[str, bool]:
    """Each criterion's verdict on the last answer of the workflow that it belongs to."""
    last = {entry["name"].rpartition("/")[0]: entry["attempt"] for entry in applied}
    return {
        entry["name"]: entry["passed"]
        for entry in applied
        if entry["attempt"] == last[entry["name"].rpartition("/")[0]]
    }


def _request_claims(
    expected: ExpectedRequest, attempts: list[Received], values: Mapping[str, str]
) -> Iterator[_Claim]:
    if expected.attempts is not None:
        yield _Claim("number of attempts", expected.attempts, len(attempts))
    if not attempts:
        return
    request = attempts[-1]
    if expected.method is not None:
        yield _Claim("method", expected.method.upper(), request.method)
    if expected.target is not None:
        yield _Claim("target", fill(expected.target, values), request.target)
    for name, value in expected.headers.items():
        yield _Claim(f"header {name}", fill(value, values), request.headers.get(name.lower()))
    if expected.file is not None:
        yield _Claim("body", show_body(expected.file.content()), show_body(request.body))
    if expected.has("body"):
        text = show_body(request.body)
        actual = text if isinstance(expected.body, str) else _parsed(text)
        yield _Claim("body", fill(expected.body, values), actual)


def _check_phrases(
    expected: ExpectedRequest, request: Received, values: Mapping[str, str], step: str
) -> Iterator[Finding]:
    body = show_body(request.body)
    for verb, phrases in (("contain", expected.contains), ("lack", expected.lacks)):
        for phrase in fill([phrases] if isinstance(phrases, str) else phrases, values):
            found = any(form in body for form in forms_of(phrase))
            subject = f"The body of step {step}"
            if found == (verb == "contain"):
                yield Finding(subject)
            else:
                message = f"{subject} should {verb} {ABOUT_A_PHRASE}"
                yield Finding(subject, message, step, PhraseSides(phrase, body))


def forms_of(phrase: str) -> tuple[str, str]:
    """A phrase may be written as the model reads it, without JSON's escapes."""
    return phrase, json.dumps(phrase, ensure_ascii=False)[1:-1]


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return text or None
