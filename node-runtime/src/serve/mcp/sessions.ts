/**
 * The sessions of clients that open with `initialize`, bounded in number and in idle time.
 *
 * Such a client cancels and answers questions in requests of their own, which must reach the
 * server that runs the call. The Python SDK has this built in, and this gives the same answers.
 *
 * Many clients never end their sessions, so an idle one is ended to make room for a new one. Its
 * client gets 404, and must then open another:
 * https://modelcontextprotocol.io/specification/2025-11-25/basic/transports#session-management
 */

import { randomUUID } from "node:crypto";
import {
  type JSONRPCMessage,
  type RequestId,
  type Server,
  WebStandardStreamableHTTPServerTransport as Transport,
} from "@modelcontextprotocol/server";
import { checkBody, refusal, SMALL_BODY_BYTES } from "../http/gates.ts";

export type SessionLimits = { sessions: number; idleSeconds: number; bodyBytes: number };

/** One client's session. It counts the `calls` and the `streams` that are still being answered. */
type Session = { transport: Transport; calls: number; streams: number; expiry: NodeJS.Timeout };

const CANCELLED = { code: -32800, message: "Request cancelled" };

export class Sessions {
  readonly #buildServer: () => Server;
  readonly #limits: SessionLimits;
  readonly #sessions = new Map<string, Session>();

  constructor(buildServer: () => Server, limits: SessionLimits) {
    this.#buildServer = buildServer;
    this.#limits = limits;
  }

  async fetch(request: Request): Promise<Response> {
    const id = request.headers.get("mcp-session-id");
    if (id !== null || request.method !== "POST") return this.#answer(request, id);
    // A session keeps the request that opened it.
    return checkBody(async (opening) => {
      if (this.#makeRoom()) return this.#answer(opening, null);
      const most = this.#limits.sessions;
      const cause = `This server holds ${most} sessions, and each has a call under way.`;
      return refusal(503, `${cause} Try again shortly.`);
    }, SMALL_BODY_BYTES)(request);
  }

  async close(): Promise<void> {
    await Promise.all([...this.#sessions.values()].map(({ transport }) => transport.close()));
  }

  async #answer(request: Request, id: string | null): Promise<Response> {
    const session = id === null ? await this.#open() : this.#sessions.get(id);
    if (session === undefined) return refusal(404, "Session not found");
    // The table is in order of last use.
    if (id !== null && this.#sessions.delete(id)) this.#sessions.set(id, session);
    const kind = request.method === "GET" ? "streams" : "calls";
    session[kind] += 1;
    const response = await session.transport.handleRequest(request);
    if (session.transport.sessionId === undefined) await session.transport.close();
    return whenRead(response, () => {
      session[kind] -= 1;
      session.expiry.refresh();
    });
  }

  #makeRoom(): boolean {
    if (this.#sessions.size < this.#limits.sessions) return true;
    const idlest = this.#idlest();
    if (idlest === undefined) return false;
    const [id, { transport }] = idlest;
    this.#sessions.delete(id);
    transport.close().catch(() => {});
    return true;
  }

  /** A call keeps a session from being ended. A stream only makes it the last to go. */
  #idlest(): [string, Session] | undefined {
    let listening: [string, Session] | undefined;
    for (const [id, session] of this.#sessions) {
      if (session.calls > 0 || session.transport.sessionId === undefined) continue;
      if (session.streams === 0) return [id, session];
      listening ??= [id, session];
    }
    return listening;
  }

  async #open(): Promise<Session> {
    const id = randomUUID();
    const transport = new Transport({
      sessionIdGenerator: () => id,
      maxRequestBodySize: this.#limits.bodyBytes,
    });
    const expire = () => session.calls + session.streams === 0 && transport.close();
    const expiry = setTimeout(expire, this.#limits.idleSeconds * 1000).unref();
    const session: Session = { transport, calls: 0, streams: 0, expiry };
    this.#sessions.set(id, session);
    transport.onclose = () => {
      clearTimeout(expiry);
      this.#sessions.delete(id);
    };
    transport.onmessage = (message) => endCancelled(transport, message);
    await this.#buildServer().connect(transport);
    return session;
  }
}

/** Only an answer ends a request's stream, and the SDK gives none to a cancelled request. */
function endCancelled(transport: Transport, message: JSONRPCMessage): void {
  if (!("method" in message) || message.method !== "notifications/cancelled") return;
  const id = message.params?.requestId as RequestId;
  transport.send({ jsonrpc: "2.0", id, error: CANCELLED }).catch(() => {});
}

/** Calls `done` when the body has been read to its end, or given up. */
function whenRead(response: Response, done: () => void): Response {
  if (response.body === null) {
    done();
    return response;
  }
  const { readable, writable } = new TransformStream();
  response.body.pipeTo(writable).then(done, done);
  return new Response(readable, response);
}
