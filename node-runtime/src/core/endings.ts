/** The two ways in which a workflow ends. */

import type { Fault } from "../protocol/effects.ts";
import type { StopReason } from "../protocol/result.ts";
import type { Wording } from "../protocol/wording.ts";
import { type Json, type JsonObject, member } from "../values/json.ts";

/** A workflow's output, or an input that has passed its checks. */
export class Answer {
  readonly value: Json;

  constructor(value: Json) {
    this.value = value;
  }
}

export type Unsuccessful = Exclude<StopReason, "completed">;

/** Ends the workflow at `depth` and all below it. `extras` are further fields of the result. */
export class Stop {
  readonly reason: Unsuccessful;
  readonly code: string;
  readonly message: string;
  readonly depth: number;
  readonly extras: JsonObject;

  constructor(reason: Unsuccessful, code: string, message: string, depth: number, extras = {}) {
    this.reason = reason;
    this.code = code;
    this.message = message;
    this.depth = depth;
    this.extras = extras;
  }

  with(changes: Partial<Pick<Stop, "message" | "extras">>): Stop {
    const { reason, code, message, depth, extras } = { ...this, ...changes };
    return new Stop(reason, code, message, depth, extras);
  }
}

export type Ending = Answer | Stop;

// Faults that concern the run, and not the one effect that met them.
const HALTS: Record<string, Unsuccessful> = {
  deadline: "timeout",
  cancelled: "cancelled",
  journal_unwritable: "cancelled",
  journal_mismatch: "cancelled",
  journal_ends: "cancelled",
  journal_altered: "cancelled",
  history_corrupt: "cancelled",
  history_unavailable: "cancelled",
  approval_required: "approval_required",
  outcome_unknown: "outcome_unknown",
};

/** The stop for a fault that concerns the whole workflow. Null for any other fault. */
export function halt(fault: Fault, wording: Wording): Stop | null {
  const reason = member(HALTS, fault.fault);
  if (reason === undefined) return null;
  const depth = fault.detail.depth;
  const stop = new Stop(
    reason,
    fault.fault,
    wording.fault(fault),
    typeof depth === "number" ? depth : 0,
  );
  return reason === "approval_required" ? stop.with({ extras: { pending: fault.detail } }) : stop;
}
