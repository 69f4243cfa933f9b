/**
 * One call of `run_workflow`, from its arguments to its result as MCP spells it.
 *
 * Nothing here knows an SDK or a transport, so any server that knows its caller can use it.
 */

import { unlink } from "node:fs";
import { UsageError } from "../../errors.ts";
import { UNFINISHED } from "../../journal/file.ts";
import type { RunOptions } from "../../options.ts";
import type { Pipeline } from "../../pipeline.ts";
import type { Result } from "../../protocol/result.ts";
import type { Spec } from "../../spec/index.ts";
import { type Json, stringifyBigIntegers } from "../../values/json.ts";
import { asResource, type Resource } from "../base/artifacts.ts";
import type { Caller } from "../base/caller.ts";
import { fileKeys, type Request, readRequest } from "../base/request.ts";
import { resultText } from "../base/status.ts";
import {
  answerOf,
  form,
  type InputRequired,
  inputRequired,
  type Person,
  Tickets,
} from "./approval.ts";
import { Progress, type SendProgress } from "./progress.ts";

export type ToolResult = {
  content: ({ type: "text"; text: string } | Resource)[];
  structuredContent?: Json;
  isError: boolean;
};

const BIG_INTEGER =
  "The input holds a big integer (beyond 2^53 - 1), which MCP cannot carry exactly. " +
  "Send it as a string, or use the package's command or API.";

const TICKETS = new Tickets();

export async function callTool(
  pipeline: Pipeline,
  toolArguments: Json,
  caller: Caller,
  person: Person,
  report: SendProgress,
  signal: AbortSignal,
): Promise<ToolResult | InputRequired> {
  const progress = new Progress(report);
  const holder = [pipeline.digest, caller.name ?? null, toolArguments];
  const options: RunOptions = {
    env: caller.env,
    on_event: (event) => progress.note(event),
    signal,
  };
  let result: Result<Json>;
  try {
    const { input, session, files } = checkedRequest(pipeline.spec, toolArguments);
    if (person.ticket === undefined) {
      const opening = { ...options, session, caller: caller.name, files };
      result = await start(pipeline, input, person, opening);
    } else {
      result = await resume(pipeline, TICKETS.redeem(person.ticket, holder), person, options);
    }
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return { content: [{ type: "text", text: error.message }], isError: true };
  } finally {
    await progress.finish();
  }
  const pending = result.pending;
  if (pending && person.takesTickets && person.action !== "cancel") {
    return inputRequired(form(pipeline.spec, pending), TICKETS.issue(pending.journal, holder));
  }
  return toolResult(pipeline.spec, result);
}

function checkedRequest(spec: Spec, toolArguments: Json): Request {
  const request = readRequest(toolArguments, ["session", ...fileKeys(spec)]);
  if (holdsUnsafeNumber(request.input)) throw new UsageError(BIG_INTEGER);
  return request;
}

function toolResult(spec: Spec, result: Result<Json>): ToolResult {
  const text = { type: "text", text: resultText(result, spec.output_kind) } as const;
  return {
    content: [text, ...(result.artifacts ?? []).map(asResource)],
    structuredContent: stringifyBigIntegers(result),
    isError: result.stop_reason !== "completed",
  };
}

function start(
  pipeline: Pipeline,
  value: Json,
  { elicit }: Person,
  options: RunOptions,
): Promise<Result<Json>> {
  if (elicit) {
    options.approve = async (request) => answerOf(await elicit(form(pipeline.spec, request)));
  }
  return pipeline.run(value, options);
}

/** Resumes a paused call. Nobody asked for its journal, so that is removed when the run ends. */
async function resume(
  pipeline: Pipeline,
  journal: string,
  person: Person,
  options: RunOptions,
): Promise<Result<Json>> {
  const result = await pipeline.resume(journal, { ...options, approve: answerOf(person.action) });
  if (!UNFINISHED.includes(result.stop_reason)) await new Promise((done) => unlink(journal, done));
  return result;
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
