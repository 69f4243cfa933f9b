/** A request with its variables filled in, and the response to it. */

import type { Request, Wire } from "../../protocol/effects.ts";
import type { Contents } from "../../protocol/files.ts";
import { parseUrl, type Url } from "../../values/url.ts";
import { VERSION } from "../../version.ts";
import { Failure } from "../failure.ts";
import { type Environment, fill, fillPieces } from "../variables.ts";

const HEADER_NAME = /^[!#$%&'*+.^_`|~0-9A-Za-z-]+$/;
const CONTROL = /[^\t -~\u0080-\uffff]/;
const STANDARD_HEADERS: [string, string][] = [
  ["user-agent", `twincast/${VERSION}`],
  ["accept", "*/*"],
  ["accept-encoding", "gzip, deflate"],
];

/**
 * How far a write has got. `sent` says that the service may have carried it out.
 *
 * Once it `isRedirected` to a page, an error is that page's, and says nothing of the write.
 */
export type Write = { sent: boolean; isRedirected?: boolean };

/**
 * How far an event stream has been read, which is known even if it then breaks.
 *
 * `lastId` is that of the last whole event, and `retry` the milliseconds to wait before resuming.
 */
export type StreamPosition = { headers?: Map<string, string>; lastId?: string; retry?: number };

/**
 * A request that is ready to send. One with `write` goes on a new connection, and only once.
 *
 * If the reply is an event stream, `isLastEvent` is given the data of each event. If it is a
 * success too, `watch` is called as it begins, and gives another function for each event's data.
 */
export type Message = {
  method: string;
  url: Url;
  headers: Map<string, string>;
  body: Buffer | null;
  write?: Write;
  isLastEvent?: (data: string) => boolean;
  watch?: () => (data: string) => void;
  position?: StreamPosition;
};

/** A whole response. Header names are in lower case, and the first of a repeated one counts. */
export type Response = { status: number; headers: Map<string, string>; body: Buffer };

/** Fills in a request's variables and files, and adds the engine's own headers. */
export function compose(
  request: Request,
  values: Environment,
  step: string,
  idempotencyKey: string | null,
  contents: Contents = new Map(),
): Message {
  const address = required(request.url, values, contents).toString();
  const query = request.query.length > 0 && required(request.query, values, contents).toString();
  const url = parseUrl(address);
  if (url === null) throw new Failure("address_invalid");
  if (query) url.target += (url.target.includes("?") ? "&" : "?") + query;
  const headers = new Map(STANDARD_HEADERS);
  if (idempotencyKey !== null) headers.set("idempotency-key", idempotencyKey);
  for (const [name, wire] of request.headers) {
    const value = fill(wire, values);
    if (value === null) continue;
    checkHeader(name, value);
    headers.set(name, value.replace(/^[ \t]+|(?<![ \t])[ \t]+$/g, ""));
  }
  headers.set("twincast-step", step);
  const body = request.body && required(request.body, values, contents);
  return { method: request.method, url, headers, body };
}

export function checkHeader(name: string, value: string): void {
  if (!HEADER_NAME.test(name) || CONTROL.test(value)) throw new Failure("header_value", { name });
}

function required(wire: Wire, values: Environment, contents: Contents): Buffer {
  const pieces = fillPieces(wire, values, contents);
  if (pieces === null) throw new Failure("variable_unset");
  return Buffer.concat(pieces.map((each) => (typeof each === "string" ? Buffer.from(each) : each)));
}
