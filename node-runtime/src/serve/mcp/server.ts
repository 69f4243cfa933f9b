/** The workflow as a server of the official SDK, for any transport and either protocol era. */

import {
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  ProtocolError,
  ProtocolErrorCode,
  Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import type { Pipeline } from "../../pipeline.ts";
import type { Json } from "../../values/json.ts";
import type { Caller } from "../base/caller.ts";
import { type Form, type Person, QUESTION } from "./approval.ts";
import { callTool } from "./call.ts";
import { listTool, TOOL_NAME } from "./listing.ts";
import type { SendProgress } from "./progress.ts";

// The longest timer that Node has. The SDK would give a person one minute.
const ELICITATION_MILLISECONDS = 2 ** 31 - 1;

/** Builds the server. `calls` holds those in flight, which the SDK aborts but does not await. */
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

    const call = callTool(
      pipeline,
      (params.arguments ?? null) as Json,
      caller,
      personBehind(server, mcpReq),
      progressTo(mcpReq),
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

function progressTo(request: ServerContext["mcpReq"]): SendProgress {
  const progressToken = request._meta?.progressToken;
  return async (told) => {
    if (progressToken === undefined) return;
    await request.notify({ method: "notifications/progress", params: { progressToken, ...told } });
  };
}

/** Finds out from the client's capabilities how its user can be asked. */
function personBehind(server: Server, request: ServerContext["mcpReq"]): Person {
  const stated = (request.envelope as Record<string, ClientCapabilities> | undefined)?.[
    CLIENT_CAPABILITIES_META_KEY
  ];
  const modes = (stated ?? server.getClientCapabilities())?.elicitation;
  const ticket = request.requestState<string>();
  if (modes === undefined || (modes.url !== undefined && modes.form === undefined))
    return { ticket };
  if (stated !== undefined) {
    const response = request.inputResponses?.[QUESTION] as { action?: string } | undefined;
    return { takesTickets: true, ticket, action: response?.action };
  }

  /** A client that fails to ask has not answered. */
  async function elicit(params: Form): Promise<string> {
    const options = { signal: request.signal, timeout: ELICITATION_MILLISECONDS };
    try {
      return (await request.send({ method: "elicitation/create", params }, options)).action;
    } catch {
      return "cancel";
    }
  }

  return { elicit };
}
