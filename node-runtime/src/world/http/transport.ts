/**
 * The transport that opens and keeps connections. No other module touches the network.
 *
 * `fetch` looks a name up by itself, so an address that was checked might not be the one that it
 * connects to. This connects only to what the address rule permits.
 */

import { once } from "node:events";
import type { Agent } from "node:http";
import type { Socket } from "node:net";
import type { SecureContext } from "node:tls";
import { logCause } from "../../debug.ts";
import { hostAndPort, type Origin } from "../../values/url.ts";
import { Failure } from "../failure.ts";
import {
  checkHost,
  parseAddress,
  permittedAddresses,
  type Resolver,
  type Rule,
} from "./address.ts";
import type { Message, Response } from "./message.ts";
import { http, type Options, roundTrip } from "./round-trip.ts";
import type { Route, Proxy as RouteProxy } from "./routes.ts";

const net = process.getBuiltinModule("node:net");

// Many servers close an idle connection after five seconds, and a write sent just then is lost.
const IDLE_SECONDS = 4;
const IDLE_CONNECTIONS = 256;
const SECONDS_BEFORE_NEXT_ADDRESS = 2;

/** Sends each request by its route, on a kept-alive connection. Idle ones let Node exit. */
export class Transport {
  readonly #certificates: string | null;
  readonly #resolve: Resolver;
  readonly #agents = new Map<string, Agent>();
  #tlsContext: SecureContext | undefined;

  constructor(certificates: string | null, resolve: Resolver | undefined) {
    this.#certificates = certificates;
    this.#resolve = resolve ?? lookUp;
  }

  async send(
    message: Message,
    route: Route,
    limit: number,
    signal: AbortSignal,
  ): Promise<Response> {
    if (route.proxy !== null) checkHost(route.origin, route.rule);
    // A connection that was opened without the address rule never serves a tool.
    const key = `${route.origin.scheme} ${hostAndPort(route.origin)} ${route.rule.reach}`;
    // There is no end to the origins that runs may choose, so nothing is kept for those.
    const kept = route.rule.reach !== "public" && message.write === undefined;
    const agent = (kept && this.#agents.get(key)) || this.#agent(route, kept);
    if (kept) this.#agents.set(key, agent);
    return roundTrip(agent, message, route, limit, signal);
  }

  close(): void {
    for (const agent of this.#agents.values()) {
      // Requests in flight finish, and their sockets are then dropped.
      agent.maxFreeSockets = 0;
      for (const socket of Object.values(agent.freeSockets).flat()) socket?.destroy();
    }
  }

  #agent(route: Route, keepAlive: boolean): Agent {
    const agent = new (http().Agent)({
      keepAlive,
      timeout: IDLE_SECONDS * 1000,
      maxFreeSockets: IDLE_CONNECTIONS,
    });
    const createConnection = (
      options: Options,
      done: (error: unknown, socket?: Socket) => void,
    ) => {
      this.#open(route, options.opening).then((socket) => done(null, socket), done);
    };
    return Object.assign(agent, { createConnection });
  }

  async #open(route: Route, signal: AbortSignal): Promise<Socket> {
    const { origin, proxy } = route;
    if (proxy === null) {
      return this.#secure(await this.#dial(origin, route.rule, signal), origin, signal);
    }
    let socket = await this.#dial(proxy.origin, { reach: "operator", local: [] }, signal);
    socket = await this.#secure(socket, proxy.origin, signal);
    if (origin.scheme === "http") return socket;
    return this.#secure(await tunnel(socket, proxy, origin, signal), origin, signal);
  }

  async #dial(origin: Origin, rule: Rule, signal: AbortSignal): Promise<Socket> {
    const addresses = await permittedAddresses(origin, rule, this.#resolve);
    for (const [index, host] of addresses.entries()) {
      signal.throwIfAborted();
      const socket = net.connect({ host, port: origin.port, noDelay: true });
      const giveUp = () => socket.destroy(new Failure("unreachable"));
      const isLast = index === addresses.length - 1;
      const timeout = isLast ? undefined : setTimeout(giveUp, SECONDS_BEFORE_NEXT_ADDRESS * 1000);
      try {
        await once(socket, "connect", { signal });
        return socket;
      } catch (error) {
        if (!signal.aborted) logCause(`cannot connect to ${host}, port ${origin.port}`, error);
        socket.destroy();
      } finally {
        clearTimeout(timeout);
      }
    }
    throw new Failure("unreachable");
  }

  async #secure(socket: Socket, origin: Origin, signal: AbortSignal): Promise<Socket> {
    if (origin.scheme === "http") return socket;
    const tls = process.getBuiltinModule("node:tls");
    this.#tlsContext ??= tls.createSecureContext({ ca: this.#certificates ?? undefined });
    const host = origin.host.replace(/\.$/, "");
    const secured = tls.connect({
      socket,
      host,
      servername: parseAddress(host) === null ? host : undefined,
      secureContext: this.#tlsContext,
      // Said outright, so that NODE_TLS_REJECT_UNAUTHORIZED cannot switch it off.
      rejectUnauthorized: true,
    });
    try {
      await once(secured, "secureConnect", { signal });
      return secured;
    } catch (error) {
      if (!signal.aborted) logCause(`no TLS with ${origin.host}`, error);
      secured.destroy();
      throw new Failure(secured.authorizationError ? "certificate" : "unreachable");
    }
  }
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

async function tunnel(
  socket: Socket,
  proxy: RouteProxy,
  origin: Origin,
  signal: AbortSignal,
): Promise<Socket> {
  const headers: Record<string, string> = { host: hostAndPort(origin), connection: "keep-alive" };
  if (proxy.authorization !== null) headers["proxy-authorization"] = proxy.authorization;
  const path = hostAndPort(origin);
  const createConnection = () => socket;
  const request = http().request({ method: "CONNECT", path, headers, createConnection, signal });
  const [response] = await once(request.end(), "connect").catch((error) => {
    if (!signal.aborted) logCause("the proxy opened no tunnel", error);
    throw new Failure("unreachable");
  });
  if (response.statusCode < 200 || response.statusCode >= 300) {
    socket.destroy();
    throw new Failure("proxy_refused", { status: response.statusCode });
  }
  return socket;
}
