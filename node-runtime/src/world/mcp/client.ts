/**
 * The official SDK's client, on one of our channels.
 *
 * It does the handshake, adds the protocol's metadata to requests and checks listings. Its own
 * transports are not used: they differ between the languages in routing, limits and what they log.
 */

import {
  type DiscoverResult,
  type JSONRPCMessage,
  Client as SdkClient,
  type Tool,
  type Transport,
  type TransportSendOptions,
} from "@modelcontextprotocol/client";
import { logCause } from "../../debug.ts";
import type { Json, JsonObject } from "../../values/json.ts";
import { VERSION } from "../../version.ts";
import { Failure } from "../failure.ts";
import type { Write } from "../http/message.ts";
import { type Channel, type Era, type Headers, MODERN, MODERN_META } from "./protocol.ts";
import { headerValue } from "./reroute.ts";

const MOST_PAGES = 1000;
// The caller's signal is the only time limit.
const NEVER = 2 ** 31 - 1;

type Writes = Map<unknown, Write | undefined>;

export class Client {
  readonly #channel: Channel;
  readonly #sdk = new SdkClient({ name: "twincast", version: VERSION });
  readonly #writes: Writes = new Map();
  #calls = 0;
  #tools: Tool[] = [];

  constructor(channel: Channel) {
    this.#channel = channel;
  }

  async connect(era: Era, signal: AbortSignal): Promise<void> {
    const bridge = new Bridge(this.#channel, this.#writes, signal);
    if (era === "legacy")
      return errorsAsFaults(this.#sdk.connect(bridge, { signal, timeout: NEVER }));
    const headers = { "mcp-protocol-version": MODERN, "mcp-method": "server/discover" };
    const params = { _meta: MODERN_META };
    const found = await this.#channel.request("server/discover", params, headers, signal);
    const discover = found as DiscoverResult;
    return errorsAsFaults(this.#sdk.connect(bridge, { prior: { kind: "modern", discover } }));
  }

  async listTools(signal: AbortSignal): Promise<JsonObject[]> {
    const tools: Tool[] = [];
    let params = {};
    for (let pages = 0; pages < MOST_PAGES; pages++) {
      const page = await errorsAsFaults(
        this.#sdk.request({ method: "tools/list", params }, { signal, timeout: NEVER }),
      );
      tools.push(...page.tools);
      if (!page.nextCursor) {
        this.#tools = tools;
        return tools as JsonObject[];
      }
      params = { cursor: page.nextCursor };
    }
    throw new Failure("mcp_protocol");
  }

  async callTool(
    name: string,
    values: Json,
    write: Write | undefined,
    signal: AbortSignal,
  ): Promise<JsonObject> {
    // The SDK reads headers off the input schema. Given no output schema, it validates none.
    const { inputSchema } = this.#tools.find((tool) => tool.name === name) as Tool;
    // The SDK hands this number on to the transport, which finds the write by it.
    const relatedRequestId = ++this.#calls;
    const toolDefinition = { name, inputSchema };
    const options = { signal, timeout: NEVER, toolDefinition, relatedRequestId };
    const params = { name, arguments: values as JsonObject };
    this.#writes.set(relatedRequestId, write);
    const called = errorsAsFaults(this.#sdk.callTool(params, options));
    const { structuredContent } = await called.finally(() => this.#writes.delete(relatedRequestId));
    return (structuredContent as { result: JsonObject }).result;
  }
}

/** The SDK's `Transport`. Requests end with `closing`, or when the SDK cancels them. */
class Bridge implements Transport {
  onmessage?: (message: JSONRPCMessage) => void;
  readonly #channel: Channel;
  readonly #writes: Writes;
  readonly #closing: AbortSignal;
  readonly #requests = new Map<unknown, AbortController>();
  #version: string | undefined;

  constructor(channel: Channel, writes: Writes, closing: AbortSignal) {
    this.#channel = channel;
    this.#writes = writes;
    this.#closing = closing;
    closing.addEventListener("abort", () => {
      for (const request of this.#requests.values()) request.abort();
    });
  }

  async start(): Promise<void> {}

  async close(): Promise<void> {}

  setProtocolVersion(version: string): void {
    this.#version = version;
  }

  async send(message: JSONRPCMessage, options?: TransportSendOptions): Promise<void> {
    if (!("method" in message)) return;
    const { method } = message;
    const params = JSON.parse(JSON.stringify(message.params ?? {})) as JsonObject;
    if (method === "notifications/cancelled") return this.#requests.get(params.requestId)?.abort();
    const headers = this.#headers(method, params, options?.headers ?? {});
    if (!("id" in message)) return this.#channel.notify(method, params, headers, this.#closing);
    const request = new AbortController();
    this.#requests.set(message.id, request);
    try {
      const write = this.#writes.get(options?.relatedRequestId);
      let result = await this.#channel.request(method, params, headers, request.signal, write);
      // The two SDKs accept different results, so a tool's passes through them unopened.
      if (method === "tools/call") {
        result = { resultType: "complete", content: [], structuredContent: { result } };
      }
      this.onmessage?.({ jsonrpc: "2.0", id: message.id, result });
    } finally {
      this.#requests.delete(message.id);
    }
  }

  #headers(method: string, params: JsonObject, given: Headers): Headers {
    const headers: Record<string, string> = {};
    for (const [name, value] of Object.entries(given)) headers[name.toLowerCase()] = value;
    if (this.#version !== undefined) headers["mcp-protocol-version"] = this.#version;
    if (this.#version !== MODERN) return headers;
    headers["mcp-method"] = method;
    if (typeof params.name === "string") headers["mcp-name"] = headerValue(params.name);
    return headers;
  }
}

function errorsAsFaults<T>(work: Promise<T>): Promise<T> {
  return work.catch((error) => {
    if (error instanceof Failure) throw error;
    logCause("the MCP SDK refused a message", error);
    throw new Failure("mcp_protocol");
  });
}
