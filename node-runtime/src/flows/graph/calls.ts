/** The nodes that call a tool: once, for each item of a list, or until a condition holds. */

import { compute } from "../../core/compute.ts";
import { Stop } from "../../core/endings.ts";
import type { Frame } from "../../core/frame.ts";
import { runTogether } from "../../core/tools/batch.ts";
import type { Outcome } from "../../core/tools/outcome.ts";
import type { CallingNode, EachNode, RepeatNode, Tool } from "../../spec/index.ts";
import { holds } from "../../values/condition.ts";
import type { Json } from "../../values/json.ts";
import { evaluating, type Scope } from "../../values/template.ts";
import { collecting } from "../../values/work.ts";

export async function callOnce(
  frame: Frame,
  node: CallingNode,
  scope: Scope,
): Promise<Json | Stop> {
  const outcomes = await call(frame, node, [scope]);
  return outcomes instanceof Stop ? outcomes : value(frame, node, scope, outcomes[0] as Outcome);
}

/**
 * Calls the tool for each item, in waves of `concurrency` calls.
 *
 * A failure cancels no other call of its wave. Without `on_error`, the workflow then stops with the
 * failure of the earliest item in the list, so timing changes no result.
 */
export async function callEach(frame: Frame, node: EachNode, scope: Scope): Promise<Json | Stop> {
  const items = await compute(frame, evaluating(node.over, scope));
  if (items instanceof Stop) return items;
  if (!Array.isArray(items)) return frame.stop("tool_error", "not_a_list", { node: node.name });
  const limit = frame.run.snapshot.spec.bounds.each_items;
  if (items.length > limit) {
    return frame.stop("budget_exceeded", "each_items", { node: node.name, limit });
  }
  frame.ledger.byItems = new Set();
  const results = [];
  for (let start = 0; start < items.length; start += node.concurrency) {
    const wave = items.slice(start, start + node.concurrency);
    const scopes = wave.map((item, offset) => ({ ...scope, item, index: start + offset }));
    const outcomes = await call(frame, node, scopes);
    if (outcomes instanceof Stop) return outcomes;
    for (const [offset, inner] of scopes.entries()) {
      const result = await value(frame, node, inner, outcomes[offset] as Outcome);
      if (result instanceof Stop) return result;
      results.push(result);
    }
  }
  return results;
}

/** Gives the list of results. After a failed call, `on_error` replaces the whole list. */
export async function callRepeatedly(
  frame: Frame,
  node: RepeatNode,
  scope: Scope,
): Promise<Json | Stop> {
  const results = [];
  const inner = { ...scope };
  for (let index = 0; index < node.max; index += 1) {
    inner.index = index;
    const outcomes = await call(frame, node, [inner]);
    if (outcomes instanceof Stop) return outcomes;
    const outcome = outcomes[0] as Outcome;
    if (outcome.status !== "ok") return value(frame, node, inner, outcome);
    inner.last = outcome.value;
    results.push(outcome.value);
    const isMet = await compute(frame, holds(node.until, inner));
    if (isMet instanceof Stop) return isMet;
    if (isMet) return results;
  }
  return frame.stop("max_iterations", "repeats", { node: node.name, limit: node.max });
}

async function call(frame: Frame, node: CallingNode, scopes: Scope[]): Promise<Outcome[] | Stop> {
  const work = collecting(scopes, (scope) => evaluating(node.arguments, scope));
  const values = await compute(frame, work);
  if (values instanceof Stop) return values;
  const tool = frame.tools.get(node.tool) as Tool;
  const calls = values.map((args) => ({ tool, args: args === undefined ? {} : args }));
  return runTogether(frame, calls);
}

async function value(
  frame: Frame,
  node: CallingNode,
  scope: Scope,
  outcome: Outcome,
): Promise<Json | Stop> {
  if (outcome.status === "ok") return outcome.value;
  if (node.on_error === null) {
    const { message: cause = "", uncut = null } = outcome;
    return frame.stop("tool_error", "node_failed", { node: node.name, cause }).with({ uncut });
  }
  return (await compute(frame, evaluating(node.on_error, scope))) ?? null;
}
