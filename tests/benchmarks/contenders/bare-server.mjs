// The least that the TypeScript SDK needs to list one tool over stdio. It runs bundled.

import { Server } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

serveStdio(() => {
  const server = new Server({ name: "bare", version: "1.0.0" }, { capabilities: { tools: {} } });
  const tools = [{ name: "run_workflow", inputSchema: { type: "object" } }];
  server.setRequestHandler("tools/list", () => ({ tools }));
  return server;
});
