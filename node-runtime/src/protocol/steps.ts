/**
 * Steps: the positions of a run's effects.
 *
 * A step is `SEQUENCE.SOURCE.ORDINAL`, such as `1.model.1`, `2.tool.get_order.1` or `4.judge.1`.
 * SEQUENCE orders the effects of one frame, and ORDINAL counts the uses of one source. The steps of
 * a branch, such as those inside a tool call, follow the branch's own step after a `/`.
 */

/** Hands out the steps of one frame, in order. `within` is the step that they lie inside. */
export class Steps {
  readonly #prefix: string;
  #sequence = 0;
  readonly #ordinals = new Map<string, number>();
  #works = 0;

  constructor(within = "") {
    this.#prefix = within ? `${within}/` : "";
  }

  next(source: string): string {
    this.#sequence += 1;
    this.#ordinals.set(source, (this.#ordinals.get(source) ?? 0) + 1);
    return `${this.#prefix}${this.#sequence}.${source}.${this.#ordinals.get(source)}`;
  }

  /** The place of the next piece of work, such as `2.work.7`. It moves no effect's step. */
  nextPlace(): string {
    this.#works += 1;
    return `${this.#prefix}${this.#sequence}.work.${this.#works}`;
  }
}

/** Sorts steps by their position in the run. */
export function inOrder(steps: string[]): string[] {
  return steps.toSorted((left, right) => comparePositions(position(left), position(right)));
}

function position(step: string): number[] {
  return step.split("/").map((segment) => Number.parseInt(segment, 10));
}

/** The order in which Python compares lists. */
function comparePositions(left: number[], right: number[]): number {
  for (const [level, sequence] of left.entries()) {
    const difference = sequence - (right[level] ?? 0);
    if (difference !== 0) return difference;
  }
  return left.length - right.length;
}
