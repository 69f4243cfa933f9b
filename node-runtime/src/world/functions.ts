/** Calls the functions that the application lends to a run. */

import { type CodeReply, type Fault, fault, type HostEffect } from "../protocol/effects.ts";
import { adopt, type Json, JsonError } from "../values/json.ts";
import { copying, writing } from "../values/large-json.ts";
import { wellFormed } from "../values/text.ts";
import { asBytes, type Described, type Files } from "./files.ts";
import type { Write } from "./http/message.ts";
import { shield, TimeoutError, within } from "./http/waiting.ts";
import { inTurns } from "./pacing.ts";
import type { Secrets } from "./secrets.ts";

/** What a function is told beside its arguments. */
export type HostContext = {
  /** Aborts when the function's time is over, and when the run is cancelled. */
  signal: AbortSignal;
  /** The call's position in the run, such as `2.tool.find_customer.1`. */
  step: string;
};

/** A function of the application, which may be asynchronous. */
export type HostFunction = (args: Record<string, unknown>, context: HostContext) => unknown;

export type Functions = ReadonlyMap<string, HostFunction>;

/** @internal An exception is the function's answer. After another failure, it may have written. */
export async function callFunction(
  lent: HostFunction,
  effect: HostEffect,
  files: Files,
  secrets: Secrets,
  limit: number,
  write: Write = { sent: false },
  outer: AbortSignal,
): Promise<CodeReply | Fault> {
  const given = await inTurns(copying(effect.request.arguments), outer);
  const args = await inTurns(files.opened(given, "bytes"), outer);
  outer.throwIfAborted();
  write.sent = true;
  const [seconds, started] = [effect.call.timeout, process.uptime()];
  // No timer can stop a function that blocks, so its lateness shows only afterwards.
  const isLate = () => process.uptime() - started > seconds;
  let returned: unknown;
  try {
    returned = await within(seconds, outer, (signal) =>
      shield(invoke(lent, args, { signal, step: effect.step }), signal),
    );
  } catch (error) {
    outer.throwIfAborted();
    if (error instanceof TimeoutError || isLate()) return fault("host_timeout", { seconds });
    write.sent = false;
    const message = wellFormed(messageOf(error));
    const report = secrets.scrubStrictly(`${effect.request.function} threw: ${message}`);
    process.emitWarning(report, "TwincastWarning");
    return fault("host_raised", { message: secrets.scrub(message) });
  }
  if (isLate()) return fault("host_timeout", { seconds });
  return reply(returned, files, secrets, limit, outer);
}

async function invoke(lent: HostFunction, args: unknown, context: HostContext): Promise<unknown> {
  return (await lent(args as Record<string, unknown>, context)) ?? null;
}

async function reply(
  returned: unknown,
  files: Files,
  secrets: Secrets,
  limit: number,
  signal: AbortSignal,
): Promise<CodeReply | Fault> {
  const kept = files.returned(returned, bytesIn);
  let value: Json;
  try {
    value = adopt(kept.value);
  } catch (error) {
    if (error instanceof JsonError) return fault("host_result");
    throw error;
  }
  let size = Buffer.byteLength(await inTurns(writing(value), signal));
  for (const file of kept.files ?? []) size += file.size;
  if (size > limit) return fault("host_result", { cause: "bytes", most: limit });
  return { ...kept, value: await inTurns(secrets.scrubbingJson(value), signal) };
}

function bytesIn(file: Described): Buffer | null {
  return asBytes(file.data);
}

/** Anything can be thrown, even a value that has no text. */
export function messageOf(error: unknown): string {
  try {
    const message = (error as Error | null)?.message;
    return typeof message === "string" ? message : String(error);
  } catch {
    return "";
  }
}
