/**
 * Writes whose outcome is unknown, and the calls that repeat them.
 *
 * A repeat takes the idempotency key of the first call, so that the service can carry it out once.
 * Two equal items of a list are two writes, so neither repeats the other.
 */

import type { ToolStatus } from "../../protocol/result.ts";
import { canonical } from "../../values/json.ts";
import type { Frame } from "../frame.ts";
import type { Admitted } from "./admission.ts";

/** Marks the call as the repeat of an unsettled write, if there is one. Only one call can be. */
export function claimUnsettled(frame: Frame, admitted: Admitted): Admitted {
  for (let holder: Frame | null = frame; holder !== null; holder = holder.parent) {
    const { unsettled } = holder.ledger;
    const step = unsettled.size > 0 ? unsettled.get(key(frame, admitted)) : undefined;
    if (step !== undefined) {
      if (holder.ledger.byItems?.has(key(frame, admitted))) return admitted;
      frame.ledger.unsettled.set(key(frame, admitted), null);
      return { ...admitted, repeats: step };
    }
  }
  return admitted;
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
