/** A result as the command and the MCP tool present it: a text and an exit code. */

import type { Result } from "../../protocol/result.ts";
import { canonical, type Json } from "../../values/json.ts";

export const COMPLETED = 0;
export const STOPPED = 1;
export const WRONG_USAGE = 2;
const APPROVAL_REQUIRED = 3;

export function exitCode(result: Result<Json>): number {
  if (result.stop_reason === "completed") return COMPLETED;
  return result.stop_reason === "approval_required" ? APPROVAL_REQUIRED : STOPPED;
}

/** The final output, or why there is none. */
export function resultText(result: Result<Json>, outputKind: string): string {
  if (result.error !== null) return `${result.stop_reason}: ${result.error.message}`;
  const output = result.final_output;
  return outputKind === "text" && typeof output === "string" ? output : canonical(output);
}
