/** A run in words for a person: what is happening, and what they are asked. */

import type { Event } from "../events.ts";
import { Wording } from "../harness/wording.ts";
import type { Spec } from "../spec/index.ts";
import type { ApprovalRequest } from "../world/effects.ts";

// Characters that could move a cursor, or make a line read otherwise than it is.
const CONTROL = /[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu;

/** Names only. Arguments and text are the run's content, and do not belong in a log. */
export function describe(event: Event): string | null {
  switch (event.type) {
    case "stage":
      return `stage ${event.stage}`;
    case "node":
      return `node ${event.node}`;
    case "route":
      return `${event.node} takes ${event.port}`;
    case "tool_call":
      return `calling ${event.name}`;
    case "tool_result":
      return printable(`${event.name}: ${event.status}`);
    case "guard":
      return `${event.guard}: ${event.kind}`;
    case "verdict":
      return `answer ${event.attempt}: ${event.accepted ? "accepted" : "rejected"}`;
    default:
      return null;
  }
}

export function question(spec: Spec, { tool, args }: ApprovalRequest): string {
  return printable(new Wording(spec).say("approval.question", { tool, args }));
}

export function printable(text: string): string {
  return text.replace(
    CONTROL,
    (match) => `\\u${match.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
