/** A graph's state: the values that it keeps from one turn of a conversation to the next. */

import { compute } from "../../core/compute.ts";
import { Stop } from "../../core/endings.ts";
import type { Frame } from "../../core/frame.ts";
import type { Turn } from "../../protocol/effects.ts";
import type { SetNode, StateMember } from "../../spec/index.ts";
import { type Json, type JsonObject, member } from "../../values/json.ts";
import { writing } from "../../values/large-json.ts";
import { validating } from "../../values/schema.ts";
import { evaluating } from "../../values/template.ts";
import type { Work } from "../../values/work.ts";
import type { Progress } from "./progress.ts";

/** The state that is given or was stored last, perhaps by another version of the workflow. */
export function* openingState(
  members: StateMember[],
  turns: Turn[],
  given: JsonObject | undefined,
): Work<JsonObject> {
  const stored = given ?? turns.findLast((turn) => turn.state)?.state ?? {};
  const state: JsonObject = {};
  for (const { name, schema, default: initial } of members) {
    const value = member(stored, name);
    if (value !== undefined && (yield* validating(schema, value)).length === 0) state[name] = value;
    else if (initial !== null) state[name] = initial.value;
  }
  return state;
}

export async function runSet(
  frame: Frame,
  node: SetNode,
  progress: Progress,
): Promise<Json | Stop> {
  const changed = await compute(frame, changes(frame, node, progress));
  if (!(changed instanceof Stop)) progress.changeState(changed);
  return changed;
}

/** The new values. One that is absent changes nothing. */
function* changes(frame: Frame, node: SetNode, progress: Progress): Work<JsonObject | Stop> {
  const changed: JsonObject = {};
  const [where, bytes] = [progress.nameOf(node), frame.run.snapshot.spec.bounds.input_bytes];
  for (const { name, value: template, schema } of node.assignments) {
    const value = yield* evaluating(template, progress.scope);
    if (value === undefined) continue;
    const errors = yield* validating(schema, value);
    if (errors.length > 0) {
      const text = frame.wording.schemaErrors(errors);
      return frame.stop("tool_error", "state_schema", { node: where, name, errors: text });
    }
    if (Buffer.byteLength(yield* writing(value)) > bytes) {
      return frame.stop("budget_exceeded", "state_too_large", { node: where, name, bytes });
    }
    changed[name] = value;
  }
  return changed;
}
