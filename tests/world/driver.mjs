/** Answers one `[operation, ...arguments]` a line with the Node engine. `driver.py` is its twin. */

import { createInterface } from "node:readline";
import { UsageError } from "../../node-runtime/src/errors.ts";
import { isLastEvent } from "../../node-runtime/src/protocol/providers/registry.ts";
import { Wording } from "../../node-runtime/src/protocol/wording.ts";
import * as url from "../../node-runtime/src/values/url.ts";
import * as clock from "../../node-runtime/src/world/clock.ts";
import { Connections } from "../../node-runtime/src/world/connections.ts";
import { Failure } from "../../node-runtime/src/world/failure.ts";
import * as address from "../../node-runtime/src/world/http/address.ts";
import { readBody } from "../../node-runtime/src/world/http/body.ts";
import * as charsets from "../../node-runtime/src/world/http/charsets.ts";
import { Connection } from "../../node-runtime/src/world/http/connection.ts";
import { LiveWorld } from "../../node-runtime/src/world/live.ts";
import { inTurns } from "../../node-runtime/src/world/pacing.ts";
import { Secrets } from "../../node-runtime/src/world/secrets.ts";
import * as variables from "../../node-runtime/src/world/variables.ts";

function resolver(names) {
  return async (name) => names[name] ?? [];
}

function show(parsed) {
  return parsed && `${parsed.origin.scheme}://${url.hostHeader(parsed.origin)}${parsed.target}`;
}

function route(environ, text, reach = "guarded", hosts = [], revision = 2) {
  const delivery = { source: "get_order", reach, hosts };
  return new Connections(environ, undefined, revision).http.routes.route(
    url.parseUrl(text).origin,
    delivery,
  );
}

function describeRoute(environ, text) {
  const { origin, proxy } = route(environ, text);
  return {
    to: show({ origin, target: "" }),
    proxy: proxy && show({ origin: proxy.origin, target: "" }),
    authorization: proxy?.authorization ?? null,
  };
}

function permit(text, options) {
  const { environ = {}, reach, hosts, revision } = options;
  const { origin, proxy, rule } = route(environ, text, reach, hosts, revision);
  if (proxy === null)
    return address.permittedAddresses(origin, rule, resolver(options.names ?? {}));
  address.checkHost(origin, rule);
  return "proxied";
}

async function perform(run) {
  const connections = new Connections(run.environ, run.names ? resolver(run.names) : undefined);
  const cancel = new AbortController();
  if (run.cancel_after === 0) cancel.abort();
  else if (run.cancel_after) setTimeout(() => cancel.abort(), run.cancel_after * 1000);
  const replies = [];
  for (const wave of run.waves) {
    // Each wave is a run of its own, and shares only the connections.
    const secrets = new Secrets(run.secrets);
    const world = new LiveWorld(
      connections,
      run.values,
      secrets,
      "run-1",
      run.limit,
      cancel.signal,
    );
    replies.push(...(await Promise.all(wave.map((effect) => world.perform(effect)))));
  }
  if (run.close) await connections.close();
  return replies;
}

async function readReply(pieces, limit) {
  const { signal } = new AbortController();
  const recorded = { send() {}, read: async () => Buffer.from(pieces.shift() ?? "", "hex") };
  const connection = new Connection(recorded);
  try {
    const { status, headers } = await connection.ask(
      "GET",
      "/",
      new Map(),
      Buffer.alloc(0),
      signal,
    );
    const isLast = (data) => isLastEvent("openai-compatible", data);
    const body = await readBody(connection.body(signal), headers, limit, isLast, signal);
    const isPersistent = connection.reader.isPersistent();
    return [status, Object.fromEntries(headers), body.toString("hex"), isPersistent];
  } catch (error) {
    if (error instanceof Failure) return error.fault;
    throw error;
  }
}

/** The text of each body, or null. */
function decodeEach(bodies, label) {
  const texts = bodies.map((digits) => charsets.decode(Buffer.from(digits, "hex"), label));
  const orNull = (error) => (error instanceof Failure ? null : Promise.reject(error));
  return Promise.all(texts.map((text) => text.catch(orNull)));
}

const OPERATIONS = {
  url: (text) => show(url.parseUrl(text)),
  follow: (base, location) => show(url.follow(url.parseUrl(base), location)),
  route: describeRoute,
  permit,
  variables: variables.resolveVariables,
  fill: variables.fill,
  scrub: (secrets, value) => inTurns(new Secrets(secrets).scrubbingJson(value)),
  decode: (digits, kind) => charsets.decode(Buffer.from(digits, "hex"), charsets.charset(kind)),
  decode_each: decodeEach,
  read: (replies, limit) => Promise.all(replies.map((pieces) => readReply(pieces, limit))),
  now: (environ) => new Connections(environ).now(),
  say: (spec, faults) => faults.map((each) => new Wording(spec).fault(each)),
  wait: (headers, now) => clock.requestedWait(new Map(Object.entries(headers)), now),
  perform,
  // Whatever would keep the process alive, but for its own standard streams.
  busy: () => process.getActiveResourcesInfo().filter((kind) => /TCP|Timeout/.test(kind)),
};

async function answer(operation, ...parameters) {
  try {
    return await OPERATIONS[operation](...parameters);
  } catch (error) {
    if (error instanceof Failure) return { fault: error.fault.fault };
    if (error instanceof UsageError) return { usage: error.message };
    throw error;
  }
}

for await (const line of createInterface({ input: process.stdin })) {
  console.log(JSON.stringify(await answer(...JSON.parse(line))));
}
