/** What goes into an interpreter, and the reply to make of what comes out. */

import { type CodeReply, type Fault, fault } from "../../protocol/effects.ts";
import { jsonIn } from "../../values/fields.ts";
import { type Json, MAX_DEPTH } from "../../values/json.ts";
import { schemaErrors } from "../../values/schema.ts";
import type { Work } from "../../values/work.ts";

const MOST_VALUES = 1_000_000;
// By the number that the interpreter's `trap_cause` gives.
const TRAPS = ["code_crashed", "code_memory", "code_recursion"] as const;
const TAG_BYTES = "value ".length;

const TEXT = { type: "string" };
const COUNT = { type: "integer" };
// Code can change the guest that it runs in, and must not pass for an approval or a deadline.
const GUEST_FAULT = {
  type: "object",
  required: ["fault", "detail"],
  additionalProperties: false,
  properties: {
    fault: { enum: ["code_memory", "code_no_main", "code_raised", "code_result", "code_stalled"] },
    detail: {
      type: "object",
      additionalProperties: false,
      properties: { cause: TEXT, error: TEXT, found: TEXT, line: COUNT, most: COUNT },
    },
  },
};

/** A request in JSON, the seconds since 1970, and the limits on time, memory and reply. */
export type Call = {
  request: string;
  now: number;
  seconds: number;
  mebibytes: number;
  limit: number;
};

/** The guest's reply, the cause of a trap, or null for a reply that is too long to fetch. */
export type Outcome = string | 0 | 1 | 2 | null;

export function resultLimits(limit: number): Json {
  return { bytes: limit, nesting: MAX_DEPTH, values: MOST_VALUES };
}

export function longestReply(call: Call): number {
  return TAG_BYTES + call.limit;
}

export function* readReply(outcome: Outcome, call: Call): Work<CodeReply | Fault> {
  if (outcome === null) return fault("code_result", { cause: "bytes", most: call.limit });
  if (typeof outcome === "number") return withLimit(fault(TRAPS[outcome]), call);
  const value = yield* jsonIn(outcome.slice(TAG_BYTES));
  if (value === undefined) return fault("code_crashed");
  if (outcome.startsWith("value ")) return { value };
  if (schemaErrors(GUEST_FAULT, value).length > 0) return fault("code_crashed");
  return withLimit(value as Fault, call);
}

function withLimit(cause: Fault, call: Call): Fault {
  const isMemory = cause.fault === "code_memory";
  return isMemory ? fault("code_memory", { mebibytes: call.mebibytes }) : cause;
}
