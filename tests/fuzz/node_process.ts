/** Serves a `NodeEngine`. A line in is a snapshot to open, or a script, for which a line goes out. */

import { createInterface } from "node:readline";
import { NodeEngine } from "./node_engine.ts";

let engine: NodeEngine | undefined;
for await (const line of createInterface({ input: process.stdin })) {
  const job = JSON.parse(line);
  if ("spec" in job) {
    await engine?.close();
    engine = new NodeEngine(job);
  } else {
    process.stdout.write(`${JSON.stringify(await engine?.play(job))}\n`);
  }
}
await engine?.close();
