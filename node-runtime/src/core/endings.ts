/** The two ways in which a workflow ends. */

import type { Fault } from "../protocol/effects.ts";
import type { StopReason } from "../protocol/result.ts";
import type { Wording } from "../protocol/wording.ts";
import { type Json, type JsonObject, member } from "../values/json.ts";

/**
 * A workflow's output, and a graph's `state` after it.
 *
 * `text` is set only for the output of the whole run.
 */
export class Answer {
  readonly value: Json;
  readonly text: string;
  readonly state: JsonObject | null;

  constructor(value: Json, text = "", state: JsonObject | null = null) {
    this.value = value;
    this.text = text;
    this.state = state;
  }
}

export type Unsuccessful = Exclude<StopReason, "completed">;

/**
 * Ends the workflow at `depth` and all below it. `extras` are further fields of the result.
 *
 * `uncut` is the whole of a service's text that is cut in the message.
 */
export class Stop {
  readonly reason: Unsuccessful;
  readonly code: string;
  readonly message: string;
  readonly depth: number;
  readonly extras: JsonObject = {};
  readonly uncut: string | null = null;

  constructor(reason: Unsuccessful, code: string, message: string, depth: number) {
    this.reason = reason;
    this.code = code;
    this.message = message;
    this.depth = depth;
  }

  with(changes: Partial<Pick<Stop, "message" | "extras" | "uncut">>): Stop {
    return Object.assign(new Stop(this.reason, this.code, "", this.depth), this, changes);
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
  code_unavailable: "cancelled",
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

/** Of stops that came side by side, the outermost. A halt has left work undone, so it leads. */
export function foremost(stops: Stop[]): Stop {
  const rank = (stop: Stop) => 2 * stop.depth + Number(!Object.hasOwn(HALTS, stop.code));
  return stops.reduce((best, stop) => (rank(stop) < rank(best) ? stop : best));
}
