/** Where a request goes: the operator's reroutes, proxies and opened loopback ports. */

import { UsageError } from "../../errors.ts";
import { REVISION } from "../../snapshot.ts";
import type { Delivery } from "../../spec/index.ts";
import { type Origin, parseAuthority, parseBase } from "../../values/url.ts";
import { Failure } from "../failure.ts";
import { type Environment, readVariable } from "../variables.ts";
import {
  checkHost,
  contains,
  isListed,
  parseAddress,
  parseNetwork,
  type Rule,
  zone,
} from "./address.ts";

const PROXY = /^([A-Za-z0-9]+:\/\/)?(?:(.*)@)?(.*)$/s;

export type Proxy = { origin: Origin; authorization: string | null };

/** How a request travels: its origin after any reroute, its proxy and its address rule. */
export type Route = { origin: Origin; proxy: Proxy | null; rule: Rule };

/** An entry of `TWINCAST_ALLOW_LOCAL`. `tool` is empty unless it names one with `hosts`. */
type Opening = { tool: string; host: string; port: number };

/** Chooses each request's route, from settings that it reads once. */
export class Routes {
  readonly #openings: Opening[];
  readonly #revision: number;
  readonly #reroutes: Map<string, Origin>;
  readonly #proxies: Record<Origin["scheme"], Proxy | null>;
  readonly #exemptions: string[];

  constructor(environ: Environment, revision = REVISION) {
    this.#openings = readLocal(environ);
    this.#revision = revision;
    this.#reroutes = readReroutes(environ);
    this.#proxies = { http: readProxy(environ, "http"), https: readProxy(environ, "https") };
    this.#exemptions = entries(environ, spelling(environ, "no_proxy"));
  }

  route(declared: Origin, delivery: Delivery): Route {
    if (delivery.reach === "public") return this.#publicRoute(declared, delivery);
    const rule = { reach: delivery.reach, local: this.#local([""]) };
    const origin = this.#reroutes.get(delivery.source) ?? declared;
    return { origin, proxy: this.#proxy(origin), rule };
  }

  /** What the proxies are sent, as their error pages might quote it. */
  credentials(): string[] {
    return Object.values(this.#proxies).flatMap((proxy) => proxy?.authorization ?? []);
  }

  #publicRoute(chosen: Origin, delivery: Delivery): Route {
    // A port that is open for a fixed URL is not open for any path that a model may choose.
    // Snapshots of the first revision were promised otherwise.
    const tools = this.#revision === 1 ? [delivery.source, ""] : [delivery.source];
    const rule: Rule = { reach: "public", local: this.#local(tools) };
    if (delivery.hosts.length > 0 && !isListed(chosen.host, delivery.hosts)) {
      throw new Failure("host_unlisted", { hosts: delivery.hosts.join(", ") });
    }
    const moved = this.#reroutes.get(delivery.source);
    if (moved !== undefined) {
      // The operator chose this origin, so it may be private or lie behind a proxy.
      checkHost(chosen, rule);
      const guarded: Rule = { reach: "guarded", local: this.#local([""]) };
      return { origin: moved, proxy: this.#proxy(moved), rule: guarded };
    }
    if (this.#proxy(chosen) !== null) throw new Failure("behind_proxy");
    return { origin: chosen, proxy: null, rule };
  }

  #local(tools: string[]): [string, number][] {
    const opened = this.#openings.filter(({ tool }) => tools.includes(tool));
    return opened.map(({ host, port }) => [host, port]);
  }

  #proxy(origin: Origin): Proxy | null {
    const proxy = this.#proxies[origin.scheme];
    // To a proxy, loopback would mean its own machine.
    if (proxy === null || zone(origin.host) === "loopback") return null;
    return this.#exemptions.some((entry) => exempts(entry, origin)) ? null : proxy;
  }
}

function entries(environ: Environment, name: string): string[] {
  return readVariable(environ, name)?.match(/[^, \t\r\n]+/g) ?? [];
}

/** Lower case wins, as it does for curl. */
function spelling(environ: Environment, name: string): string {
  return readVariable(environ, name) ? name : name.toUpperCase();
}

function readLocal(environ: Environment): Opening[] {
  const local: Opening[] = [];
  for (const [index, entry] of entries(environ, "TWINCAST_ALLOW_LOCAL").entries()) {
    const at = entry.lastIndexOf("=");
    const [host, port] = parseAuthority(entry.slice(at + 1)) ?? [null, null];
    if (host === null || port === null || entry.startsWith("=")) {
      throw new UsageError(
        `Entry ${index + 1} of TWINCAST_ALLOW_LOCAL is not host:port. ` +
          "Write it like 127.0.0.1:8080,localhost:9000.",
      );
    }
    local.push({ tool: entry.slice(0, Math.max(at, 0)), host, port });
  }
  return local;
}

function readReroutes(environ: Environment): Map<string, Origin> {
  const reroutes = new Map<string, Origin>();
  for (const [index, entry] of entries(environ, "TWINCAST_REROUTE").entries()) {
    const [name, ...address] = entry.split("=");
    const url = parseBase(address.join("="));
    if (!name || url === null || url.target !== "/") {
      throw new UsageError(
        `Entry ${index + 1} of TWINCAST_REROUTE is not NAME=ORIGIN. ` +
          "Write it like get_order=https://example.com:8443, with no path.",
      );
    }
    reroutes.set(name, url.origin);
  }
  return reroutes;
}

function readProxy(environ: Environment, scheme: string): Proxy | null {
  const name = spelling(environ, `${scheme}_proxy`);
  const value = readVariable(environ, name);
  if (value === null) return null;
  const [, prefix = "http://", userinfo, place = ""] = PROXY.exec(value) ?? [];
  const url = parseBase(prefix + place);
  if (url === null) {
    throw new UsageError(
      `${name.toUpperCase()} is not the address of an http(s) proxy. ` +
        "Write it like http://proxy.example.com:3128, or unset it.",
    );
  }
  return { origin: url.origin, authorization: userinfo ? basic(userinfo) : null };
}

function basic(userinfo: string): string {
  const encoded = Buffer.from(userinfo.includes(":") ? userinfo : `${userinfo}:`);
  const credentials = encoded
    .toString("latin1")
    .replace(/%([0-9a-f]{2})/gi, (_, digits) => String.fromCharCode(Number.parseInt(digits, 16)));
  return `Basic ${btoa(credentials)}`;
}

/** Other programs read NO_PROXY too, so an entry that means nothing here is passed over. */
function exempts(entry: string, origin: Origin): boolean {
  if (entry === "*") return true;
  let [host, port]: [string, number | null] = [entry, null];
  if (parseNetwork(entry) === null) {
    [host, port] = parseAuthority(entry.replace(/^\*?\./, "")) ?? ["", null];
  }
  if (!host || (port !== null && port !== origin.port)) return false;
  const network = parseNetwork(host);
  const address = parseAddress(origin.host);
  if (network !== null) return address !== null && contains(network, address);
  return `.${origin.host.replace(/\.$/, "")}`.endsWith(`.${host.replace(/\.$/, "")}`);
}
