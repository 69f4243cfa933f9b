/** Makes the passes of a node: one, one for each item of a list, or until a condition holds. */

import { compute } from "../../core/compute.ts";
import { Stop } from "../../core/endings.ts";
import type { Frame } from "../../core/frame.ts";
import type { EachLoop, Loop, RepeatLoop, Template } from "../../spec/index.ts";
import { holds } from "../../values/condition.ts";
import type { Json } from "../../values/json.ts";
import { type Absent, evaluating, type Scope } from "../../values/template.ts";

/** What one pass gives. A stop here is a failure, for which `on_error` may stand in. */
export type PassResult = Json | Absent | Stop;

/** What a node does in a pass: a call or a block. `run` makes a pass in each scope, at once. */
export type Body = {
  node: string;
  onError: Template | null;
  run: (scopes: Scope[]) => Promise<PassResult[] | Stop>;
};

/** `scope` is read anew for each pass, as a pass may have changed the state in it. */
export async function runLoop(
  frame: Frame,
  loop: Loop | null,
  body: Body,
  scope: Scope,
): Promise<PassResult> {
  if (loop === null) {
    const results = await body.run([scope]);
    return results instanceof Stop ? results : value(frame, body, scope, results[0]);
  }
  if (loop.kind === "repeat") return runRepeatedly(frame, loop, body, scope);
  frame.ledger.byItems = new Set();
  const values = await runEach(frame, loop, body, scope);
  frame.ledger.byItems = null;
  return values;
}

/**
 * Makes the passes in waves of `concurrency`.
 *
 * A failure cancels no other pass of its wave. Without `on_error`, the workflow then stops with the
 * failure of the earliest item in the list, so timing changes no result.
 */
async function runEach(
  frame: Frame,
  loop: EachLoop,
  body: Body,
  scope: Scope,
): Promise<Json | Stop> {
  const items = await compute(frame, evaluating(loop.over, scope));
  if (items instanceof Stop) return items;
  if (!Array.isArray(items)) return frame.stop("tool_error", "not_a_list", { node: body.node });
  const limit = frame.run.snapshot.spec.bounds.each_items;
  if (items.length > limit) {
    return frame.stop("budget_exceeded", "each_items", { node: body.node, limit });
  }
  const values = [];
  for (let start = 0; start < items.length; start += loop.concurrency) {
    const wave = items.slice(start, start + loop.concurrency);
    const scopes = wave.map((item, offset) => ({ ...scope, item, index: start + offset }));
    const results = await body.run(scopes);
    if (results instanceof Stop) return results;
    for (const [offset, inner] of scopes.entries()) {
      const given = await value(frame, body, inner, results[offset]);
      if (given instanceof Stop) return given;
      if (given !== undefined) values.push(given);
    }
  }
  return values;
}

/** Gives the list of values. After a failed pass, `on_error` replaces the whole list. */
async function runRepeatedly(
  frame: Frame,
  loop: RepeatLoop,
  body: Body,
  scope: Scope,
): Promise<PassResult> {
  const values: Json[] = [];
  for (let index = 0; index < loop.max; index += 1) {
    const inner = repeatScope(scope, index, values);
    const results = await body.run([inner]);
    if (results instanceof Stop) return results;
    const [result] = results;
    if (result instanceof Stop) return value(frame, body, inner, result);
    if (result !== undefined) values.push(result);
    const isMet = await compute(frame, holds(loop.until, repeatScope(scope, index, values)));
    if (isMet instanceof Stop) return isMet;
    if (isMet) return values;
  }
  return frame.stop("max_iterations", "repeats", { node: body.node, limit: loop.max });
}

/** Before the first value there is no `last`, not even that of a loop further out. */
function repeatScope(scope: Scope, index: number, values: Json[]): Scope {
  const { last: _, ...outer } = scope;
  return values.length > 0 ? { ...outer, index, last: values.at(-1) as Json } : { ...outer, index };
}

async function value(
  frame: Frame,
  body: Body,
  scope: Scope,
  result: PassResult,
): Promise<PassResult> {
  if (!(result instanceof Stop) || body.onError === null) return result;
  return (await compute(frame, evaluating(body.onError, scope))) ?? null;
}
