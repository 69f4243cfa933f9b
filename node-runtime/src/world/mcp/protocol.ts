/** MCP's messages, whichever way they travel. */

import type { McpReply } from "../../protocol/effects.ts";
import type { File } from "../../protocol/files.ts";
import type { McpCall } from "../../spec/index.ts";
import { textAt, valueAt } from "../../values/fields.ts";
import {
  canonical,
  equal,
  isObject,
  type Json,
  JsonError,
  type JsonObject,
  stringifyBigIntegers,
} from "../../values/json.ts";
import { copying, parsing } from "../../values/large-json.ts";
import type { Work } from "../../values/work.ts";
import { VERSION } from "../../version.ts";
import { Failure } from "../failure.ts";
import { type Files, fromBase64, nameAt } from "../files.ts";
import type { Write } from "../http/message.ts";
import { inTurns } from "../pacing.ts";
import type { Secrets } from "../secrets.ts";

/** `legacy` MCP opens a session with `initialize`. `modern` MCP, from 2026-07-28, has none. */
export type Era = "legacy" | "modern";
export type Headers = Readonly<Record<string, string>>;

/** A message of more characters is read in turns. */
export const LONG_MESSAGE = 65_536;

export const MODERN = "2026-07-28";
export const MODERN_META: JsonObject = {
  "io.modelcontextprotocol/protocolVersion": MODERN,
  "io.modelcontextprotocol/clientInfo": { name: "twincast", version: VERSION },
  "io.modelcontextprotocol/clientCapabilities": {},
};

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

  notify(method: string, params: JsonObject, headers: Headers, signal: AbortSignal): Promise<void>;

  close(): Promise<void>;
}

export function writeMessage(members: JsonObject): Buffer {
  return Buffer.from(canonical({ jsonrpc: "2.0", ...members }));
}

export function* readMessage(text: string): Work<JsonObject | null> {
  try {
    const message = yield* parsing(text);
    return isObject(message) && message.jsonrpc === "2.0" ? message : null;
  } catch (error) {
    if (error instanceof JsonError) return null;
    throw error;
  }
}

export function resultOf({ error, result }: JsonObject): JsonObject {
  if (isObject(error)) {
    const detail = { number: error.code ?? null, message: error.message ?? null };
    throw new Failure("mcp_rejected", detail);
  }
  if (!isObject(result)) throw new Failure("mcp_protocol");
  if (result.resultType === "input_required") throw new Failure("mcp_input_required");
  return result;
}

/** Without `files`, as in revision 1, the blocks that are not text are left out. */
export async function replyOf(
  result: JsonObject,
  secrets: Secrets,
  files: Files | null,
  call: McpCall,
  signal?: AbortSignal,
): Promise<McpReply> {
  const content = result.content ?? [];
  if (!Array.isArray(content)) throw new Failure("mcp_protocol");
  const said = content.filter((block) => !(call.files && valueAt(block, "resource")));
  const texts = said.map(textOf).filter((text) => text !== null);
  const structured = await inTurns(
    copying(result.structuredContent ?? null, stringifyBigIntegers),
    signal,
  );
  const reply: McpReply = {
    text: await inTurns(secrets.scrubbing(texts.join("\n")), signal),
    structured: await inTurns(secrets.scrubbingJson(structured), signal),
    is_error: result.isError === true,
  };
  if (files === null || !(call.files || (!reply.text && structured === null))) return reply;
  const kept = content.flatMap((block) => fileOf(block, files) ?? []);
  return kept.length > 0 ? { ...reply, files: kept } : reply;
}

/** How the server's tool differs from the one that was locked. */
export function lockMismatch(call: McpCall, tools: JsonObject[]): Failure | null {
  const listed = tools.find((tool) => tool.name === call.tool);
  if (listed === undefined) return new Failure("mcp_tool_missing", { tool: call.tool });
  if (!equal(listed.inputSchema ?? null, call.listed_schema)) {
    return new Failure("mcp_schema_changed", { tool: call.tool });
  }
  return null;
}

/** A file that a tool returns whole is text too. Images, sounds and links are not. */
function textOf(block: Json): string | null {
  const holder = isObject(block) && block.type === "resource" ? block.resource : block;
  return isObject(holder) && typeof holder.text === "string" ? holder.text : null;
}

/** An image, a sound or a resource. */
function fileOf(block: Json, files: Files): File | null {
  const resource = valueAt(block, "resource");
  const text = textAt(resource, "text");
  const encoded = valueAt(block, "data") || valueAt(resource, "blob");
  const data = text ? Buffer.from(text) : fromBase64(encoded);
  const kind = textAt(block, "mimeType") || textAt(resource, "mimeType");
  return data?.length ? files.keepReply(nameAt(textAt(resource, "uri")), kind, data) : null;
}
