"""A program that runs, pauses and resumes through the package's Python API, and the engine's own.

    python program.py INPUT SHOP_TOKEN SPEC_FILE SPEC_DIGEST

It runs the workflow, and prints what it reads from the events and the result as rows of JSON. If
the run needs an approval, it runs it again in each other way, and prints how each ended.
"""

import asyncio
import json
import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, assert_type

import returns_desk
from returns_desk import (
    Event,
    Input,
    Output,
    Pipeline,
    Result,
    ResumeOptions,
    RunOptions,
    UsageError,
    aresume,
    arun,
    build_pipeline,
    resume,
    run,
)

import twincast_runtime as engine

StopReason = Literal[
    "completed",
    "criteria_unmet",
    "judge_error",
    "max_iterations",
    "budget_exceeded",
    "timeout",
    "policy_blocked",
    "approval_required",
    "outcome_unknown",
    "invalid_input",
    "invalid_output",
    "model_error",
    "tool_error",
    "cancelled",
]
ToolStatus = Literal["ok", "error", "invalid", "blocked", "unknown"]

QUESTION: Input = json.loads(sys.argv[1])
ENV = {"SHOP_TOKEN": sys.argv[2]}
SPEC_FILE, SPEC_DIGEST = Path(sys.argv[3]), sys.argv[4]
AS_KIM: RunOptions = {"caller": "kim", "env": ENV}


def show(*row: object) -> None:
    print(json.dumps(row))


def show_event(event: Event) -> None:
    if event["type"] == "stage":
        show("stage", event["workflow"], event["stage"])
    elif event["type"] == "node":
        show("node", event["workflow"], event["node"])
    elif event["type"] == "route":
        show("route", event["workflow"], event["node"], event["port"])
    elif event["type"] == "tool_call":
        show("tool_call", event["name"], event["args"])
    elif event["type"] == "tool_result":
        show("tool_result", event["name"], event["status"])
    elif event["type"] == "guard":
        show("guard", event["workflow"], event["guard"], event["kind"])
    elif event["type"] == "verdict":
        scores = [[each.name, each.score] for each in event["criteria"]]
        show("verdict", event["workflow"], event["attempt"], event["accepted"], scores)
    elif event["type"] == "text":
        show("text", event["text"])


def show_result(result: Result[Output]) -> None:
    assert_type(result.final_output, str | None)
    show("result", result.stop_reason, result.final_output, result.draft)
    show("digests", result.spec_digest, result.trace_digest)
    show("usage", result.usage.model_calls, result.usage.input_tokens, result.usage.output_tokens)
    if result.error:
        show("error", result.error.code, result.error.message)
    for tool in result.tools_used:
        show("tool", tool.name, tool.status)
    for criterion in result.criteria_applied:
        show("criterion", criterion.name, criterion.attempt, criterion.score, criterion.passed)
    for artifact in result.artifacts or []:
        show("artifact", artifact.media_type, artifact.title, artifact.content)


def show_ending(way: str, result: engine.Result[Output]) -> None:
    """A result is plain JSON too."""
    show(way, result["stop_reason"], json.loads(json.dumps(result))["trace_digest"])


def journal_of(paused: Result[Output]) -> str:
    assert paused.pending is not None
    show("pending", paused.stop_reason, paused.pending.tool, paused.pending.args)
    return paused.pending.journal


def has_ending(result: Result[Output], reason: StopReason, status: ToolStatus) -> None:
    """Never called: it passes the type check only while the types have all these values."""
    result.stop_reason = reason
    result.tools_used[0].status = status


def watch() -> bool:
    """Whether the run needed an approval."""
    asked: list[object] = []

    def allow(call: Mapping[str, object]) -> bool:
        asked.append([call["tool"], call["args"]])
        return True

    result = run(
        QUESTION,
        session="program",
        caller="kim",
        env=ENV,
        on_event=show_event,
        approve=allow,
        journal=Path("watched.jsonl"),
    )
    show("asked", asked)
    show_result(result)
    show_ending("finished journal", resume("watched.jsonl", env=ENV))
    return bool(asked)


def refuse() -> None:
    try:
        run(QUESTION)
    except UsageError as error:
        show("refused", isinstance(error, engine.UsageError), "SHOP_TOKEN" in str(error))
    show("invalid", returns_desk.run({"question": "", "priority": 4}, **AS_KIM).stop_reason)


def use_functions() -> None:
    options: ResumeOptions = {"approve": True, "env": ENV, "on_event": None, "cancel": None}
    show_ending("resumed", resume(Path(journal_of(run(QUESTION, **AS_KIM))), **options))
    show_ending("denied", resume(journal_of(run(QUESTION, **AS_KIM)), approve=False, env=ENV))

    pipeline: Pipeline[Input, Output] = build_pipeline()
    journal = journal_of(pipeline.run(QUESTION, **AS_KIM))
    resumed = pipeline.resume(journal, approve=lambda call: call["tool"].endswith("pay"), env=ENV)
    show_ending("own pipeline", resumed)
    pipeline.close()


async def use_coroutines() -> None:
    async def allow(call: object) -> bool:
        return True

    journal = journal_of(await arun(QUESTION, **AS_KIM))
    show_ending("asked later", await aresume(journal, approve=allow, env=ENV))

    pipeline = build_pipeline()
    cancel = asyncio.Event()
    cancel.set()
    cancelled = await pipeline.arun(
        QUESTION, caller="kim", env=ENV, cancel=cancel, journal="cancelled.jsonl"
    )
    show("cancelled", cancelled.stop_reason)
    resumed = await pipeline.aresume("cancelled.jsonl", approve=allow, env=ENV)
    show_ending("after cancelling", resumed)
    await pipeline.aclose()


def use_engine() -> None:
    opened = engine.Snapshot.open(SPEC_FILE, SPEC_DIGEST)
    parsed = engine.Snapshot(json.loads(SPEC_FILE.read_bytes()), SPEC_DIGEST)
    first: engine.Pipeline[Any, str] = engine.Pipeline(opened)
    second = engine.Pipeline[Any, str](parsed, environ=dict(os.environ))
    events: list[engine.Event] = []
    journal = journal_of(first.run(QUESTION, **engine.RunOptions(caller="kim", env=ENV)))
    options = engine.ResumeOptions(approve=True, env=ENV, on_event=events.append)
    show_ending("engine", second.resume(journal, **options))
    show("engine's events", any(event["type"] == "text" for event in events))
    first.close()
    second.close()


refuse()
if watch():
    use_functions()
    asyncio.run(use_coroutines())
    use_engine()
