/** The state of one workflow while it runs. */

import type { Listener, Stage } from "../events.ts";
import type { Snapshot } from "../snapshot.ts";
import type { Tool, Workflow } from "../spec.ts";
import type { Json, JsonObject } from "../values/json.ts";
import type { Deadline, World } from "../world/effects.ts";
import { type Failure, Stop } from "./endings.ts";
import { Ledger } from "./ledger.ts";
import type { Wording } from "./wording.ts";

/** What all the workflows of a run share. `facts` is what templates know as `run`. */
export type Run = { snapshot: Snapshot; world: World; wording: Wording; facts: JsonObject };

/** A tool call that succeeded. */
export type Evidence = { tool: string; value: Json };

export class Frame {
  readonly run: Run;
  readonly workflow: Workflow;
  readonly emit: Listener;
  readonly wording: Wording;
  readonly depth = 0;
  readonly path = "";
  readonly deadline: Deadline | null;
  readonly tools: Map<string, Tool>;
  iterations = 0;
  readonly ledger = new Ledger();
  readonly evidence: Evidence[] = [];
  #sequence = 0;
  readonly #ordinals = new Map<string, number>();

  constructor(run: Run, workflow: Workflow, emit: Listener) {
    this.run = run;
    this.workflow = workflow;
    this.emit = emit;
    this.wording = run.wording;
    this.deadline = this.#ownDeadline();
    this.tools = new Map(workflow.tools.map((tool) => [tool.name, tool]));
  }

  /** Call it before any concurrent work starts, so that timing cannot choose a position. */
  nextStep(source: string): string {
    this.#sequence += 1;
    this.#ordinals.set(source, (this.#ordinals.get(source) ?? 0) + 1);
    return `${this.#sequence}.${source}.${this.#ordinals.get(source)}`;
  }

  enter(stage: Stage): void {
    this.emit({ type: "stage", workflow: this.path, stage });
  }

  stop(reason: Failure, code: string, facts: JsonObject = {}): Stop {
    return new Stop(reason, code, this.wording.say(`stop.${code}`, facts), this.depth);
  }

  #ownDeadline(): Deadline | null {
    const seconds = this.workflow.limits.seconds;
    if (seconds === null) return null;
    return { at: this.run.world.elapsed() + seconds, seconds, depth: this.depth };
  }
}
