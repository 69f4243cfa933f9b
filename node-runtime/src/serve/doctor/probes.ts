/** The checks of `doctor` that leave the process or start an interpreter. None calls a tool. */

import { type Fault, fault } from "../../protocol/effects.ts";
import type { Wording } from "../../protocol/wording.ts";
import type { Delivery, Language, McpCall, TextTemplate } from "../../spec/index.ts";
import { isObject, type JsonObject } from "../../values/json.ts";
import { type Origin, parseUrl } from "../../values/url.ts";
import type { Connections } from "../../world/connections.ts";
import { Failure } from "../../world/failure.ts";
import type { Route } from "../../world/http/routes.ts";
import { TimeoutError, within } from "../../world/http/waiting.ts";
import { lockMismatch } from "../../world/mcp/protocol.ts";
import { findReroute } from "../../world/mcp/reroute.ts";
import type { Secrets } from "../../world/secrets.ts";
import { type Environment, fill } from "../../world/variables.ts";
import type { Endpoint } from "./targets.ts";

const PROBE_SECONDS = 10;
const PROBE_BYTES = 64 * 1024;
const ANSWERED = ["too_large", "undecodable"];
const WHOLE_ORIGIN = /^[^/]*\/\/[^/]+\//;

/** What one check found. */
export type Finding = ReturnType<typeof finding>;

export function finding(
  status: "ok" | "failed" | "skipped",
  kind: "variable" | "settings" | "endpoint" | "mcp" | "interpreter",
  name: string,
  message: string,
) {
  return { status, kind, name, message };
}

/**
 * Tries to reach endpoints and MCP servers, and to start interpreters.
 *
 * `absent` names the variables that a run needs and that have no usable value here.
 */
export class Probes {
  readonly #connections: Connections;
  readonly #values: Environment;
  readonly #absent: Set<string>;
  readonly #secrets: Secrets;
  readonly #wording: Wording;
  readonly #originProbes = new Map<string, Promise<Fault | null>>();

  constructor(
    connections: Connections,
    values: Environment,
    absent: Set<string>,
    secrets: Secrets,
    wording: Wording,
  ) {
    this.#connections = connections;
    this.#values = values;
    this.#absent = absent;
    this.#secrets = secrets;
    this.#wording = wording;
  }

  async endpoint(endpoint: Endpoint, signal: AbortSignal): Promise<Finding> {
    const { name } = endpoint;
    if (endpoint.delivery.reach === "public") {
      return finding("skipped", "endpoint", name, "Each run chooses the address.");
    }
    const address = knownAddress(endpoint.url, this.#values);
    if (address === null) {
      return finding("skipped", "endpoint", name, "Its address needs a variable.");
    }
    const url = parseUrl(address);
    if (url === null) {
      return finding("failed", "endpoint", name, this.#say(fault("address_invalid")));
    }
    return this.#reach(name, url.origin, endpoint.delivery, signal);
  }

  async server(calls: McpCall[], signal: AbortSignal): Promise<Finding> {
    const first = calls[0] as McpCall;
    const { server, delivery, era } = first;
    const name = delivery.source;
    const reroute = findReroute(this.#connections.http, { ...first, source: name });
    if (reroute) return this.#reach(name, ...reroute, signal);
    const used = variablesIn([server, delivery]);
    const needed = [...this.#absent].filter((variable) => used.includes(variable)).sort();
    if (needed.length > 0) return finding("skipped", "mcp", name, `It needs ${needed.join(", ")}.`);
    let tools: JsonObject[];
    try {
      const access = [server, delivery, this.#values, this.#secrets] as const;
      const sessions = await this.#connections.mcp();
      [, tools] = await sessions.listTools(...access, null, era, signal);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      return finding("failed", "mcp", name, this.#say(error.fault));
    }
    const changes = calls.flatMap((call) => lockMismatch(call, tools) ?? []);
    const message = changes.map((change) => this.#say(change.fault)).join(" ");
    if (message) return finding("failed", "mcp", name, message);
    return finding("ok", "mcp", name, "Its tools are as they were locked.");
  }

  async interpreter(language: Language): Promise<Finding> {
    try {
      await (await this.#connections.code()).prepare(language);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      return finding("failed", "interpreter", language, this.#say(error.fault));
    }
    return finding("ok", "interpreter", language, "It starts.");
  }

  async #reach(
    name: string,
    origin: Origin,
    delivery: Delivery,
    signal: AbortSignal,
  ): Promise<Finding> {
    const route = this.#connections.http.routes.route(origin, delivery);
    const key = JSON.stringify([route.origin, delivery.reach]);
    if (!this.#originProbes.has(key)) this.#originProbes.set(key, this.#probeOrigin(route, signal));
    const problem = await this.#originProbes.get(key);
    if (problem) return finding("failed", "endpoint", name, this.#say(problem));
    return finding("ok", "endpoint", name, "Reachable.");
  }

  /** Sends `OPTIONS /` with no credentials. Behind a proxy, connecting would prove nothing. */
  async #probeOrigin(route: Route, outer: AbortSignal): Promise<Fault | null> {
    const url = { origin: route.origin, target: "/" };
    const message = { method: "OPTIONS", url, headers: new Map(), body: null };
    let status: number;
    try {
      ({ status } = await within(PROBE_SECONDS, outer, (signal) =>
        this.#connections.http.send(message, route, PROBE_BYTES, signal),
      ));
    } catch (error) {
      if (error instanceof TimeoutError) return fault("timeout", { seconds: PROBE_SECONDS });
      if (!(error instanceof Failure)) throw error;
      return ANSWERED.includes(error.fault.fault) ? null : error.fault;
    }
    const isForwarded = route.proxy !== null && route.origin.scheme === "http";
    if (isForwarded && [407, 502, 503, 504].includes(status)) {
      return fault("proxy_refused", { status });
    }
    return null;
  }

  #say(problem: Fault): string {
    return this.#wording.fault(problem);
  }
}

/** The URL up to its first unknown part, unless that part could still change the origin. */
function knownAddress(url: TextTemplate, values: Environment): string | null {
  let address = "";
  for (const part of url.parts) {
    const piece = typeof part === "string" || part.kind !== "path" ? fill([part], values) : null;
    if (piece === null) return WHOLE_ORIGIN.test(address) ? address : null;
    address += piece;
  }
  return address;
}

function variablesIn(value: unknown): string[] {
  if (isObject(value)) {
    return value.kind === "variable" ? [String(value.name)] : variablesIn(Object.values(value));
  }
  return Array.isArray(value) ? value.flatMap(variablesIn) : [];
}
