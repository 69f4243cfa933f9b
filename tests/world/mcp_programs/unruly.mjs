/** An MCP server on stdio with the bad habits of real ones. Its argument is the era that it knows. */

import { appendFileSync } from "node:fs";
import { createInterface } from "node:readline";

const era = process.argv[2];
const NAMES = ["about", "echo", "crash", "hang", "flood", "refuse", "garble"];
const listing = era === "modern" ? { ttlMs: 0, cacheScope: "private" } : {};

const record = (event) => appendFileSync(process.env.EVENTS, `${process.pid} ${event}\n`);
const send = (members) =>
  process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", ...members })}\r\n`);
const text = (value) => ({ content: [{ type: "text", text: value }] });

function callTool(id, { name, arguments: values }) {
  record(name);
  if (name === "about") {
    console.error(`connecting with ${process.env.TOKEN}`);
    return {
      ...text(process.env.TOKEN ?? ""),
      structuredContent: { pid: process.pid, env: process.env },
    };
  }
  if (name === "echo") return values.result;
  if (name === "flood") return text("x".repeat(values.size));
  if (name === "crash" && values.result) {
    send({ id, result: values.result });
    process.stdout.write("", () => process.exit(1));
  } else if (name === "crash") process.exit(1);
  if (name === "refuse") send({ id, error: { code: -32602, message: `Bad ${process.env.TOKEN}` } });
  if (name === "garble") console.log(`{"jsonrpc":"2.0","id":${id},"result":${values.result}}`);
  if (name === "hang") {
    // From here on, only SIGKILL ends it.
    process.on("SIGTERM", () => {});
    setTimeout(() => process.exit(), 60_000);
  }
}

function answer({ id, method, params }) {
  if (method === "initialize" && era === "legacy") {
    const serverInfo = { name: "unruly", version: "1" };
    return { protocolVersion: "2025-06-18", capabilities: { tools: {} }, serverInfo };
  }
  if (method === "server/discover" && era === "modern") {
    return { supportedVersions: ["2026-07-28"], capabilities: { tools: {} }, ...listing };
  }
  if (method === "tools/list") {
    const tools = NAMES.map((name) => ({ name, inputSchema: { type: "object" } }));
    const page = params.cursor
      ? { tools: tools.slice(2) }
      : { tools: tools.slice(0, 2), nextCursor: "2" };
    return { ...page, ...listing };
  }
  if (method === "tools/call") return callTool(id, params);
  if (method === "notifications/cancelled") record("cancelled");
  else if (id !== undefined) send({ id, error: { code: -32601, message: "Method not found" } });
}

record("started");
console.log('Unruly 1.0 is ready\n{"level":"info"}\n[1]\n');
for await (const line of createInterface({ input: process.stdin })) {
  const message = JSON.parse(line);
  const result = answer(message);
  const kind = era === "modern" ? { resultType: "complete" } : {};
  if (result) send({ id: message.id, result: { ...kind, ...result } });
}
