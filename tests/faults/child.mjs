/** An MCP server on stdio whose one tool, `act`, goes wrong in the way that it is asked to. */

import { once } from "node:events";
import { createInterface } from "node:readline";

const line = (id, result) => JSON.stringify({ jsonrpc: "2.0", id, result });
const answer = (id, text) => line(id, { content: [{ type: "text", text }] });
const die = () => process.kill(process.pid, "SIGKILL");

const WAYS = {
  well: (id) => console.log(answer(id, "well")),
  process_id: (id) => console.log(answer(id, String(process.pid))),
  exit: () => process.exit(0),
  killed: die,
  killed_in_a_line: (id, { size }) => process.stdout.write(answer(id, "well").slice(0, size), die),
  sized: (id, { size }) => console.log(answer(id, "well").padEnd(size)),
  async endless() {
    for (;;) if (!process.stdout.write("x".repeat(65536))) await once(process.stdout, "drain");
  },
  echo(id) {
    const secret = process.env.TOKEN;
    const basic = Buffer.from(`user:${secret}`).toString("base64");
    const text = [secret, JSON.stringify(secret), encodeURIComponent(secret), basic].join("\n");
    process.stderr.write(`${text}\nend of the log\n`, () => console.log(answer(id, text)));
  },
};

for await (const text of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(text);
  if (method === "initialize") {
    const serverInfo = { name: "frail", version: "1" };
    console.log(
      line(id, { protocolVersion: "2025-06-18", capabilities: { tools: {} }, serverInfo }),
    );
  } else if (method === "tools/list") {
    console.log(line(id, { tools: [{ name: "act", inputSchema: { type: "object" } }] }));
  } else if (method === "tools/call") {
    WAYS[params.arguments.how](id, params.arguments);
  } else if (id !== undefined) {
    console.log(JSON.stringify({ jsonrpc: "2.0", id, error: { code: -32601, message: "No" } }));
  }
}
