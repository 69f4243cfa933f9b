"""Temporal as the queue. It is told a run's id and leg, and learns nothing else."""

from __future__ import annotations

import asyncio
import logging
from datetime import timedelta

from temporalio import activity, workflow
from temporalio.client import Client
from temporalio.common import RetryPolicy, WorkflowIDConflictPolicy
from temporalio.envconfig import ClientConfig
from temporalio.exceptions import ApplicationError
from temporalio.runtime import LogForwardingConfig, LoggingConfig, Runtime, TelemetryConfig
from temporalio.service import RPCError
from temporalio.worker import UnsandboxedWorkflowRunner, Worker

from twincast_runtime.host import UsageError

from .. import logs
from ..refusal import Refusal
from ..runners.process import RunnerError
from ..store.records import Run
from .executor import Executor

# Both names are in stored histories.
_WORKFLOW = "twincast-run"
_ACTIVITY = "twincast-carry-out"

_DECISIONS_AT_ONCE = 8
_HEARTBEAT = timedelta(seconds=2)
_HEARTBEAT_TIMEOUT = timedelta(seconds=15)
_RPC_TIMEOUT = timedelta(seconds=5)
# The workflow's own limits end a run. Temporal only demands that there be one.
_LONGEST_LEG = timedelta(days=30)


async def connect(address: str) -> Client:
    """Connects to the Temporal server.

    The namespace, TLS and an API key come from Temporal's own variables and profile.
    """
    # Left alone, the SDK's core writes its warnings in a format of its own.
    forwarding = LogForwardingConfig(logging.getLogger("temporalio"))
    telemetry = TelemetryConfig(logging=LoggingConfig(LoggingConfig.default.filter, forwarding))
    try:
        options = ClientConfig.load_client_connect_config()
        options["target_host"] = address
        return await Client.connect(**options, runtime=Runtime(telemetry=telemetry))
    except (RuntimeError, ValueError) as error:
        raise UsageError(
            f"Cannot reach Temporal at {address}. Check that it runs there; "
            f"--temporal takes HOST:PORT.\n{error}"
        ) from None


class TemporalDispatcher:
    """Starts a Temporal workflow for each leg, which a worker then carries out."""

    def __init__(self, client: Client, queue: str) -> None:
        self._client = client
        self._queue = queue

    async def dispatch(self, run: Run) -> None:
        try:
            await self._client.start_workflow(
                _WORKFLOW,
                args=[run.id, run.leg],
                id=f"twincast-{run.id}-{run.leg}",
                task_queue=self._queue,
                id_conflict_policy=WorkflowIDConflictPolicy.USE_EXISTING,
                rpc_timeout=_RPC_TIMEOUT,
            )
        except RPCError as error:
            logs.warn("temporal_unavailable", run_id=run.id, cause=error.message)

    async def drain(self, seconds: float) -> None:
        """Does nothing, since the runs are in the workers."""


@workflow.defn(name=_WORKFLOW)
class _Leg:
    """The Temporal workflow for one leg: a single activity, retried until it succeeds."""

    @workflow.run
    async def run(self, run_id: str, leg: int) -> None:
        await workflow.execute_activity(
            _ACTIVITY,
            args=[run_id, leg],
            start_to_close_timeout=_LONGEST_LEG,
            heartbeat_timeout=_HEARTBEAT_TIMEOUT,
            retry_policy=RetryPolicy(maximum_interval=timedelta(seconds=30)),
        )


def build_worker(client: Client, queue: str, executor: Executor, jobs: int, grace: int) -> Worker:
    @activity.defn(name=_ACTIVITY)
    async def carry_out(run_id: str, leg: int) -> None:
        beating = asyncio.create_task(_beat())
        try:
            return await executor.execute(run_id, leg, again=activity.info().attempt > 1)
        except (Refusal, RunnerError):
            logs.warn("run_interrupted", run_id=run_id)
        except Exception:
            logs.exception("run_crashed", run_id=run_id)
        finally:
            beating.cancel()
        # Raised out here, so that no exception that might quote the run is chained to it.
        raise ApplicationError("The attempt broke off. The worker's log has the cause.")

    return Worker(
        client,
        task_queue=queue,
        workflows=[_Leg],
        activities=[carry_out],
        workflow_runner=UnsandboxedWorkflowRunner(),
        # A task times out while it waits in a busy worker, but not while it waits in the queue.
        max_concurrent_workflow_tasks=_DECISIONS_AT_ONCE,
        max_concurrent_activities=jobs,
        max_heartbeat_throttle_interval=_HEARTBEAT,
        graceful_shutdown_timeout=timedelta(seconds=grace),
    )


async def _beat() -> None:
    while True:
        await asyncio.sleep(_HEARTBEAT.total_seconds())
        activity.heartbeat()
