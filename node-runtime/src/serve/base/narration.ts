/** A run in words for a person: what is happening, and what they are asked. */

import type { ApprovalRequest } from "../../protocol/effects.ts";
import type { Event } from "../../protocol/events.ts";
import { Wording } from "../../protocol/wording.ts";
import type { Spec } from "../../spec/index.ts";
import { printable } from "../../values/text.ts";

/** An event as a line, with names only: the run's content does not belong in a log. */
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
      if (event.status === "unknown") {
        return `${event.name}: unknown. It may have happened: check the service.`;
      }
      return printable(`${event.name}: ${event.status}`);
    case "guard":
      return `${event.guard}: ${event.kind}`;
    case "verdict":
      return `answer ${event.attempt}: ${event.accepted ? "accepted" : "rejected"}`;
    case "fallback":
      return printable(`${event.role}: ${event.error}, so asking ${event.model}`);
    case "text_reset":
      return "the text so far is withdrawn";
    default:
      return null;
  }
}

export function question(spec: Spec, { tool, args }: ApprovalRequest): string {
  return printable(new Wording(spec).say("approval.question", { tool, args }));
}
