/**
 * Sends a request through the application's own `fetch`.
 *
 * That function makes the connection, so the address rule can be applied only as behind a proxy.
 * Redirects, retries and time limits stay the engine's.
 */

import { logCause } from "../../debug.ts";
import { isUtf8 } from "../../values/media.ts";
import { hostHeader } from "../../values/url.ts";
import { Failure } from "../failure.ts";
import { checkHost } from "./address.ts";
import type { Message, Response } from "./message.ts";
import { checkHead, readReply } from "./round-trip.ts";
import type { Route } from "./routes.ts";
import { shield } from "./waiting.ts";

/** The global `fetch`, or a function that takes its place. */
export type Fetch = (url: string, init: RequestInit) => Promise<globalThis.Response>;

const BEFORE_SENDING =
  /^(?:ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT|ERR_SSL_WRONG_VERSION_NUMBER)$/;
// https://nodejs.org/api/tls.html#x509-certificate-error-codes
const CERTIFICATE_ERROR = /CERT(?:_|$)|^UNABLE_TO_(?:VERIFY|GET_ISSUER)|^INVALID_(?:CA|PURPOSE)$/;
const OF_THE_NETWORK =
  /^(?:fetch failed|terminated|E[A-Z]+|UND_ERR_\w+|ERR_STREAM_PREMATURE_CLOSE)$/;
const MOST_CAUSES = 5;

/** @internal */
export async function sendLent(
  client: Fetch,
  message: Message,
  route: Route,
  limit: number,
  signal: AbortSignal,
): Promise<Response> {
  signal.throwIfAborted();
  if (route.rule.reach === "public") throw new Failure("behind_proxy", { cause: "client" });
  checkHost(route.origin, route.rule);
  checkHead(message.url.target, message.headers);
  const response = await ask(client, message, route, signal);
  const headers = new Map<string, string>();
  for (const [name, value] of response.headers) {
    const bytes = Buffer.from(value, "latin1");
    if (!headers.has(name)) headers.set(name, isUtf8(bytes) ? bytes.toString() : value);
  }
  // The client has undone the coding.
  headers.delete("content-encoding");
  const { status } = response;
  const body = await readReply(message, status, headers, pieces(response, signal), limit, signal);
  return { status, headers, body: body ?? Buffer.alloc(0) };
}

/** The wait ends with `signal` even if the client does not pass that on. */
async function ask(
  client: Fetch,
  { method, url, headers, body, write = { sent: false } }: Message,
  { origin }: Route,
  signal: AbortSignal,
): Promise<globalThis.Response> {
  const wasSent = write.sent;
  write.sent = true;
  const address = `${origin.scheme}://${hostHeader(origin)}${url.target}`;
  // `fetch` takes one character for each byte of a header.
  const fields = [...headers].map(([name, value]) => [name, Buffer.from(value).toString("latin1")]);
  const init = { method, headers: Object.fromEntries(fields), body, redirect: "manual", signal };
  try {
    const response = await shield(Promise.resolve(client(address, init as RequestInit)), signal);
    const isResponse =
      typeof response?.status === "number" && Symbol.iterator in Object(response.headers);
    if (!isResponse) throw new TypeError("it did not give a Response");
    return response;
  } catch (error) {
    signal.throwIfAborted();
    const failed = failure(error);
    if (failed.fault.fault === "unreachable") write.sent = wasSent;
    throw failed;
  }
}

async function* pieces(response: globalThis.Response, signal: AbortSignal): AsyncIterable<Buffer> {
  if (response.body === null) return;
  let source: AsyncIterator<Uint8Array> | undefined;
  try {
    source = response.body[Symbol.asyncIterator]();
    for (;;) {
      const { done, value } = await shield(source.next(), signal);
      if (done) return;
      yield Buffer.from(value.buffer, value.byteOffset, value.byteLength);
    }
  } catch (error) {
    signal.throwIfAborted();
    throw failure(error);
  } finally {
    // This would wait for a read that is still under way.
    source?.return?.().catch(() => {});
  }
}

/** An error that is not the network's is the application's own, and is not retried. */
function failure(error: unknown): Failure {
  logCause("the application's HTTP client failed", error);
  if (cameBeforeSending(error, MOST_CAUSES)) return new Failure("unreachable");
  const { name, message, code } = Object(error);
  if (OF_THE_NETWORK.test(`${code ?? message}`)) return new Failure("connection_lost");
  // Its text may quote a URL with a secret.
  process.emitWarning(`The lent HTTP client threw ${name}.`, "TwincastWarning");
  return new Failure("client_failed");
}

/** `fetch` throws the same error for every failure, and only its causes tell them apart. */
function cameBeforeSending(error: unknown, depth: number): boolean {
  if (typeof error !== "object" || error === null || depth === 0) return false;
  const { code = "", syscall, message, cause } = error as NodeJS.ErrnoException;
  if (BEFORE_SENDING.test(code) || CERTIFICATE_ERROR.test(code)) return true;
  // The second is https://fetch.spec.whatwg.org/#port-blocking, which has no code.
  if (syscall === "connect" || message === "bad port") return true;
  const causes = error instanceof AggregateError ? error.errors : [cause];
  return causes.length > 0 && causes.every((each) => cameBeforeSending(each, depth - 1));
}
