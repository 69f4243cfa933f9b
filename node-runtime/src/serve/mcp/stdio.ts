/** The `mcp` subcommand over stdio. It ends, with its runs, when input ends or on a signal. */

import { once } from "node:events";
import { Readable } from "node:stream";
import * as stdio from "@modelcontextprotocol/server/stdio";
import type { Pipeline } from "../../pipeline.ts";
import { processCaller } from "../base/caller.ts";
import { printError, standardOutput } from "../base/console.ts";
import { readLines, STDIN, textLimit } from "../base/reading.ts";
import { COMPLETED } from "../base/status.ts";
import { buildServer } from "./server.ts";

const MESSAGE_BYTES = 64 * 1024 * 1024;

export async function serveStdio(pipeline: Pipeline, stop: AbortController): Promise<number> {
  const caller = processCaller(pipeline.spec);
  const calls = new Set<Promise<unknown>>();
  const limit = Math.max(MESSAGE_BYTES, textLimit(pipeline.spec));
  const [stdin, stdout] = [Readable.from(readMessages(limit, stop.signal)), standardOutput()];
  const transport = new stdio.StdioServerTransport(stdin, stdout, { maxBufferSize: Infinity });
  const server = stdio.serveStdio(() => buildServer(pipeline, caller, calls), { transport });
  // Either way the client has gone, which is how a server ends.
  await Promise.race([once(stdin, "close"), once(stdout, "error")]);
  stop.abort();
  await server.close();
  await Promise.allSettled(calls);
  return COMPLETED;
}

async function* readMessages(limit: number, stop: AbortSignal): AsyncGenerator<string> {
  for await (const line of readLines(STDIN, limit, stop)) {
    if (line.length > limit) {
      printError(`A message is larger than ${limit} bytes, so the server stops.`);
      return;
    }
    yield `${new TextDecoder().decode(line)}\n`;
  }
}
