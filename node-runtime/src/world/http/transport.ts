/**
 * The transport that opens and keeps connections.
 *
 * `fetch` looks a name up by itself, so an address that was checked might not be the one that it
 * connects to. This connects only to what the address rule permits.
 */

import { log, logCause } from "../../debug.ts";
import { hostAndPort, type Origin } from "../../values/url.ts";
import { Failure } from "../failure.ts";
import { checkHost, permittedAddresses, type Resolver, type Rule } from "./address.ts";
import { Connection, closingOnAbort } from "./connection.ts";
import type { Head } from "./framing.ts";
import type { Write } from "./message.ts";
import type { Route, Proxy as RouteProxy } from "./routes.ts";
import { type Stream, Tcp } from "./tcp.ts";
import { Tls, type TlsContext, tlsContext } from "./tls.ts";
import { shield, within } from "./waiting.ts";

// Many servers close an idle connection after five seconds.
const IDLE_SECONDS = 4;
const IDLE_CONNECTIONS = 256;
const SECONDS_BEFORE_NEXT_ADDRESS = 2;
const NOTHING = Buffer.alloc(0);

/** Kept connections, oldest first, each with the timer that closes it. */
type Idle = Map<Connection, NodeJS.Timeout>;

export type Outgoing = {
  method: string;
  target: string;
  headers: Map<string, string>;
  body: Buffer;
  route: Route;
  write: Write | undefined;
};

/** `release` is to be called once all that is wanted has been read, and `close` in any case. */
export type Incoming = Head & {
  body: AsyncIterable<Buffer>;
  release: () => Promise<void>;
  close: () => void;
};

/** Sends each request by its `route`. All but a `write` share connections. */
export class Transport {
  readonly #certificates: string | null;
  readonly #resolve: Resolver;
  readonly #idle = new Map<string, Idle>();
  #tlsContext: TlsContext | undefined;
  #closed = false;

  constructor(certificates: string | null, resolve: Resolver | undefined) {
    this.#certificates = certificates;
    this.#resolve = resolve ?? lookUp;
  }

  async send(request: Outgoing, signal: AbortSignal): Promise<Incoming> {
    const { route } = request;
    if (route.proxy !== null) checkHost(route.origin, route.rule);
    const idle = request.write ? null : this.#idleFor(route);
    const kept = idle && (await take(idle));
    if (kept) {
      try {
        return await this.#ask(kept, request, idle, signal);
      } catch (error) {
        if (!(error instanceof Failure) || kept.reader.hasBegun) throw error;
        log("a kept connection gave no reply, so the request goes on a new one");
      }
    }
    return this.#ask(new Connection(await this.#open(route, signal)), request, idle, signal);
  }

  close(): void {
    this.#closed = true;
    for (const idle of this.#idle.values()) {
      for (const connection of idle.keys()) drop(idle, connection);
    }
  }

  #idleFor({ origin, rule }: Route): Idle | null {
    // There is no end to the origins that runs may choose, so nothing is kept for those.
    if (rule.reach === "public") return null;
    // A connection that was opened without the address rule never serves a tool.
    const key = `${origin.scheme} ${hostAndPort(origin)} ${rule.reach}`;
    const idle: Idle = this.#idle.get(key) ?? new Map();
    this.#idle.set(key, idle);
    return idle;
  }

  async #ask(
    connection: Connection,
    { method, target, headers, body, write = { sent: false } }: Outgoing,
    idle: Idle | null,
    signal: AbortSignal,
  ): Promise<Incoming> {
    const wasSent = write.sent;
    const head = await closingOnError(connection, async () => {
      signal.throwIfAborted();
      write.sent = true;
      return connection.ask(method, target, headers, body, signal);
    }).catch((error) => {
      // A server that ends the TLS handshake late has read nothing of the request.
      if (error instanceof Failure && error.fault.fault === "unreachable") write.sent = wasSent;
      throw error;
    });
    let isKept = false;
    return {
      ...head,
      body: connection.body(signal),
      release: async () => {
        isKept = await this.#release(connection, head, idle, signal);
      },
      close: () => {
        if (!isKept) connection.close();
      },
    };
  }

  async #release(
    connection: Connection,
    head: Head,
    idle: Idle | null,
    signal: AbortSignal,
  ): Promise<boolean> {
    if (head.status < 300) await connection.finishSending(signal);
    if (idle === null || this.#closed || idle.size >= IDLE_CONNECTIONS) return false;
    if (!connection.mayBeKept()) return false;
    idle.set(connection, setTimeout(drop, IDLE_SECONDS * 1000, idle, connection).unref());
    return true;
  }

  async #open({ origin, proxy, rule }: Route, signal: AbortSignal): Promise<Stream> {
    if (origin.scheme === "https") this.#context();
    if (proxy === null) {
      return this.#secure(await this.#dial(origin, rule, signal), origin, NOTHING, signal);
    }
    let stream = await this.#dial(proxy.origin, { reach: "operator", local: [] }, signal);
    stream = await this.#secure(stream, proxy.origin, NOTHING, signal);
    if (origin.scheme === "http") return stream;
    return this.#secure(stream, origin, await tunnel(stream, proxy, origin, signal), signal);
  }

  async #dial(origin: Origin, rule: Rule, signal: AbortSignal): Promise<Stream> {
    const addresses = await shield(permittedAddresses(origin, rule, this.#resolve), signal);
    for (const [index, address] of addresses.entries()) {
      const isLast = index === addresses.length - 1;
      const seconds = isLast ? Number.POSITIVE_INFINITY : SECONDS_BEFORE_NEXT_ADDRESS;
      const stream = new Tcp(address, origin.port);
      try {
        await within(seconds, signal, (attempt) => stream.connect(attempt));
        return stream;
      } catch (error) {
        stream.close();
        signal.throwIfAborted();
        logCause(`cannot connect to ${address}, port ${origin.port}`, error);
      }
    }
    throw new Failure("unreachable");
  }

  async #secure(
    stream: Stream,
    origin: Origin,
    early: Buffer,
    signal: AbortSignal,
  ): Promise<Stream> {
    if (origin.scheme === "http") return stream;
    return closingOnError(stream, async () => {
      const secured = new Tls(stream, this.#context(), origin.host.replace(/\.$/, ""));
      await closingOnAbort(secured, signal, () => secured.shakeHands(early));
      return secured;
    });
  }

  /** It is slow to make, so that is done once, and before a server is kept waiting. */
  #context(): TlsContext {
    this.#tlsContext ??= tlsContext(this.#certificates);
    return this.#tlsContext;
  }
}

async function closingOnError<T>(opened: Stream | Connection, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    opened.close();
    throw error;
  }
}

async function take(idle: Idle): Promise<Connection | null> {
  while (idle.size > 0) {
    const [connection, timer] = [...idle].pop() as [Connection, NodeJS.Timeout];
    idle.delete(connection);
    clearTimeout(timer);
    if (await connection.isClean()) return connection;
    connection.close();
  }
  return null;
}

function drop(idle: Idle, connection: Connection): void {
  clearTimeout(idle.get(connection));
  idle.delete(connection);
  connection.close();
}

async function lookUp(name: string): Promise<string[]> {
  const dns = process.getBuiltinModule("node:dns");
  const found = await dns.promises.lookup(name, { all: true }).catch((error) => {
    logCause(`cannot look up ${name}`, error);
    return [];
  });
  // IPv4 first: a network that drops IPv6 silently would delay every new connection.
  return found.sort((left, right) => left.family - right.family).map((entry) => entry.address);
}

/** Asks the proxy to connect the stream to `origin`, and gives what came after its answer. */
function tunnel(
  stream: Stream,
  proxy: RouteProxy,
  origin: Origin,
  signal: AbortSignal,
): Promise<Buffer> {
  const place = hostAndPort(origin);
  const headers = new Map(Object.entries({ host: place, connection: "keep-alive" }));
  if (proxy.authorization !== null) headers.set("proxy-authorization", proxy.authorization);
  const connection = new Connection(stream);
  return closingOnError(stream, async () => {
    const { status } = await connection
      .ask("CONNECT", place, headers, NOTHING, signal)
      .catch(() => {
        throw new Failure("unreachable", { cause: "no_tunnel" });
      });
    if (status >= 300) throw new Failure("proxy_refused", { status });
    return connection.reader.surplus() ?? NOTHING;
  });
}
