/** Reading a file or standard input in bounded memory, in a way that a stop can interrupt. */

import { createReadStream } from "node:fs";
import { addAbortSignal } from "node:stream";
import { UsageError } from "../../errors.ts";
import type { Spec } from "../../spec/index.ts";
import { causeOf } from "./console.ts";

export const STDIN = "-";

/**
 * The most bytes to read for one input and its files.
 *
 * Escapes make JSON up to six times as long as its value. The pipeline has the exact limit.
 */
export function textLimit(spec: Spec): number {
  // Base64 takes four characters for three bytes, and may have line breaks.
  const forFiles = Math.floor(((spec.files?.total_bytes ?? 0) * 3) / 2);
  return 8 * spec.bounds.input_bytes + forFiles;
}

/** Reads UTF-8 and drops a byte order mark. Null for any other bytes. */
export function decode(data: Uint8Array): string | null {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(data);
  } catch {
    return null;
  }
}

export async function* readChunks(source: string, stop: AbortSignal): AsyncGenerator<Buffer> {
  try {
    yield* addAbortSignal(stop, source === STDIN ? process.stdin : createReadStream(source));
  } catch (error) {
    if (stop.aborted) return;
    const name = source === STDIN ? "standard input" : source;
    throw new UsageError(`Cannot read ${name}: ${causeOf(error)}.`);
  }
}

/** Yields each line. One longer than `limit` is cut to `limit + 1` bytes, which marks it. */
export async function* readLines(
  source: string,
  limit: number,
  stop: AbortSignal,
): AsyncGenerator<Buffer> {
  let pieces: Buffer[] = [];
  let length = 0;
  for await (const chunk of readChunks(source, stop)) {
    for (const [index, piece] of splitAtLineEnds(chunk).entries()) {
      if (index > 0) {
        if (stop.aborted) return;
        yield Buffer.concat(pieces, length);
        pieces = [];
        length = 0;
      }
      if (length <= limit) pieces.push(piece);
      length = Math.min(length + piece.length, limit + 1);
    }
  }
  if (length > 0 && !stop.aborted) yield Buffer.concat(pieces, length);
}

function splitAtLineEnds(chunk: Buffer): Buffer[] {
  const pieces = [];
  let start = 0;
  for (let end = chunk.indexOf("\n"); end >= 0; end = chunk.indexOf("\n", start)) {
    pieces.push(chunk.subarray(start, end));
    start = end + 1;
  }
  return [...pieces, chunk.subarray(start)];
}
