/**
 * One call of `run_workflow`, from its arguments to its result as MCP spells it.
 *
 * Nothing here knows an SDK or a transport, so any server that knows its caller can use it.
 */

import { UsageError } from "../errors.ts";
import type { Event } from "../events.ts";
import type { Pipeline } from "../pipeline.ts";
import type { Result } from "../result.ts";
import { type Json, stringifyBigIntegers } from "../values/json.ts";
import type { Caller } from "./caller.ts";
import { resultText } from "./outcome.ts";
import { readRequest } from "./request.ts";

/** Sends a progress notification: a count that only grows, and a message. */
export type Report = (count: number, message: string) => Promise<void>;

export type ToolResult = {
  content: { type: "text"; text: string }[];
  structuredContent?: Json;
  isError: boolean;
};

// Half of the ten seconds promised, so that a busy process still keeps the promise.
const HEARTBEAT_SECONDS = 5;

const BIG_INTEGER =
  "The input holds a big integer (beyond 2^53 - 1), which MCP cannot carry exactly. " +
  "Send it as a string, or use the package's command or API.";

export async function callTool(
  pipeline: Pipeline,
  toolArguments: Json,
  caller: Caller,
  report: Report,
  signal: AbortSignal,
): Promise<ToolResult> {
  const progress = new Progress(report);
  let result: Result<Json>;
  try {
    const request = readRequest(toolArguments, ["session"]);
    if (holdsUnsafeNumber(request.input)) throw new UsageError(BIG_INTEGER);
    result = await pipeline.run(request.input, {
      session: request.session,
      caller: caller.name,
      env: caller.env,
      on_event: (event) => progress.note(event),
      signal,
    });
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return { content: [{ type: "text", text: error.message }], isError: true };
  } finally {
    await progress.finish();
  }
  return {
    content: [{ type: "text", text: resultText(result, pipeline.spec.output_kind) }],
    structuredContent: stringifyBigIntegers(result),
    isError: result.stop_reason !== "completed",
  };
}

/** Size alone decides: the Node SDK has already rounded, so it cannot tell 1e20 from digits. */
function holdsUnsafeNumber(value: Json): boolean {
  const pending = [value];
  while (pending.length > 0) {
    const item = pending.pop();
    if (typeof item === "number" && Math.abs(item) > Number.MAX_SAFE_INTEGER) return true;
    if (typeof item === "object" && item !== null) {
      for (const member of Object.values(item)) pending.push(member);
    }
  }
  return false;
}

/** Reports each event in order, and repeats the last message while nothing happens. */
class Progress {
  readonly #report: Report;
  readonly #heartbeat = setInterval(() => this.#send(), HEARTBEAT_SECONDS * 1000);
  #sending = Promise.resolve();
  #message = "running";
  #count = 0;

  constructor(report: Report) {
    this.#report = report;
  }

  note(event: Event): void {
    if (event.type === "text") return;
    this.#message = describe(event);
    this.#heartbeat.refresh();
    this.#send();
  }

  async finish(): Promise<void> {
    clearInterval(this.#heartbeat);
    await this.#sending;
  }

  /** A client that has gone cannot be told, which is no fault of the run. */
  #send(): void {
    const count = ++this.#count;
    const message = this.#message;
    this.#sending = this.#sending.then(() => this.#report(count, message)).catch(() => {});
  }
}

function describe(event: Event): string {
  switch (event.type) {
    case "stage":
      return `stage ${event.stage}`;
    case "tool_call":
      return `calling ${event.name}`;
    case "tool_result":
      return `${event.name}: ${event.status}`;
    default:
      return event.type;
  }
}
