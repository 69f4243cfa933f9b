/**
 * What the command says and is told: output, messages and signals.
 *
 * All text is UTF-8 with LF line ends, whatever the locale and the platform.
 */

import { setMaxListeners } from "node:events";

const CAUSES: Record<string, string> = {
  EACCES: "permission is denied",
  EISDIR: "it is a folder",
  ENOENT: "there is no such file",
  ENOSPC: "the disk is full",
};

let output: NodeJS.WriteStream | undefined;

/** Prints a line. False when standard output takes no more, so that the caller can stop. */
export function printLine(text: string): Promise<boolean> {
  return writeStdout(`${text}\n`);
}

export async function writeStdout(text: string): Promise<boolean> {
  const error = await new Promise<NodeJS.ErrnoException | null | undefined>((resolve) => {
    quietly(standardOutput()).write(text, resolve);
  });
  if (error && error.code !== "EPIPE") printError(`Cannot write the output: ${causeOf(error)}.`);
  return !error;
}

/** The real standard output. With `--tools`, `process.stdout` is standard error. */
export function standardOutput(): NodeJS.WriteStream {
  output ??= process.stdout;
  return output;
}

export function printError(message: string): void {
  writeStderr(`error: ${message}\n`);
}

export function writeStderr(text: string): void {
  quietly(process.stderr).write(text);
}

/** Words an error, since the system's own wording differs between Python and Node. */
export function causeOf(error: unknown): string {
  const code = (error as NodeJS.ErrnoException).code ?? "unknown error";
  return CAUSES[code] ?? code;
}

/**
 * Turns SIGINT, SIGTERM and Windows' Ctrl+Break into `stop`.
 *
 * A repeated signal does no more than the first, since launchers forward a second Ctrl-C.
 */
export async function stopOnSignals<T>(stop: AbortController, work: () => Promise<T>): Promise<T> {
  const abort = () => stop.abort();
  // Every run of a batch listens to this one signal.
  setMaxListeners(Infinity, stop.signal);
  process.on("SIGINT", abort).on("SIGTERM", abort).on("SIGBREAK", abort);
  try {
    return await work();
  } finally {
    process.off("SIGINT", abort).off("SIGTERM", abort).off("SIGBREAK", abort);
  }
}

/** A failed write is also emitted as an event, which ends the process unless someone listens. */
function quietly(stream: NodeJS.WriteStream): NodeJS.WriteStream {
  if (stream.listenerCount("error") === 0) stream.on("error", () => {});
  return stream;
}
