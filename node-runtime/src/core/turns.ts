/**
 * Lets branches that share a budget spend the last of it one after another.
 *
 * A branch runs freely within an equal share. One that needs more waits until all the others have
 * ended or wait too. The first that waits then leads: it runs to its end, and knows what the others
 * have spent. So the branches keep to one budget, and timing decides nothing.
 */

import type { Stop } from "./endings.ts";
import type { Spent } from "./ledger.ts";

/** The turns of one fork's branches, which are known by their index. */
export class Turns {
  readonly branches: number;
  leader: number | null = null;
  readonly #resting = new Map<number, Spent>();
  readonly #waiting = new Map<number, () => void>();
  readonly #stops = new Map<number, Stop>();

  constructor(branches: number) {
    this.branches = branches;
  }

  /** Waits to lead. Gives the stop of another branch that has ended the workflow meanwhile. */
  async wait(index: number, spent: Spent): Promise<Stop | null> {
    const turn = new Promise<void>((resolve) => this.#waiting.set(index, resolve));
    this.#rest(index, spent);
    await turn;
    return this.#stops.get(Math.min(...this.#stops.keys())) ?? null;
  }

  leave(index: number, spent: Spent, stop: Stop | null): void {
    if (stop !== null) this.#stops.set(index, stop);
    this.#rest(index, spent);
  }

  /** For the leader: what each other branch has spent, in the order of the fork. */
  spentByOthers(): Spent[] {
    return [...this.#resting].sort(([left], [right]) => left - right).map(([, spent]) => spent);
  }

  #rest(index: number, spent: Spent): void {
    this.#resting.set(index, spent);
    if (this.#waiting.size > 0 && this.#resting.size === this.branches) {
      this.leader = Math.min(...this.#waiting.keys());
      this.#resting.delete(this.leader);
      this.#waiting.get(this.leader)?.();
      this.#waiting.delete(this.leader);
    }
  }
}
