/**
 * One request and its response: the exact head that is sent, and the body that is read.
 *
 * This drives `node:http`, which sends a target as it is given. `fetch` does not.
 */

import type { Agent, ClientRequestArgs, IncomingMessage } from "node:http";
import { logCause } from "../../debug.ts";
import { hostHeader } from "../../values/url.ts";
import { Failure } from "../failure.ts";
import { readBody } from "./body.ts";
import type { Message, Response } from "./message.ts";
import type { Route } from "./routes.ts";

// An `import` of this reads every lazy export, which loads all of `fetch` on newer Nodes.
export const http = () => process.getBuiltinModule("node:http");

const HEADER_BYTES = 100 * 1024;
const METHODS_WITHOUT_BODY = ["GET", "HEAD", "DELETE", "OPTIONS"];
const FRAMING_HEADERS = ["connection", "content-length", "transfer-encoding"];

/** A request's options, which its agent hands on to `createConnection`. */
export type Options = ClientRequestArgs & { opening: AbortSignal; servername: string };

export async function roundTrip(
  agent: Agent,
  message: Message,
  route: Route,
  limit: number,
  signal: AbortSignal,
): Promise<Response> {
  signal.throwIfAborted();
  const [path, headers] = requestHead(message, route);
  const options: Options = {
    agent,
    method: message.method,
    path,
    opening: signal,
    setHost: false,
    maxHeaderSize: HEADER_BYTES,
    // Otherwise the agent works one out, with a pattern that takes milliseconds to compile.
    servername: "",
  };
  const request = http().request(options);
  let abort = () => {};
  try {
    // Node writes each character of a header as one byte.
    for (const [name, value] of headers) {
      request.setHeader(name, Buffer.from(value).toString("latin1"));
    }
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      // This costs less than the option `signal`, and works while there is no socket yet.
      abort = () => {
        reject(signal.reason);
        request.destroy();
      };
      signal.addEventListener("abort", abort);
      request.on("socket", () => {
        if (message.write) message.write.sent = true;
      });
      request.on("response", failOnReset);
      request.on("response", resolve).on("error", reject).on("close", reject);
      // Given the body, `end` would re-encode a content-disposition header.
      if (message.body !== null) request.write(message.body);
      request.end();
    });
    const received = firstValues(response.rawHeaders);
    const body = await readBody(response, received.get("content-encoding") ?? "", limit);
    // An abort looks like the proper end of a body that has no declared length.
    signal.throwIfAborted();
    if (!response.complete) request.destroy();
    return { status: response.statusCode ?? 0, headers: received, body };
  } catch (error) {
    request.destroy();
    if (error instanceof Failure) throw error;
    if (!signal.aborted) logCause("the connection broke", error);
    throw new Failure("connection_lost");
  } finally {
    signal.removeEventListener("abort", abort);
  }
}

/** Node takes a reset for the proper end of a body that has no declared length. */
function failOnReset(response: IncomingMessage): void {
  const { socket } = response;
  const fail = (error: Error) => {
    if (!response.complete) response.destroy(error);
  };
  // A reset that arrives with the last bytes is reported as an end, but leaves the socket no peer.
  // TLS has an end of its own, which a harmless reset may follow.
  const check = () => {
    if (!("encrypted" in socket) && socket.remoteAddress === undefined) {
      fail(Object.assign(new Error("reset at the end of the body"), { code: "ECONNRESET" }));
    }
  };
  socket.prependListener("error", fail).prependListener("end", check);
  response.once("close", () => socket.off("error", fail).off("end", check));
}

/** Every header is spelled out, so that neither engine's library adds one of its own. */
function requestHead(message: Message, route: Route): [string, Map<string, string>] {
  const headers = new Map([["host", hostHeader(route.origin)], ...message.headers]);
  for (const name of FRAMING_HEADERS) headers.delete(name);
  headers.set("connection", "keep-alive");
  if (message.body !== null || !METHODS_WITHOUT_BODY.includes(message.method)) {
    headers.set("content-length", String(message.body?.length ?? 0));
  }
  if (route.proxy === null || route.origin.scheme === "https") return [message.url.target, headers];
  if (route.proxy.authorization !== null) {
    headers.set("proxy-authorization", route.proxy.authorization);
  }
  return [`http://${hostHeader(route.origin)}${message.url.target}`, headers];
}

function firstValues(raw: string[]): Map<string, string> {
  const headers = new Map<string, string>();
  for (let index = 0; index < raw.length; index += 2) {
    const [name = "", value = ""] = raw.slice(index, index + 2);
    if (headers.has(name.toLowerCase())) continue;
    headers.set(name.toLowerCase(), Buffer.from(value, "latin1").toString());
  }
  return headers;
}
