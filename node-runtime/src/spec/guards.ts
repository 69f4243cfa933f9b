/** Guards. */

import type { Condition } from "./templates.ts";

export type Point = "input" | "tool_args" | "tool_result" | "output";

/** Without a `tool` it covers them all. `when` sees `$` (the arguments) and `run`. */
export type GuardContract = { name: string; tool: string | null; when: Condition };

export type DenyGuard = GuardContract & {
  kind: "deny";
  check: Point[];
  pattern: string;
  flags: string;
};

/** With `luhn`, only the part of a match that is a valid card number is replaced. */
export type Redactor = { pattern: string; flags: string; luhn: boolean; replacement: string };

export type RedactGuard = GuardContract & { kind: "redact"; check: Point[]; redactors: Redactor[] };

export type OnlyAfterGuard = GuardContract & { kind: "only_after"; tools: string[] };

/** `max_calls` counts the calls of a tool, and `max_repeats` those with equal arguments. */
export type CountGuard = GuardContract & { kind: "max_calls" | "max_repeats"; limit: number };

export type ApproveGuard = GuardContract & { kind: "approve" };

export type Guard = DenyGuard | RedactGuard | OnlyAfterGuard | CountGuard | ApproveGuard;
