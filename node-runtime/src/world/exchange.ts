/** Getting an answer to one request: redirects, the time allowed for an attempt, and retries. */

import { setTimeout as sleep } from "node:timers/promises";
import type { Delivery } from "../spec/index.ts";
import { requestedWait } from "./clock.ts";
import type { Connections } from "./connections.ts";
import { fault, type Reply } from "./effects.ts";
import { Failure } from "./failure.ts";
import type { Message, Response } from "./message.ts";
import { follow, hostAndPort, type Origin, type Url } from "./url.ts";

const REDIRECTS = [301, 302, 303, 307, 308];
const MOST_REDIRECTS = 5;
const LONGEST_WAIT = 120;
const CONNECTION_FAULTS = ["unreachable", "connection_lost", "broken_stream"];
const LONGEST_TIMER = 2 ** 31 - 1;

/** `read` makes the reply of a response. `remaining` gives the seconds that the run has left. */
export type Exchange = {
  message: Message;
  delivery: Delivery;
  limit: number;
  read: (response: Response) => Promise<Reply>;
  remaining: () => number;
};

export class TimeoutError extends Error {}

/** Node's `asyncio.timeout`: aborts `work` after `seconds`, or with `outer`, and leaves no timer. */
export async function within<T>(
  seconds: number,
  outer: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  outer?.throwIfAborted();
  const controller = new AbortController();
  const abort = () => controller.abort();
  const timer = setTimeout(abort, Math.min(Math.ceil(seconds * 1000), LONGEST_TIMER));
  outer?.addEventListener("abort", abort);
  try {
    return await work(controller.signal);
  } catch (error) {
    outer?.throwIfAborted();
    throw controller.signal.aborted ? new TimeoutError() : error;
  } finally {
    clearTimeout(timer);
    outer?.removeEventListener("abort", abort);
  }
}

export async function deliver(
  connections: Connections,
  exchange: Exchange,
  signal: AbortSignal,
): Promise<Reply> {
  for (const usualWait of exchange.delivery.retry_waits) {
    const [reply, response] = await attempt(connections, exchange, signal);
    if (!mayPass(reply, response)) return reply;
    const requested = response ? requestedWait(response.headers, Date.now() / 1000) : null;
    const wait = requested ?? usualWait;
    if (wait > LONGEST_WAIT || wait >= exchange.remaining()) return reply;
    await sleep(wait * 1000, undefined, { signal });
  }
  const [reply] = await attempt(connections, exchange, signal);
  return reply;
}

async function attempt(
  connections: Connections,
  exchange: Exchange,
  outer: AbortSignal,
): Promise<[Reply, Response | null]> {
  const seconds = exchange.delivery.timeout;
  let response: Response | null = null;
  try {
    response = await within(seconds, outer, (signal) =>
      followRedirects(connections, exchange, signal),
    );
    return [await exchange.read(response), response];
  } catch (error) {
    if (error instanceof TimeoutError) return [fault("timeout", { seconds }), null];
    if (error instanceof Failure) return [error.fault, response];
    throw error;
  }
}

async function followRedirects(
  connections: Connections,
  exchange: Exchange,
  signal: AbortSignal,
): Promise<Response> {
  const { origin, target } = exchange.message.url;
  const route = connections.routes.route(origin, exchange.delivery);
  let message = { ...exchange.message, url: { origin: route.origin, target } };
  for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
    const response = await connections.send(message, route, exchange.limit, signal);
    const location = response.headers.get("location");
    if (!REDIRECTS.includes(response.status) || location === undefined) return response;
    const url = follow(message.url, location);
    if (url === null || !isSame(url.origin, route.origin)) break;
    message = redirected(message, response.status, url);
  }
  throw new Failure("redirect");
}

function isSame(left: Origin, right: Origin): boolean {
  return left.scheme === right.scheme && hostAndPort(left) === hostAndPort(right);
}

/** The method changes where the Fetch standard changes it. */
function redirected(message: Message, status: number, url: Url): Message {
  const seeOther = status === 303 && !["GET", "HEAD"].includes(message.method);
  const movedPost = [301, 302].includes(status) && message.method === "POST";
  if (!seeOther && !movedPost) return { ...message, url };
  const headers = new Map(message.headers);
  headers.delete("content-type");
  return { method: "GET", url, headers, body: null };
}

/** Whether the trouble is of a kind that another attempt may not meet. */
function mayPass(reply: Reply, response: Response | null): boolean {
  if ("fault" in reply && CONNECTION_FAULTS.includes(reply.fault)) return true;
  return response !== null && ([408, 429].includes(response.status) || response.status >= 500);
}
