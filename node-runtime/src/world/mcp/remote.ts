/** A channel over Streamable HTTP, on the same routes and connections as every other request. */

import { log } from "../../debug.ts";
import { fault } from "../../protocol/effects.ts";
import { eventData } from "../../protocol/providers/event-stream.ts";
import type { Delivery } from "../../spec/index.ts";
import type { JsonObject } from "../../values/json.ts";
import { length } from "../../values/text.ts";
import { collecting, finish, type Work } from "../../values/work.ts";
import { requestedWait } from "../clock.ts";
import { Failure } from "../failure.ts";
import { checkParts, mediaType } from "../http/body.ts";
import type { HttpClient } from "../http/client.ts";
import { deliver, type Exchange } from "../http/exchange.ts";
import type { Message, Response, Write } from "../http/message.ts";
import { within } from "../http/waiting.ts";
import { inTurns } from "../pacing.ts";
import {
  type Channel,
  type Headers,
  LONG_MESSAGE,
  MODERN,
  readMessage,
  resultOf,
  writeMessage,
} from "./protocol.ts";

const HEADERS = {
  accept: "application/json, text/event-stream",
  "content-type": "application/json",
};
const BEST_EFFORT_SECONDS = 0.5;

/** An HTTP status that is worth another attempt. `wait` is the seconds that it asks for. */
export class TransientStatus extends Failure {
  readonly wait: number | null;

  constructor(response: Response, body: string) {
    super("status", { status: response.status, body });
    this.wait = requestedWait(response.headers, Date.now() / 1000);
  }
}

/** An MCP server at a URL. `endpoint` has that URL and the declared headers. */
export class Remote implements Channel {
  ended = false;
  readonly #http: HttpClient;
  readonly #endpoint: Message;
  readonly #delivery: Delivery;
  readonly #limit: number;
  readonly #cancellations = new Set<Promise<void>>();
  #lastId = 0;
  #session: Headers | null = null;

  constructor(http: HttpClient, endpoint: Message, delivery: Delivery, limit: number) {
    this.#http = http;
    this.#endpoint = endpoint;
    this.#delivery = { ...delivery, retry_waits: [] };
    this.#limit = limit;
  }

  async request(
    method: string,
    params: JsonObject,
    headers: Headers,
    signal: AbortSignal,
    write?: Write,
  ): Promise<JsonObject> {
    const id = ++this.#lastId;
    const cancel = () => this.#cancel(id, headers);
    // In the modern era, closing the connection cancels the request.
    if (method !== "initialize" && headers["mcp-protocol-version"] !== MODERN) {
      signal.addEventListener("abort", cancel);
    }
    const body = writeMessage({ id, method, params });
    const sent = this.#send("POST", headers, body, signal, write, (data) => isAnswer(id, data));
    const response = await sent.finally(() => signal.removeEventListener("abort", cancel));
    const session = response.headers.get("mcp-session-id");
    if (method === "initialize" && session !== undefined) {
      this.#session = { "mcp-session-id": session };
    }
    return resultOf(await inTurns(answer(response, id, this.#limit), signal));
  }

  async notify(
    method: string,
    params: JsonObject,
    headers: Headers,
    signal: AbortSignal,
  ): Promise<void> {
    await this.#send("POST", headers, writeMessage({ method, params }), signal);
  }

  async close(): Promise<void> {
    await Promise.all(this.#cancellations);
    if (this.#session !== null && !this.ended) await this.#sendBestEffort("DELETE", {}, null);
    this.ended = true;
  }

  #cancel(id: number, headers: Headers): void {
    const body = writeMessage({ method: "notifications/cancelled", params: { requestId: id } });
    const sent = this.#sendBestEffort("POST", headers, body);
    this.#cancellations.add(sent);
    sent.then(() => this.#cancellations.delete(sent));
  }

  async #sendBestEffort(method: string, headers: Headers, body: Buffer | null): Promise<void> {
    const send = (signal: AbortSignal) => this.#send(method, headers, body, signal);
    await within(BEST_EFFORT_SECONDS, undefined, send).catch(() => {});
  }

  async #send(
    method: string,
    own: Headers,
    body: Buffer | null,
    signal: AbortSignal,
    write?: Write,
    isLastEvent?: (data: string) => boolean,
  ): Promise<Response> {
    const responses: Response[] = [];
    const added = Object.entries({ ...HEADERS, ...this.#session, ...own });
    const headers = new Map([...this.#endpoint.headers, ...added]);
    const exchange: Exchange = {
      message: { method, url: this.#endpoint.url, headers, body, write, isLastEvent },
      delivery: this.#delivery,
      limit: this.#limit,
      read: async (response) => {
        responses.push(response);
        return fault("mcp_protocol");
      },
      remaining: () => Number.POSITIVE_INFINITY,
    };
    const reply = await deliver(this.#http, exchange, signal);
    if (responses.length === 0 && "fault" in reply) throw new Failure(reply.fault, reply.detail);
    return this.#accepted(responses.at(-1) as Response);
  }

  #accepted(response: Response): Response {
    const { status } = response;
    if (status < 400) return response;
    // A server that has restarted should answer 404, and many answer 400.
    // https://modelcontextprotocol.io/specification/2025-06-18/basic/transports
    if (this.#session !== null && [400, 404].includes(status)) {
      this.ended = true;
      if (status === 404) throw new Failure("mcp_session_lost");
    }
    const body = new TextDecoder().decode(response.body);
    if ([408, 429].includes(status) || status >= 500) throw new TransientStatus(response, body);
    throw new Failure("status", { status, body });
  }
}

function* answer(response: Response, id: number, limit: number): Work<JsonObject> {
  const text = new TextDecoder().decode(response.body);
  checkParts(text, limit);
  const isStream = mediaType(response.headers.get("content-type") ?? "") === "text/event-stream";
  const messages = yield* collecting(isStream ? eventData(text) : [text], readMessage);
  for (const message of messages) {
    if (message && answers(message, id)) return message;
  }
  log(`the MCP server's reply has no answer: ${text}`);
  throw new Failure(!isStream || messages.includes(null) ? "mcp_protocol" : "connection_lost");
}

function isAnswer(id: number, data: string): boolean {
  if (length(data) > LONG_MESSAGE && !data.includes('"method"')) return true;
  const message = finish(readMessage(data));
  return message !== null && answers(message, id);
}

function answers(message: JsonObject, id: number): boolean {
  return message.method === undefined && (message.id ?? id) === id;
}
