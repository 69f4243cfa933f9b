/** `doctor`: could this package run here? Every check is made, so one pass finds all problems. */

import { UsageError } from "../../errors.ts";
import type { Pipeline } from "../../pipeline.ts";
import { Wording } from "../../protocol/wording.ts";
import { languagesOf, type VariableContract } from "../../spec/index.ts";
import { canonical } from "../../values/json.ts";
import { Connections } from "../../world/connections.ts";
import { resolveVariables } from "../../world/variables.ts";
import { printLine } from "../base/console.ts";
import { columns } from "../base/layout.ts";
import { COMPLETED, STOPPED } from "../base/status.ts";
import type { Invocation } from "../cli/arguments.ts";
import { type Finding, finding, Probes } from "./probes.ts";
import { endpointsOf, serversOf } from "./targets.ts";

export async function doctor(
  pipeline: Pipeline,
  invocation: Invocation,
  stop: AbortController,
): Promise<number> {
  let findings: Finding[];
  try {
    findings = await examine(pipeline, invocation.options.has("--code"), stop.signal);
  } catch (error) {
    if (stop.signal.aborted) return STOPPED;
    throw error;
  }
  const failures = findings.filter(({ status }) => status === "failed").length;
  const text = invocation.options.has("--json")
    ? canonical({ ok: failures === 0, findings })
    : describe(findings, failures);
  return (await printLine(text)) && failures === 0 ? COMPLETED : STOPPED;
}

async function examine(
  pipeline: Pipeline,
  onlyCode: boolean,
  signal: AbortSignal,
): Promise<Finding[]> {
  const { spec } = pipeline;
  const values: Record<string, string> = Object.create(null);
  const variables = onlyCode ? [] : spec.variables;
  const findings = variables.map((contract) => checkVariable(contract, values));
  let connections: Connections;
  try {
    connections = new Connections(process.env, undefined, undefined, pipeline.interpreters);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return [...findings, finding("failed", "settings", "network", error.message)];
  }
  const absent = new Set(findings.filter(({ status }) => status !== "ok").map(({ name }) => name));
  const secret = spec.variables.filter((contract) => contract.secret);
  const secrets = connections.secrets(secret.flatMap(({ name }) => values[name] ?? []));
  const probes = new Probes(connections, values, absent, secrets, new Wording(spec));
  try {
    const probed = connections.debugging("doctor", secrets, () => [
      ...(onlyCode ? [] : endpointsOf(spec)).map((endpoint) => probes.endpoint(endpoint, signal)),
      ...(onlyCode ? [] : serversOf(spec)).map((calls) => probes.server(calls, signal)),
      ...languagesOf(spec).map((language) => probes.interpreter(language)),
    ]);
    return [...findings, ...(await Promise.all(probed))];
  } finally {
    await connections.close();
  }
}

/** A usable value is added to `values`. */
function checkVariable(contract: VariableContract, values: Record<string, string>): Finding {
  const { name } = contract;
  try {
    Object.assign(values, resolveVariables([contract], process.env, {}));
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    if (contract.scope === "caller") {
      return finding("skipped", "variable", name, "Each run brings its own.");
    }
    return finding("failed", "variable", name, error.message.replace(/^.*\n {2}/, ""));
  }
  return finding("ok", "variable", name, name in values ? "Set." : "Optional, and not set.");
}

function describe(findings: Finding[], failures: number): string {
  const summary = failures
    ? `${failures} of ${findings.length} checks failed.`
    : "No check failed.";
  const rows = findings.map(({ status, kind, name, message }) => [status, kind, name, message]);
  return findings.length > 0 ? `${columns(rows)}\n${summary}` : summary;
}
