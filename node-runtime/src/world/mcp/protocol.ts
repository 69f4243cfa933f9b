/** MCP's messages, whichever way they travel. */

import { log } from "../../debug.ts";
import type { McpCall } from "../../spec/index.ts";
import { jsonIn, listAt, membersAt } from "../../values/fields.ts";
import { canonical, equal, isObject, type Json, type JsonObject } from "../../values/json.ts";
import type { Work } from "../../values/work.ts";
import { VERSION } from "../../version.ts";
import { Failure } from "../failure.ts";
import type { Write } from "../http/message.ts";

/** `legacy` MCP opens a session with `initialize`. `modern` MCP, from 2026-07-28, has none. */
export type Era = "legacy" | "modern";
export type Headers = Readonly<Record<string, string>>;

/** A message of more characters is read in turns. */
export const LONG_MESSAGE = 65_536;

export const MODERN = "2026-07-28";
export const CLIENT_INFO: JsonObject = { name: "twincast", version: VERSION };
export const MODERN_META: JsonObject = {
  "io.modelcontextprotocol/protocolVersion": MODERN,
  "io.modelcontextprotocol/clientInfo": CLIENT_INFO,
  "io.modelcontextprotocol/clientCapabilities": {},
};

/** A server's refusal of a request's version, with the versions that it offers. */
export class UnsupportedVersion extends Failure {
  static readonly CODE = -32022;
  readonly supported: Json[];

  constructor(error: Json, code: string, detail: JsonObject) {
    super(code, detail);
    this.supported = listAt(error, "data", "supported");
  }
}

/** A connection to one server. Once it has `ended`, only a new channel can reach that server. */
export interface Channel {
  ended: boolean;

  /** Gives the result or throws `Failure`. Aborting it tells the server to stop. */
  request(
    method: string,
    params: JsonObject,
    headers: Headers,
    signal: AbortSignal,
    write?: Write,
  ): Promise<JsonObject>;

  /** Sends a request whose answer does not matter. Closing the channel lets it go out. */
  requestUnawaited(method: string, params: JsonObject, headers: Headers): void;

  notify(method: string, params: JsonObject, headers: Headers, signal: AbortSignal): Promise<void>;

  close(): Promise<void>;
}

export function writeMessage(members: JsonObject): Buffer {
  return Buffer.from(canonical({ jsonrpc: "2.0", ...members }));
}

export function* readMessage(text: string): Work<JsonObject | null> {
  const message = yield* jsonIn(text);
  return isObject(message) && message.jsonrpc === "2.0" ? message : null;
}

export function resultOf({ error, result }: JsonObject): JsonObject {
  if (isObject(error)) {
    const detail = { number: error.code ?? null, message: error.message ?? null };
    if (detail.number === UnsupportedVersion.CODE) {
      throw new UnsupportedVersion(error, "mcp_rejected", detail);
    }
    throw new Failure("mcp_rejected", detail);
  }
  if (!isObject(result)) throw new Failure("mcp_protocol");
  return result;
}

/** The answer to a server's own request, which it may be waiting for. Null to anything else. */
export function responseTo({ id = null, method }: JsonObject): JsonObject | null {
  if (method === undefined || id === null) return null;
  if (method === "ping") return { id, result: {} };
  return { id, error: { code: -32601, message: "Method not found" } };
}

/**
 * The failure of a later request for a call that the server has begun.
 *
 * A refusal of that request says nothing of the call, and must not lead to a second one.
 */
export function lost(failure: Failure): Failure {
  if (!isFault(failure, "status", "mcp_rejected", "mcp_session_lost", "unreachable"))
    return failure;
  const { fault, detail } = failure.fault;
  log(`the call could not be followed to its end: ${detail.status ?? fault}`);
  return new Failure("connection_lost");
}

export function listedTool(call: McpCall, tools: JsonObject[]): JsonObject | null {
  return tools.find((tool) => tool.name === call.tool) ?? null;
}

/** How the server's tool differs from the one that was locked. */
export function lockMismatch(call: McpCall, tools: JsonObject[]): Failure | null {
  const listed = listedTool(call, tools);
  if (listed === null) return new Failure("mcp_tool_missing", { tool: call.tool });
  if (!equal(membersAt(listed, "inputSchema"), call.listed_schema)) {
    return new Failure("mcp_schema_changed", { tool: call.tool });
  }
  return null;
}

export function isFault(error: unknown, ...codes: string[]): boolean {
  return error instanceof Failure && codes.includes(error.fault.fault);
}
