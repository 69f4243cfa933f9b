/**
 * Writes whose outcome is unknown, and the calls that repeat them.
 *
 * A repeat takes the idempotency key of the first call, so that the service can carry it out once.
 */

import type { ToolStatus } from "../../protocol/result.ts";
import { canonical } from "../../values/json.ts";
import type { Frame } from "../frame.ts";
import type { Admitted } from "./admission.ts";

/** Marks the call as the repeat of an unsettled write, if there is one. Only one call can be. */
export function claimUnsettled(frame: Frame, admitted: Admitted): Admitted {
  if (admitted.call.tool.read_only) return admitted;
  const name = key(frame, admitted);
  let holder: Frame | null = frame;
  while (holder !== null && !holder.ledger.unsettled.has(name)) holder = holder.parent;
  const step = holder?.ledger.unsettled.get(name) ?? null;
  if (step !== null) frame.ledger.unsettled.set(name, null);
  return { ...admitted, repeats: step };
}

/** A repeat that fails says nothing about the first call, which so stays unsettled. */
export function noteUnsettled(frame: Frame, admitted: Admitted, status: ToolStatus): void {
  if (status === "unknown" || (admitted.repeats && status !== "ok")) {
    frame.ledger.unsettled.set(key(frame, admitted), admitted.repeats ?? admitted.step);
  }
}

function key(frame: Frame, admitted: Admitted): string {
  return canonical([frame.qualified(admitted.call.tool.name), admitted.args]);
}
