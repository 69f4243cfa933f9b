/** The guards that read text, at the input, a tool's arguments, its result and the output. */

import type { DenyGuard, Guard, Point, RedactGuard } from "../spec/index.ts";
import { holds } from "../values/condition.ts";
import type { Json } from "../values/json.ts";
import { textsIn } from "../values/redaction.ts";
import { matching } from "../values/regex.ts";
import type { Work } from "../values/work.ts";
import { FileRedaction, withFilesRead } from "./files.ts";
import type { Call, Frame } from "./frame.ts";

/** A guard, and the frame of the workflow that declares it. */
type GuardInFrame = { holder: Frame; guard: DenyGuard | RedactGuard };

/** The name of the first guard that denies the value. Ask before anything is redacted. */
export function* denyingGuard(
  frame: Frame,
  point: Point,
  value: Json,
  call?: Call,
): Work<string | null> {
  for (const { holder, guard } of yield* guardsAt(frame, point, call)) {
    if (guard.kind !== "deny") continue;
    if (yield* matches(guard, yield* withFilesRead(value, frame.run.contents))) {
      announce(frame, holder, guard);
      return holder.qualified(guard.name);
    }
  }
  return null;
}

/** The value after each `redact` guard that applies at `point`. */
export function* redacted(frame: Frame, point: Point, original: Json, call?: Call): Work<Json> {
  let value = original;
  for (const { holder, guard } of yield* guardsAt(frame, point, call)) {
    if (guard.kind === "redact") {
      const redaction = new FileRedaction(guard.redactors, frame.run.contents);
      value = yield* redaction.redacting(value);
      if (redaction.hasChanged) announce(frame, holder, guard);
    }
  }
  return value;
}

/** Whether the guard applies to the call, by its `tool` and `when`. */
export function* covers(frame: Frame, guard: Guard, call?: Call): Work<boolean> {
  if (guard.tool === null) return true;
  if (call === undefined || call.tool.name !== guard.tool) return false;
  return yield* holds(guard.when, { $: call.args, run: frame.run.facts });
}

export function announce(frame: Frame, holder: Frame, guard: Guard): void {
  frame.emit({ type: "guard", workflow: holder.path, guard: guard.name, kind: guard.kind });
}

/** The text guards that apply. One that names no tool also covers the tools of sub-workflows. */
function* guardsAt(frame: Frame, point: Point, call?: Call): Work<GuardInFrame[]> {
  const found: GuardInFrame[] = [];
  for (const holder of call ? frame.lineage : [frame]) {
    for (const guard of holder.workflow.guards) {
      if (
        (guard.kind === "deny" || guard.kind === "redact") &&
        guard.check.includes(point) &&
        !(call?.namedGuardsOnly && guard.tool === null) &&
        (yield* covers(frame, guard, holder === frame.guardedBy ? call : undefined))
      ) {
        found.push({ holder, guard });
      }
    }
  }
  return found;
}

function* matches(guard: DenyGuard, value: Json): Work<boolean> {
  for (const text of textsIn(value)) {
    if (yield* matching(guard.pattern, guard.flags, text)) return true;
  }
  return false;
}
