/**
 * The log on standard error that `TWINCAST_DEBUG=1` turns on.
 *
 * A fault is a fixed code, so that both engines give the same result. What really went wrong is
 * written here instead, at the place where it is dropped. Every line passes through the `scrub` of
 * the work that it belongs to, and outside such work nothing is written.
 *
 * Only an exception that nobody foresaw is reported whether the log is on or not.
 */

import type { AsyncLocalStorage } from "node:async_hooks";
import { cut, length, lower, printable, trim } from "./values/text.ts";

const ON = ["1", "true", "yes", "on"];
const MOST_CHARACTERS = 2000;
const MOST_CAUSES = 5;

type Log = { label: string; scrub: (text: string) => string };

// Made on first use, because it slows every promise of the process.
let storage: AsyncLocalStorage<Log | undefined> | undefined;

/** Logs `work` under `label`, if the environment asks for that. */
export function debugging<T>(
  environ: Readonly<Record<string, string | undefined>>,
  label: string,
  scrub: (text: string) => string,
  work: () => T,
): T {
  const isOn = ON.includes(lower(trim(environ.TWINCAST_DEBUG ?? "")));
  if (isOn) storage ??= new (process.getBuiltinModule("node:async_hooks").AsyncLocalStorage)();
  return storage ? storage.run(isOn ? { label, scrub } : undefined, work) : work();
}

/** Adds a step to the label of `work`. */
export function atStep<T>(step: string, work: () => T): T {
  const current = storage?.getStore();
  if (storage === undefined || current === undefined) return work();
  return storage.run({ ...current, label: `${current.label} ${step}` }, work);
}

export function isDebugging(): boolean {
  return storage?.getStore() !== undefined;
}

/** Writes one line. */
export function log(text: string): void {
  const current = storage?.getStore();
  if (current === undefined) return;
  // A failed write is also emitted as an event, which ends the process unless someone listens.
  if (process.stderr.listenerCount("error") === 0) process.stderr.on("error", () => {});
  process.stderr.write(`${line(current, text)}\n`);
}

/** Writes what failed, with the error and those that led to it. */
export function logCause(what: string, error: unknown): void {
  if (isDebugging()) log(`${what}: ${causes(error)}`);
}

/** Tells the operator of a bug. Only text is passed on, as the error may hold a secret. */
export function reportUnexpected(label: string, error: unknown, scrub: Log["scrub"]): void {
  const text = `unexpected error ${placeOf(error)}: ${causes(error)}`;
  process.emitWarning(line({ label, scrub }, text), "TwincastWarning");
}

/** The text is scrubbed before it is cut, or half of a secret could stay. */
function line(target: Log, text: string): string {
  let shown = target.scrub(text);
  if (length(shown) > MOST_CHARACTERS) shown = `${cut(shown, MOST_CHARACTERS)}...`;
  return printable(`twincast ${target.label}: ${shown}`);
}

function placeOf(error: unknown): string {
  return (error as Error | undefined)?.stack?.match(/^ +(at .*)/m)?.[1] ?? "at an unknown place";
}

function causes(first: unknown): string {
  const described: string[] = [];
  let error = first;
  while (error != null && described.length < MOST_CAUSES) {
    described.push(describe(error));
    error = (error as Error).cause;
  }
  return [...new Set(described)].join(", from ");
}

function describe(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const name = (error as NodeJS.ErrnoException).code ?? error.name;
  return error.message ? `${name}: ${error.message}` : name;
}
