/** The headers in which a modern request repeats parts of its body, for routers to read. */

import { membersAt, textAt, valueAt } from "../../values/fields.ts";
import { isObject, type Json } from "../../values/json.ts";
import { asText } from "../../values/template.ts";
import { type Headers, MODERN } from "./protocol.ts";

const PLAIN = /^(?! |=\?base64\?)[ -~]*(?<! )$/;

export function modernHeaders(method: string, name: string): Headers {
  const headers = { "mcp-protocol-version": MODERN, "mcp-method": method };
  return name ? { ...headers, "mcp-name": headerValue(name) } : headers;
}

/** The arguments whose schema has `x-mcp-header`. `lock` has checked those names. */
export function argumentHeaders(schema: Json, value: Json): Headers {
  if (value === null || Array.isArray(value)) return {};
  if (!isObject(value)) {
    const name = textAt(schema, "x-mcp-header").toLowerCase();
    return name ? { [`mcp-param-${name}`]: headerValue(asText(value)) } : {};
  }
  const headers = {};
  for (const [key, inner] of Object.entries(membersAt(schema, "properties"))) {
    Object.assign(headers, argumentHeaders(inner, valueAt(value, key)));
  }
  return headers;
}

function headerValue(text: string): string {
  return PLAIN.test(text) ? text : `=?base64?${Buffer.from(text).toString("base64")}?=`;
}
