/** The workflow as a server of the official SDK, for any transport and either protocol era. */

import { ProtocolError, ProtocolErrorCode, Server } from "@modelcontextprotocol/server";
import type { Pipeline } from "../pipeline.ts";
import type { Json } from "../values/json.ts";
import type { Caller } from "./caller.ts";
import { callTool } from "./mcp-call.ts";
import { listTool, TOOL_NAME } from "./mcp-listing.ts";

/** `calls` holds the calls in flight, which the SDK aborts on closing but does not wait for. */
export function buildServer(
  pipeline: Pipeline,
  caller: Caller,
  calls: Set<Promise<unknown>>,
): Server {
  const spec = pipeline.spec;
  const server = new Server(
    { name: spec.name, version: spec.version },
    { capabilities: { tools: { listChanged: false } } },
  );

  server.setRequestHandler("tools/list", () => ({ tools: [listTool(spec)] }));

  server.setRequestHandler("tools/call", async ({ params }, { mcpReq }) => {
    if (params.name !== TOOL_NAME) {
      throw new ProtocolError(
        ProtocolErrorCode.InvalidParams,
        `Unknown tool. The one tool is ${TOOL_NAME}.`,
      );
    }

    async function report(progress: number, message: string): Promise<void> {
      const progressToken = mcpReq._meta?.progressToken;
      if (progressToken === undefined) return;
      await mcpReq.notify({
        method: "notifications/progress",
        params: { progressToken, progress, message },
      });
    }

    const call = callTool(
      pipeline,
      (params.arguments ?? null) as Json,
      caller,
      report,
      mcpReq.signal,
    );
    calls.add(call);
    try {
      return await call;
    } finally {
      calls.delete(call);
    }
  });

  return server;
}
