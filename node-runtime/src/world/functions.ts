/** Calls the functions that the application lends to a run. */

import { type CodeReply, type Fault, fault, type HostEffect } from "../protocol/effects.ts";
import { adopt, type Json, typeName } from "../values/json.ts";
import { copying, writing } from "../values/large-json.ts";
import { wellFormed } from "../values/text.ts";
import { Failure } from "./failure.ts";
import { asBytes, type Described, type Files } from "./files.ts";
import type { Write } from "./http/message.ts";
import { shield, TimeoutError, within } from "./http/waiting.ts";
import { inTurns } from "./pacing.ts";
import { plain } from "./plain.ts";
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
    const { inspect } = process.getBuiltinModule("node:util");
    warn(effect, secrets, `threw: ${inspect(error)}`);
    return fault("host_raised", { message: secrets.scrub(wellFormed(messageOf(error))) });
  }
  if (isLate()) return fault("host_timeout", { seconds });
  return reply(returned, effect, files, secrets, limit, outer);
}

async function invoke(lent: HostFunction, args: unknown, context: HostContext): Promise<unknown> {
  return (await lent(args as Record<string, unknown>, context)) ?? null;
}

async function reply(
  returned: unknown,
  effect: HostEffect,
  files: Files,
  secrets: Secrets,
  limit: number,
  signal: AbortSignal,
): Promise<CodeReply | Fault> {
  let kept: CodeReply;
  let value: Json;
  try {
    kept = await inTurns(files.returned(plain(returned), bytesIn), signal);
    value = adopt(kept.value);
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof Failure) throw error;
    warn(effect, secrets, `returned what cannot be used: ${messageOf(error)}`);
    return fault("host_result");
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
    if (typeof message === "string") return message || (error as Error).name || "Error";
    return typeName(error) === "Object" ? JSON.stringify(error) : String(error);
  } catch {
    return "";
  }
}

/** The run goes on, so only this tells the developer. */
function warn(effect: HostEffect, secrets: Secrets, what: string): void {
  const report = secrets.scrubStrictly(`The function ${effect.request.function} ${what}`);
  process.emitWarning(report, "TwincastWarning");
}
