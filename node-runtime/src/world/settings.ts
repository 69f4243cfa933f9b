/** The engine's own settings in an `env` option. Each takes effect there, or is refused. */

import { UsageError } from "../errors.ts";
import { lower } from "../values/text.ts";
import { readFixedTime } from "./clock.ts";
import { type Environment, readVariable } from "./variables.ts";

const OF_A_RUN = ["TWINCAST_DEBUG", "TWINCAST_NOW", "TWINCAST_SEED", "TWINCAST_STATE_DIR"];
const OF_A_PIPELINE = [
  "TWINCAST_ALLOW_LOCAL",
  "TWINCAST_CACHE_DIR",
  "TWINCAST_REROUTE",
  "SSL_CERT_FILE",
];
const SETTINGS = [...OF_A_RUN, ...OF_A_PIPELINE];
const PROXIES = ["http_proxy", "https_proxy", "no_proxy"];

/** The process's variables, with those that were given for one pipeline over them. */
export function pipelineSettings(environ: Environment, env: Environment): Environment {
  const given = differing(environ, env);
  for (const [name, value] of [...given]) {
    if (name.startsWith("TWINCAST_") && !SETTINGS.includes(name)) throw notASetting(name);
    // The lower-case spelling wins, even if it is the process's.
    if (PROXIES.includes(lower(name)) && !given.has(lower(name))) given.set(lower(name), value);
  }
  return over(given, environ);
}

/** The pipeline's settings, with those of one run over them. `variables` are the workflow's. */
export function runSettings(
  environ: Environment,
  env: Environment,
  variables: string[],
): Environment {
  const settings = Object.entries(env).filter(([name]) => isSetting(name));
  const given = differing(environ, Object.fromEntries(settings));
  for (const name of given.keys()) {
    if (OF_A_RUN.includes(name) || variables.includes(name)) continue;
    if (!OF_A_PIPELINE.includes(name) && !PROXIES.includes(lower(name))) throw notASetting(name);
    throw new UsageError(
      `${name} concerns the connections that all runs share, so one run cannot change it. ` +
        "Pass it in the env of a pipeline that you build, or set it for the process.",
    );
  }
  readFixedTime(Object.fromEntries(given));
  return over(given, environ);
}

function isSetting(name: string): boolean {
  return (
    name.startsWith("TWINCAST_") || OF_A_PIPELINE.includes(name) || PROXIES.includes(lower(name))
  );
}

/** An application may pass its whole environment, in which most changes nothing. */
function differing(environ: Environment, env: Environment): Map<string, string> {
  const given = new Map<string, string>();
  for (const [name, value] of Object.entries(env)) {
    if (value == null) continue;
    if (typeof value !== "string") throw new UsageError(`${name} must be a string.`);
    if (readVariable(env, name) !== readVariable(environ, name)) given.set(name, value);
  }
  return given;
}

/** A view and not a copy, since an application may load its variables after it has a pipeline. */
function over(given: Map<string, string>, environ: Environment): Environment {
  if (given.size === 0) return environ;
  const read = (name: string) => given.get(name) ?? environ[name];
  const view: ProxyHandler<Environment> = {
    get: (_, name: string) => read(name),
    ownKeys: () => [...new Set([...given.keys(), ...Object.keys(environ)])],
    getOwnPropertyDescriptor: (_, name: string) =>
      given.has(name) || Object.hasOwn(environ, name)
        ? { value: read(name), enumerable: true, configurable: true }
        : undefined,
  };
  return new Proxy({}, view);
}

function notASetting(name: string): UsageError {
  return new UsageError(
    `${name} has no effect in the option env. The settings there are: ${SETTINGS.join(", ")}.`,
  );
}
