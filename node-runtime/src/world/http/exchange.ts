/** Getting an answer to one request: auth, redirects, the time for an attempt, and retries. */

import { setTimeout as sleep } from "node:timers/promises";
import { log } from "../../debug.ts";
import { type Fault, fault, type Reply } from "../../protocol/effects.ts";
import type { Delivery } from "../../spec/index.ts";
import { follow, hostAndPort, type Origin, type Url } from "../../values/url.ts";
import { Failure } from "../failure.ts";
import type { HttpClient } from "./client.ts";
import type { Message, Response } from "./message.ts";
import { askedWait, isTransient } from "./retries.ts";
import type { Route } from "./routes.ts";
import { TimeoutError, within } from "./waiting.ts";

const REDIRECTS = [301, 302, 303, 307, 308];
// These ask for the same request again, with other credentials or at another address.
const NOT_CARRIED_OUT = [307, 308, 401];
const MOST_REDIRECTS = 5;
const LONGEST_WAIT = 120;

/**
 * One request, with all that `deliver` needs.
 *
 * `read` makes the reply of a response. `remaining` gives the seconds that the run has left.
 * `authorize` is `HttpClient.authorization` for one run, which `delivery.auth` needs.
 */
export type Exchange = {
  message: Message;
  delivery: Delivery;
  limit: number;
  read: (response: Response) => Promise<Reply>;
  remaining: () => number;
  authorize?: (refused: string | null, signal: AbortSignal) => Promise<string | null>;
  isModel?: boolean;
};

/** Sends the request, and retries a transient failure while there is time. */
export async function deliver(
  http: HttpClient,
  exchange: Exchange,
  signal: AbortSignal,
): Promise<Reply> {
  const isModel = exchange.isModel ?? false;
  for (const usualWait of exchange.delivery.retry_waits) {
    const [reply, response] = await attempt(http, exchange, signal);
    if (!isTransient(reply, response, isModel)) return reply;
    const wait = askedWait(reply, response, isModel) ?? usualWait;
    if (wait > LONGEST_WAIT || wait >= exchange.remaining()) return reply;
    const status = response?.status ?? 0;
    const cause = status >= 400 ? `status ${status}` : (reply as Fault).fault;
    log(`${cause}, so another attempt follows in ${wait} s`);
    await sleep(wait * 1000, undefined, { signal });
  }
  const [reply] = await attempt(http, exchange, signal);
  return reply;
}

async function attempt(
  http: HttpClient,
  exchange: Exchange,
  outer: AbortSignal,
): Promise<[Reply, Response | null]> {
  const seconds = exchange.delivery.timeout;
  let response: Response | null = null;
  const work = (signal: AbortSignal) => followRedirects(http, exchange, signal);
  try {
    // A timer and a signal cost much in Node, and these would be needed only after the deadline.
    response = await (seconds > exchange.remaining() ? work(outer) : within(seconds, outer, work));
    return [await exchange.read(response), response];
  } catch (error) {
    // An abort closes the connection, which would otherwise pass for a fault of the network.
    if (response === null) outer.throwIfAborted();
    if (error instanceof TimeoutError) return [fault("timeout", { seconds }), null];
    if (error instanceof Failure) return [error.fault, response];
    throw error;
  }
}

async function followRedirects(
  http: HttpClient,
  exchange: Exchange,
  signal: AbortSignal,
): Promise<Response> {
  let { message, delivery } = exchange;
  for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
    const route = http.routes.route(message.url.origin, delivery);
    const sent = { ...message, url: { origin: route.origin, target: message.url.target } };
    const response = await send(http, exchange, sent, route, signal);
    const location = response.headers.get("location");
    if (!REDIRECTS.includes(response.status) || location === undefined) return response;
    // A public tool carries no secret, so it may go wherever it could have gone at first.
    const isPublic = delivery.reach === "public";
    const url = follow(isPublic ? message.url : sent.url, location);
    log(`status ${response.status} redirects to ${url ? hostAndPort(url.origin) : "no URL"}`);
    if (url === null || !(isPublic || isSame(url.origin, route.origin))) break;
    const { write } = message;
    message = redirected(message, response.status, url);
    if (write && !message.write) write.isRedirected = true;
  }
  throw new Failure("redirect");
}

/** Sends with auth. A 401 repeats only this message, never a write that redirected to it. */
async function send(
  http: HttpClient,
  exchange: Exchange,
  message: Message,
  route: Route,
  signal: AbortSignal,
): Promise<Response> {
  const sendWith = async (authorization: string | null): Promise<Response> => {
    const headers = new Map(message.headers);
    if (authorization !== null) headers.set("authorization", authorization);
    const wasSent = message.write?.sent ?? false;
    const response = await http.send({ ...message, headers }, route, exchange.limit, signal);
    if (message.write && NOT_CARRIED_OUT.includes(response.status)) message.write.sent = wasSent;
    return response;
  };

  if (exchange.authorize === undefined) return sendWith(null);
  const first = await exchange.authorize(null, signal);
  const response = await sendWith(first);
  if (response.status !== 401) return response;
  const second = await exchange.authorize(first, signal);
  return second === first ? response : sendWith(second);
}

function isSame(left: Origin, right: Origin): boolean {
  return left.scheme === right.scheme && hostAndPort(left) === hostAndPort(right);
}

/** The next request, as in https://fetch.spec.whatwg.org/#http-redirect-fetch. */
function redirected(message: Message, status: number, url: Url): Message {
  const seeOther = status === 303 && !["GET", "HEAD"].includes(message.method);
  const movedPost = [301, 302].includes(status) && message.method === "POST";
  if (!seeOther && !movedPost) return { ...message, url };
  const headers = new Map(message.headers);
  headers.delete("content-type");
  return { ...message, method: "GET", url, headers, body: null, write: undefined };
}
