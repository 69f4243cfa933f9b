/** JSON-RPC messages. The relay reads one to route it, and passes on its text and not a copy. */

import {
  canonical,
  isObject,
  type Json,
  JsonError,
  type JsonObject,
  parse,
} from "../values/json.ts";
import { follow } from "../values/template.ts";

// A value at the engines' own limit of depth sits some levels down in a message.
const DEPTH = 256;

export type Message = { text: string; fields: JsonObject };

/** Reads a message. Null unless the text is a JSON object. */
export function readMessage(text: string): Message | null {
  try {
    const fields = parse(text, DEPTH);
    // In valid JSON a line break can only be spacing.
    return isObject(fields) ? { text: text.replace(/[\r\n]+/g, " "), fields } : null;
  } catch (error) {
    if (error instanceof JsonError) return null;
    throw error;
  }
}

export function writeMessage(members: JsonObject): Message {
  const fields = { jsonrpc: "2.0", ...members };
  return { text: canonical(fields), fields };
}

export function valueAt(root: Json | undefined, ...path: string[]): Json | undefined {
  return root === undefined ? undefined : follow(root, path);
}

export function isRequest({ fields }: Message): boolean {
  return "method" in fields && "id" in fields;
}

export function answers({ fields }: Message, request: Message): boolean {
  return isRequest(request) && !("method" in fields) && fields.id === request.fields.id;
}

/** The revision that a request names. Clients that open with `initialize` name none. */
export function modernRevision({ fields }: Message): string | null {
  const revision = valueAt(fields, "params", "_meta", "io.modelcontextprotocol/protocolVersion");
  return typeof revision === "string" ? revision : null;
}
