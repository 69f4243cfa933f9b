/** Runs parts of a graph side by side, with results that do not depend on timing. */

import { checkMerged } from "../../core/budget.ts";
import { foremost, Stop } from "../../core/endings.ts";
import type { Frame } from "../../core/frame.ts";
import type { Node } from "../../spec/index.ts";
import { percentEncode } from "../../values/text.ts";

type RunPart<Part, Value> = (frame: Frame, part: Part) => Promise<Value | Stop>;

/** The source in the step of a node's branch. A step goes in a header, which takes only ASCII. */
export function sourceOf(node: Node): string {
  return `node.${percentEncode(node.name)}`;
}

/**
 * Runs each part in a branch of its own, and waits for all.
 *
 * A node's failure is its part's result, and cancels no other. Any other stop is given alone.
 */
export async function inBranches<Part, Value>(
  frame: Frame,
  source: string,
  parts: Part[],
  run: RunPart<Part, Value>,
): Promise<(Value | Stop)[] | Stop> {
  const isShared = parts.length > 1;
  const steps = parts.map(() => frame.nextStep(source));
  const branches = frame.fork(steps, { divideBudget: isShared });
  const works = branches.map((branch, index) => runBranch(branch, parts[index] as Part, run));
  const results: (Value | Stop)[] = await Promise.all(works);
  for (const branch of branches) frame.merge(branch);
  const stops = results.map(stopOfAll).filter((stop) => stop !== null);
  if (stops.length > 0) return foremost(stops);
  return (isShared ? checkMerged(frame) : null) ?? results;
}

async function runBranch<Part, Value>(
  branch: Frame,
  part: Part,
  run: RunPart<Part, Value>,
): Promise<Value | Stop> {
  const result = await run(branch, part);
  branch.share?.turns.leave(branch.share.place, branch.ledger.spent(), stopOfAll(result));
  return result;
}

function stopOfAll(result: unknown): Stop | null {
  return result instanceof Stop && result.reason !== "tool_error" ? result : null;
}
